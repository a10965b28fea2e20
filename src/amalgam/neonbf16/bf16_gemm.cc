#include "microkernels/gemm/gemm_narrow.h"
#include "microkernels/simd/neon.h"

namespace weebill {
namespace {

struct P : PairMac<Neon> {
  using PairMac::PairMac;
  static constexpr size_t kPhases = 4;
  static constexpr bool kByLane = true;

  static WEEBILL_INLINE Pairs load_lanes(const BFloat16* input, const BFloat16* /*same_row*/) {
    return load_unaligned<Pairs>(input);
  }

  template <size_t Phase>
  static WEEBILL_INLINE Sum multiply_add_lane(Sum sum, Pairs inputs, Pairs weights) {
    asm volatile("bfdot %0.4s, %1.8h, %2.2h[%3]" : "+w"(sum) : "w"(weights), "w"(inputs), "i"(Phase));
    return sum;
  }
};

}  // namespace

extern constinit const GemmKernels kBf16GemmNeonBf16 = narrow_gemm<P>(tile<P, 5, 4>(), tile<P, 8, 2>());

}  // namespace weebill
