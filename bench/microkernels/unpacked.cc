#include "microkernels/gemm/unpacked.h"

#include "bench/microkernels/kernels.h"
#include "dispatch/families.h"

namespace weebill::bench {
namespace {

constexpr size_t kSide = 64;

void time_product(const std::string& name, decltype(&UnpackedKernels::by_rows) member, size_t rows) {
  time_kernel(families::kUnpacked, name + std::to_string(rows), [=](const UnpackedKernels& kernels, Workload& w) {
    const UnpackedProduct product{rows,
                                  kSide,
                                  kSide,
                                  w.input<float>(rows * kSide),
                                  kSide,
                                  1,
                                  w.input<float>(kSide * kSide),
                                  kSide,
                                  w.output<float>(rows * kSide),
                                  kSide};
    w.flops = static_cast<double>(2 * rows * kSide * kSide);
    w.run = [=] { (kernels.*member)(product); };
  });
}

const Kernels kUnpackedKernels([] {
  for (const size_t rows : {1, 3, 64}) {
    time_product("by_rows_", &UnpackedKernels::by_rows, rows);
    time_product("by_columns_", &UnpackedKernels::by_columns, rows);
  }
});

}  // namespace
}  // namespace weebill::bench
