#include "amalgam/unit.h"

#include "microkernels/simd/neon.h"

namespace weebill::amalgam::neonbf16 {
namespace {

struct Bf16Dot : PairMac<Neon> {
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

struct Choices {
  static constexpr Isa kIsa = Isa::kNeonBf16;
  using Simd = Neon;
  using Bf16Mac = Bf16Dot;

  static constexpr Tile kBf16Tiles[] = {{5, 4}, {8, 2}};
};

}  // namespace

WEEBILL_FAMILIES(WEEBILL_DEFINE_TABLE)

}  // namespace weebill::amalgam::neonbf16
