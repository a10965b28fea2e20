#include "amalgam/unit.h"

#include "microkernels/simd/neon.h"

namespace weebill::amalgam::neonfp16 {
namespace {

/// Multiplies and adds eight lanes of FP16 at once. Short runs are summed so, and their sums in FP32.
struct HalfMac : NarrowMac<Neon, Half> {
  using NarrowMac::NarrowMac;
  static constexpr size_t kPhases = 8;
  static constexpr size_t kRunBytes = 64 * sizeof(Half);
  static constexpr bool kAccumulates = true;

  template <size_t Phase = 0, size_t Rows, size_t Wide>
  static WEEBILL_INLINE void step(float16x8_t (&sums)[Rows][Wide], const float16x8_t (&inputs)[Rows],
                                  const auto& cursor) {
    WEEBILL_UNROLL
    for (size_t v = 0; v < Wide; ++v) {
      const auto weights = load_unaligned<float16x8_t>(cursor.vector(Phase, 2 * v, kWeightVectorBytes<HalfMac>));
      keep_order();
      WEEBILL_UNROLL
      for (size_t r = 0; r < Rows; ++r)
        asm volatile("fmla %0.8h, %1.8h, %2.h[%3]" : "+w"(sums[r][v]) : "w"(weights), "x"(inputs[r]), "i"(Phase));
    }
    if constexpr (Phase + 1 < kPhases) step<Phase + 1>(sums, inputs, cursor);
  }

  template <size_t Rows, size_t Vectors, size_t PanelVectors>
  static WEEBILL_INLINE void accumulate(Sum (&sums)[Rows][Vectors], const std::byte* const (&rows)[Rows],
                                        Cursor<PanelVectors>& cursor, size_t end) {
    while (cursor.offset < end) {
      float16x8_t run[Rows][Vectors / 2] = {};
      for (const size_t stop = lesser(cursor.offset + kRunBytes, end); cursor.offset < stop;
           cursor.offset += sizeof(float16x8_t)) {
        float16x8_t inputs[Rows];
        WEEBILL_UNROLL
        for (size_t r = 0; r < Rows; ++r) inputs[r] = load_unaligned<float16x8_t>(rows[r] + cursor.offset);
        step(run, inputs, cursor);
        cursor.weights += kPhases * PanelVectors * kWeightVectorBytes<HalfMac>;
      }
      WEEBILL_UNROLL
      for (size_t r = 0; r < Rows; ++r) {
        WEEBILL_UNROLL
        for (size_t v = 0; v < Vectors / 2; ++v) {
          sums[r][2 * v] += vcvt_f32_f16(vget_low_f16(run[r][v]));
          sums[r][2 * v + 1] += vcvt_high_f32_f16(run[r][v]);
        }
      }
    }
  }
};

struct Choices {
  static constexpr Isa kIsa = Isa::kNeonFp16;
  using Simd = Neon;
  using F16ArithmeticMac = HalfMac;

  static constexpr Tile kF16ArithmeticTiles[] = {{4, 4}};
};

}  // namespace

WEEBILL_FAMILIES(WEEBILL_DEFINE_TABLE)

}  // namespace weebill::amalgam::neonfp16
