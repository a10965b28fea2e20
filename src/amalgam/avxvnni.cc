#include "amalgam/unit.h"

#include "microkernels/dot/x86.h"
#include "microkernels/simd/avx2.h"

namespace weebill::amalgam::avxvnni {
namespace {

struct Choices {
  static constexpr Isa kIsa = Isa::kAvxVnni;
  using Simd = Avx2;
  using Int8Dot = VnniDot<Avx2, uint8_t>;
  using Int4Dot = VnniDot<Avx2, int8_t>;

  static constexpr Tile kInt8Tiles[] = {{6, 2}, {4, 3}, {8, 1}};
  static constexpr Tile kInt4Tiles[] = {{5, 2}};
  static constexpr Tile kInt4BlockTiles[] = {{4, 2}};
};

}  // namespace

WEEBILL_FAMILIES(WEEBILL_DEFINE_TABLE)

}  // namespace weebill::amalgam::avxvnni
