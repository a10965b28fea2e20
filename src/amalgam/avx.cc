#include "amalgam/unit.h"

#include "microkernels/simd/avx.h"

namespace weebill::amalgam::avx {
namespace {

struct Choices {
  static constexpr Isa kIsa = Isa::kAvx;
  using Simd = Avx;

  static constexpr Tile kF32Tiles[] = {{6, 2}, {8, 1}};
};

}  // namespace

WEEBILL_FAMILIES(WEEBILL_DEFINE_TABLE)

}  // namespace weebill::amalgam::avx
