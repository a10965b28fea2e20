#include "graph/primitives/pad.h"

#include "backends/reference/places.h"

namespace weebill::backends::reference {

template <>
void formula<kPad>(Call& node) {
  const auto& a = node.attributes<PadAttributes>();
  const Type& type = node.output().type;
  // It is rounded as a conversion would round it.
  double fill = type.stored({a.value, a.value}).min;
  if (type == Type{Element::kInt32}) fill = std::round(std::clamp(fill, -0x1p31, 0x1.fffffep30));
  node.give_exactly(Reals(node.output().shape.elements(), fill));
  AxisSources sources(node.input().shape);
  for (size_t axis = 0; axis < a.rank; ++axis) {
    sources[axis].insert(sources[axis].begin(), a.before[axis], AxisSources::kOutside);
    sources[axis].insert(sources[axis].end(), a.after[axis], AxisSources::kOutside);
  }
  sources.pick(node);
}

}  // namespace weebill::backends::reference
