#include "amalgam/unit.h"

#include "microkernels/dot/x86.h"
#include "microkernels/simd/sse41.h"

namespace weebill::amalgam::sse41 {
namespace {

struct Choices {
  static constexpr Isa kIsa = Isa::kSse41;
  using Simd = Sse41;
  using Int8Dot = WordDot<Sse41>;
  using Int4Dot = SmallWeightDot<Sse41>;

  static constexpr Tile kInt8Tiles[] = {{5, 2}};
  static constexpr Tile kInt4BlockTiles[] = {{3, 2}};
};

}  // namespace

WEEBILL_FAMILIES(WEEBILL_DEFINE_TABLE)

}  // namespace weebill::amalgam::sse41
