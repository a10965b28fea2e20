#include "amalgam/unit.h"

#include "microkernels/dot/x86.h"
#include "microkernels/simd/sse2.h"

namespace weebill::amalgam::sse2 {
namespace {

struct Choices {
  static constexpr Isa kIsa = Isa::kSse2;
  using Simd = Sse2;
  using Int8Dot = WordDot<Sse2>;
  using Int4Dot = WordDot<Sse2>;

  static constexpr Tile kF32Tiles[] = {{6, 2}, {3, 3}, {6, 1}};
  static constexpr Tile kF32Qc8wTiles[] = {{4, 2}};
  static constexpr Tile kF32Qc4wTiles[] = {{3, 2}};
  static constexpr Tile kF32BlockTiles[] = {{3, 2}};
  static constexpr Tile kF32CodedTiles[] = {{3, 2}};
  static constexpr Tile kInt8Tiles[] = {{5, 2}};
  static constexpr Tile kInt4Tiles[] = {{3, 2}};
  static constexpr Tile kInt4BlockTiles[] = {{3, 2}};
};

}  // namespace

WEEBILL_FAMILIES(WEEBILL_DEFINE_TABLE)

}  // namespace weebill::amalgam::sse2
