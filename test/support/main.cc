// PROGRAM [GTEST-OPTION...] [FILE] runs a folder's tests, or only those of a file such as graph/runtime_test.cc.
#include <gtest/gtest.h>
#include <weebill.h>
#include <xnnpack.h>

#include <cstdio>
#include <string>
#include <string_view>

#include "test/support/allocator.h"

namespace {

std::string filter_for(const std::string& file) {
  const testing::UnitTest& program = *testing::UnitTest::GetInstance();
  std::string filter;
  for (int s = 0; s < program.total_test_suite_count(); ++s) {
    const testing::TestSuite& suite = *program.GetTestSuite(s);
    for (int t = 0; t < suite.total_test_count(); ++t) {
      const testing::TestInfo& test = *suite.GetTestInfo(t);
      if (std::string_view(test.file()).ends_with("/" + file)) {
        filter.append(suite.name()).append(".").append(test.name()).append(":");
      }
    }
  }
  return filter;
}

}  // namespace

int main(int argc, char** argv) {
  testing::InitGoogleTest(&argc, argv);
  if (argc > 1) {
    testing::GTEST_FLAG(filter) = filter_for(argv[1]);
    if (testing::GTEST_FLAG(filter).empty()) {
      std::fprintf(stderr, "This program has no tests from %s\n", argv[1]);
      return 1;
    }
  }
  if (xnn_initialize(&weebill::test::kTestAllocator) != xnn_status_success) {
    std::fprintf(stderr, "%s\n", weebill_last_error());
    return 1;
  }
  return RUN_ALL_TESTS();
}
