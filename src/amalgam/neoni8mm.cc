#include "amalgam/unit.h"

#include "microkernels/dot/neon.h"

namespace weebill::amalgam::neoni8mm {
namespace {

/// The two halves of a byte of weights meet sixteen elements of each row.
struct NibbleMatrixDot : MatrixDot {
  static constexpr size_t kPhases = 2;

  struct Inputs {
    Operand phases[kPhases];
  };

  static WEEBILL_INLINE Inputs load_lanes(const Element* row, const Element* next_row) {
    return {{MatrixDot::load_lanes(row, next_row), MatrixDot::load_lanes(row + kGroup, next_row + kGroup)}};
  }
  template <size_t Phase>
  static WEEBILL_INLINE Sum multiply_add_lane(Sum sum, const Inputs& inputs, Operand weights) {
    return MatrixDot::multiply_add_lane<0>(sum, inputs.phases[Phase], weights);
  }
};

struct Choices {
  static constexpr Isa kIsa = Isa::kNeonI8mm;
  using Simd = Neon;
  using Int8Dot = MatrixDot;
  using Int4Dot = NibbleMatrixDot;

  static constexpr Tile kInt8Tiles[] = {{6, 8}, {8, 4}};
  static constexpr Tile kInt4BlockTiles[] = {{6, 4}};
};

}  // namespace

WEEBILL_FAMILIES(WEEBILL_DEFINE_TABLE)

}  // namespace weebill::amalgam::neoni8mm
