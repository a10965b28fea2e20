#include "graph/primitives/quantize_dynamically.h"

#include <cfloat>

#include "backends/reference/formula.h"

namespace weebill::backends::reference {

template <>
void formula<kQuantizeDynamically>(Call& node) {
  const Value& output = node.output();
  Reals numbers = node.reals();
  const size_t width = numbers.size() / output.quantization_count();
  const bool shares_range = node.attributes<DynamicQuantizationAttributes>().shares_range;
  double low = 0;
  double high = 0;
  for (size_t first = 0; first < numbers.size(); first += width) {
    // The steps span the row or the whole, and 0.
    const std::span row(&numbers[first], width);
    if (!shares_range) low = high = 0;
    for (const double x : shares_range&& first == 0 ? std::span(numbers) : row) {
      low = shares_range && first != 0 ? low : least(low, x);
      high = shares_range && first != 0 ? high : greatest(high, x);
    }
    const bool is_finite = std::isfinite(high - low);
    const double step = is_finite ? std::fmax(static_cast<float>((high - low) / 255), FLT_MIN) : NAN;
    const double zero_point = is_finite ? std::nearbyint(127 - high / step) : 0;
    output.quantizations()[first / width] = {static_cast<int32_t>(zero_point), static_cast<float>(step)};
    for (double& x : row) x = is_finite ? std::clamp(std::nearbyint(x / step) + zero_point, -128.0, 127.0) : 0;
    node.bounds.insert(node.bounds.end(), width, is_finite ? 1.001 * step : 0);
  }
  node.give_exactly(numbers);
}

}  // namespace weebill::backends::reference
