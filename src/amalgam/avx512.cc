#include "amalgam/unit.h"

#include "microkernels/dot/x86.h"
#include "microkernels/elementwise/lookup_avx512.h"
#include "microkernels/simd/avx512.h"

namespace weebill::amalgam::avx512 {
namespace {

struct Choices {
  static constexpr Isa kIsa = Isa::kAvx512;
  using Simd = Avx512;
  using Int8Dot = WordDot<Avx512>;
  using Int4Dot = SmallWeightDot<Avx512>;

  // Seven rows divide the 49 and 196 pixels of a network's late layers.
  static constexpr Tile kF32Tiles[] = {{6, 4},
                                       {7, 3},
                                       {8, 2},
                                       {8, 1},
                                       {8, 1, Tile::kPaired},
                                       {8, 2, Tile::kPaired},
                                       {7, 3, Tile::kPaired},
                                       {5, 5, Tile::kPaired}};
  static constexpr Tile kF16Tiles[] = {{6, 4}, {7, 3}, {8, 2}, {8, 1}};
  static constexpr Tile kF32Qc8wTiles[] = {{5, 4}};
  static constexpr Tile kF32Qc4wTiles[] = {{4, 4}};
  static constexpr Tile kF32BlockTiles[] = {{4, 4}};
  static constexpr Tile kF32CodedTiles[] = {{4, 4}};
  static constexpr Tile kInt8Tiles[] = {{6, 4}, {8, 3}, {8, 2}, {8, 1}};
  static constexpr Tile kInt4Tiles[] = {{4, 2}};
  static constexpr Tile kInt4BlockTiles[] = {{3, 4}};
};

}  // namespace

WEEBILL_FAMILIES(WEEBILL_DEFINE_TABLE)

}  // namespace weebill::amalgam::avx512
