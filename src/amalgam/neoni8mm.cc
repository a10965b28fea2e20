#include "amalgam/unit.h"

#include "microkernels/dot/neon.h"

namespace weebill::amalgam::neoni8mm {
namespace {

struct Choices {
  static constexpr Isa kIsa = Isa::kNeonI8mm;
  using Simd = Neon;
  using Int8Dot = MatrixDot;

  static constexpr Tile kInt8Tiles[] = {{6, 8}, {8, 4}};
};

}  // namespace

WEEBILL_FAMILIES(WEEBILL_DEFINE_TABLE)

}  // namespace weebill::amalgam::neoni8mm
