// bench_peak: prints one thread's peak GFLOP/s in the instruction set that Weebill uses.
#include <xnnpack.h>

#include <cstdio>

#include "bench/support/limits.h"
#include "bench/support/race.h"

int main() {
  using namespace weebill::bench;
  if (xnn_initialize(nullptr) != xnn_status_success) return 1;
  std::printf("%.1f\n", kPeakFlops / median(race({peak_arithmetic(nullptr)}, {.seconds = 0.03})[0]) / 1e9);
  return 0;
}
