#include <cstddef>
#include <cstdint>

#include "test/fuzz/targets.h"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  weebill::test::fuzz(WEEBILL_FUZZED_FORMAT, {reinterpret_cast<const char*>(data), size});
  return 0;
}
