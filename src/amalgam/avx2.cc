#include "amalgam/unit.h"

#include "microkernels/dot/x86.h"
#include "microkernels/elementwise/lookup_avx2.h"
#include "microkernels/simd/avx2.h"

namespace weebill::amalgam::avx2 {
namespace {

struct Choices {
  static constexpr Isa kIsa = Isa::kAvx2;
  using Simd = Avx2;
  using Int8Dot = WordDot<Avx2>;
  using Int4Dot = SmallWeightDot<Avx2>;

  static constexpr Tile kF32Tiles[] = {{6, 2}, {4, 3}, {8, 1}};
  static constexpr Tile kF16Tiles[] = {{6, 2}, {4, 3}, {6, 1}};
  static constexpr Tile kF32Qc8wTiles[] = {{4, 3}};
  static constexpr Tile kF32Qc4wTiles[] = {{4, 2}};
  static constexpr Tile kF32BlockTiles[] = {{4, 2}};
  static constexpr Tile kF32CodedTiles[] = {{3, 2}};
  static constexpr Tile kInt8Tiles[] = {{5, 2}, {8, 1}};
  static constexpr Tile kInt4Tiles[] = {{4, 2}};
  static constexpr Tile kInt4BlockTiles[] = {{3, 2}};
};

}  // namespace

WEEBILL_FAMILIES(WEEBILL_DEFINE_TABLE)

}  // namespace weebill::amalgam::avx2
