#include <cmath>

#include "builder/quantized_weights.h"
#include "builder/tensorflow.h"
#include "formats/tflite/call.h"

namespace weebill::formats::tflite {
namespace {

/// It takes the stored numbers as they are.
Results cast_stored(Call& c) {
  const Tensor integers = whole_bytes(c.builder.integers_of(c.stored(0)));
  const Tensor x = integers ? integers : c.stored(0);
  return cast(reinterpret(x, {x.element()}), c.outputs[0].element);
}

/// FP32 can't count the steps of INT32, so the ratio of the scales is applied in fixed point, with 31 bits.
Tensor rescale_exactly(Tensor x, const Encoding& from, const Encoding& to) {
  constexpr int kBits = 31;
  int exponent = 0;
  const double ratio = double{from.scales[0]} / to.scales[0];
  const double fraction = std::frexp(ratio, &exponent);
  if (!std::isfinite(ratio) || std::abs(exponent) >= kBits) unsupported("its two scales are too far apart");
  const double unit = std::ldexp(1.0, kBits - exponent);
  const Tensor steps = cast(reinterpret(x, {x.element()}), Element::kInt64) - static_cast<double>(from.zero_points[0]);
  const Tensor rounded =
      binary(Elementwise::kFloorDivide, steps * std::round(std::ldexp(fraction, kBits)) + unit / 2, unit);
  return saturate(rounded + static_cast<double>(to.zero_points[0]), to.element);
}

Results quantize(Call& c) {
  const Encoding& from = c.encoding(0);
  const Encoding& to = c.outputs[0];
  if (to.scales.empty()) refuse("its output has no scale");
  if (from.element == Element::kInt64 || to.element == Element::kInt64) unsupported("it can't take or give INT64");
  const bool is_wide = from.is_wide() || to.is_wide();
  return is_wide && from.scales.size() == 1 && to.scales.size() == 1 ? rescale_exactly(c.stored(0), from, to)
                                                                     : c.decoded(0);
}

Results round_to_steps(Call& c) {
  const auto& options = c.options<schema::FakeQuant>();
  if (!(options.min() < options.max())) refuse("its range is empty");
  return fake_quantize(c[0], Operand(options.min()).beside(c[0]), Operand(options.max()).beside(c[0]), options.bits(),
                       options.is_narrow());
}

}  // namespace

Translations cast_and_quantize_operators() {
  static constexpr Translation kRows[] = {
      {"BITCAST",
       {1, 1},
       [](Call& c) -> Results {
         return bitcast(reinterpret(c.stored(0), {c.stored(0).element()}), c.outputs[0].element);
       }},
      {"CAST", {1, 10}, cast_stored},
      {"DENSIFY", {1, 1}, [](Call& c) -> Results { return c.moved(0); }},
      {"DEQUANTIZE", {1, 10}, [](Call& c) -> Results { return c.decoded(0); }},
      {"FAKE_QUANT", {1, 2}, round_to_steps},
      {"QUANTIZE", {1, 6}, quantize},
  };
  return kRows;
}

}  // namespace weebill::formats::tflite
