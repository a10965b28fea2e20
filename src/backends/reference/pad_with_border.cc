#include "graph/primitives/pad_with_border.h"

#include "backends/reference/places.h"

namespace weebill::backends::reference {

namespace {

/// What a line repeats, on both sides of itself, from its own start.
Indices repeated_pattern(Border border, Indices line) {
  const Indices mirror(line.rbegin(), line.rend());
  if (border == Border::kSymmetric) line.insert(line.end(), mirror.begin(), mirror.end());
  if (border == Border::kReflect && line.size() > 2) line.insert(line.end(), mirror.begin() + 1, mirror.end() - 1);
  return line;
}

}  // namespace

template <>
void formula<kPadWithBorder>(Call& node) {
  const auto& [listed, border] = node.attributes<BorderAttributes>();
  const size_t count = node.output().shape.elements();
  node.give_exactly(Integers(count, node.input().type.zero_point));
  for (size_t position = 0; position < count && node.has_input(2); ++position)
    copy_element(node.input(2), 0, node.output(), position);
  const Integers amounts = node.integers(1);
  const Indices axes = listed_axes(node, listed, 3, amounts.size() / 2);
  AxisSources sources(node.input().shape);
  for (size_t index = 0; index < axes.size(); ++index) {
    const int64_t before = amounts[index];
    const int64_t after = amounts[axes.size() + index];
    // A negative amount crops the line first.
    Indices line = std::exchange(sources[axes[index]], {});
    const int64_t length = std::ssize(line);
    std::erase_if(line, [&](size_t source) {
      return plus(static_cast<int64_t>(source), before) < 0 || minus(static_cast<int64_t>(source), after) >= length;
    });
    const Indices pattern = repeated_pattern(border, line);
    for (size_t target = 0; target < node.output().shape[axes[index]]; ++target) {
      const int64_t place = minus(static_cast<int64_t>(target), std::max<int64_t>(before, 0));
      const int64_t period = std::ssize(pattern);
      const bool is_inside = place >= 0 && place < std::ssize(line);
      sources[axes[index]].push_back(border == Border::kConstant && !is_inside ? AxisSources::kOutside
                                     : border == Border::kEdge ? line[std::clamp<int64_t>(place, 0, period - 1)]
                                                               : pattern[(place % period + period) % period]);
    }
  }
  sources.pick(node);
}

}  // namespace weebill::backends::reference
