#include "graph/primitives/slice.h"

#include "backends/reference/places.h"

namespace weebill::backends::reference {

template <>
void formula<kSlice>(Call& node) {
  const auto& [listed, bounds] = node.attributes<SliceAttributes>();
  const Integers starts = node.integers(1);
  const Integers ends = node.integers(2);
  const Integers steps = node.has_input(4) ? node.integers(4) : Integers(starts.size(), 1);
  const Indices axes = listed_axes(node, listed, 3, starts.size());
  AxisSources sources(node.input().shape);
  for (size_t index = 0; index < axes.size(); ++index) {
    Indices& line = sources[axes[index]];
    const int64_t length = std::ssize(line);
    const int64_t step = steps[index];
    const int64_t end = ends[index] + (ends[index] < 0 ? length : 0);
    int64_t start = starts[index] + (starts[index] < 0 ? length : 0);
    if (step > 0 || bounds != SliceAttributes::Bounds::kPython) start = std::max<int64_t>(start, 0);
    if (step < 0) start = std::min(start, length - 1);
    std::erase_if(line, [&](size_t source) {
      const auto place = static_cast<int64_t>(source);
      const bool is_between = step > 0 ? start <= place && place < end : end < place && place <= start;
      return !is_between || (place - start) % step != 0;
    });
    if (step < 0) std::ranges::reverse(line);
  }
  sources.pick(node);
}

}  // namespace weebill::backends::reference
