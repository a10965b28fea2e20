#include "microkernels/move/move.h"

#include "bench/microkernels/kernels.h"
#include "dispatch/families.h"

namespace weebill::bench {
namespace {

void time_block(const std::string& name, MoveKernel MoveKernels::* kernel, size_t height, size_t width, size_t bytes) {
  time_kernel(families::kMove, name + "/" + std::to_string(bytes) + "_bytes",
              [=](const MoveKernels& kernels, Workload& w) {
                w.copied_bytes = height * width * bytes;
                const MoveBlock block = matrix_transpose(height, width, width * bytes, height * bytes, bytes);
                const void* input = w.input<uint8_t>(w.copied_bytes);
                void* output = w.output<uint8_t>(w.copied_bytes);
                w.run = [=] { (kernels.*kernel)(block, input, output); };
              });
}

const Kernels kMoveKernels([] {
  for (const size_t bytes : {1, 2, 4, 8}) time_block("transpose", &MoveKernels::transpose, 192, 196, bytes);
  for (const size_t bytes : {1, 4}) {
    time_block("interleave", &MoveKernels::transpose, 3, 4096, bytes);
    time_block("deinterleave", &MoveKernels::transpose, 4096, 3, bytes);
  }
  for (const size_t bytes : {12, 256}) time_block("copy", &MoveKernels::copy, 64, 12, bytes);
  time_kernel(families::kMove, "pad", [](const MoveKernels& kernels, Workload& w) {
    constexpr size_t kRows = 1024;
    constexpr PaddedRow kRow = {0, 96, 16, 0};
    const void* input = w.input<uint8_t>(kRows * kRow.copied);
    void* output = w.output<uint8_t>(kRows * (kRow.copied + kRow.after));
    w.run = [=] { kernels.pad(kRow, kRows, input, output); };
  });
});

}  // namespace
}  // namespace weebill::bench
