#include <gtest/gtest.h>
#include <weebill.h>
#include <xnnpack.h>

#include <cstdio>

#include "test/support/allocator.h"

int main(int argc, char** argv) {
  testing::InitGoogleTest(&argc, argv);
  if (xnn_initialize(&weebill::test::kTestAllocator) != xnn_status_success) {
    std::fprintf(stderr, "%s\n", weebill_last_error());
    return 1;
  }
  return RUN_ALL_TESTS();
}
