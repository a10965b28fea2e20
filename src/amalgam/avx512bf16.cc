#include "amalgam/unit.h"

#include "microkernels/simd/avx512.h"

namespace weebill::amalgam::avx512bf16 {
namespace {

struct Bf16Dot : PairMac<Avx512> {
  using PairMac::PairMac;

  static WEEBILL_INLINE Sum multiply_add(Sum sum, Pairs inputs, Pairs weights) {
    return _mm512_dpbf16_ps(sum, bits_as<__m512bh>(inputs), bits_as<__m512bh>(weights));
  }
};

struct Choices {
  static constexpr Isa kIsa = Isa::kAvx512Bf16;
  using Simd = Avx512;
  using Bf16Mac = Bf16Dot;

  static constexpr Tile kBf16Tiles[] = {{6, 4}, {7, 3}, {8, 2}, {8, 1}};
};

}  // namespace

WEEBILL_FAMILIES(WEEBILL_DEFINE_TABLE)

}  // namespace weebill::amalgam::avx512bf16
