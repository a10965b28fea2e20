#include "backends/reals.h"

#include "graph/primitives/dequantize.h"
#include "graph/primitives/support/numbers.h"

namespace weebill::backends {

std::vector<double> read_reals(const graph::Value& value) {
  std::vector<double> reals(value.shape.elements());
  graph::load_numbers(value.type.element, value.data, 0, 1, reals.size(), reals.data());
  for (size_t index = 0; value.type.scaling != graph::Scaling::kNone && index < reals.size(); ++index) {
    reals[index] = (reals[index] - value.type.zero_point) * scale_at(value, index);
  }
  return reals;
}

void write_reals(std::span<const double> reals, const graph::Value& value, graph::Clamp clamp) {
  for (size_t index = 0; index < reals.size(); ++index) graph::set_real(value, index, reals[index], clamp);
}

}  // namespace weebill::backends
