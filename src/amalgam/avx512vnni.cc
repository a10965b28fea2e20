#include "amalgam/unit.h"

#include "microkernels/dot/x86.h"
#include "microkernels/simd/avx512.h"

namespace weebill::amalgam::avx512vnni {
namespace {

struct Choices {
  static constexpr Isa kIsa = Isa::kAvx512Vnni;
  using Simd = Avx512;
  using Int8Dot = VnniDot<Avx512, uint8_t>;
  using Int4Dot = VnniDot<Avx512, int8_t>;

  static constexpr Tile kInt8Tiles[] = {{6, 4}, {7, 3}, {8, 2}, {8, 1}, {8, 2, Tile::kPaired}, {7, 3, Tile::kPaired}};
  static constexpr Tile kInt4Tiles[] = {{5, 4}};
  static constexpr Tile kInt4BlockTiles[] = {{4, 4}};
};

}  // namespace

WEEBILL_FAMILIES(WEEBILL_DEFINE_TABLE)

}  // namespace weebill::amalgam::avx512vnni
