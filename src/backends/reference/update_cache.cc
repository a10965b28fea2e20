#include "graph/primitives/update_cache.h"

#include "backends/reference/places.h"

namespace weebill::backends::reference {

template <>
void formula<kUpdateCache>(Call& node) {
  const auto [axis, batch_axis, mode] = node.attributes<CacheAttributes>();
  const RankedValue cache = node.input();
  const RankedValue tokens = node.input(1);
  const RankedValue output = node.output();
  const Integers starts = node.integers(2);
  for (size_t index = 0; index < output.shape.elements(); ++index) {
    const Place place = place_of(index, output.shape);
    if (place[axis] < cache.shape[axis]) {
      if (cache.data != output.data) copy_element(cache, position_of(place, cache.shape), output, index);
    } else {
      set_number(output, index, 0);
    }
  }
  for (size_t index = 0; index < tokens.shape.elements(); ++index) {
    Place place = place_of(index, tokens.shape);
    const int64_t start = starts[place[batch_axis] % starts.size()];
    const bool fits = std::cmp_less_equal(start, cache.shape[axis]) && start + tokens.shape[axis] <= output.shape[axis];
    if (start < 0 || (!fits && mode != CacheAttributes::Mode::kCircular))
      refuse("its tokens can't go to position ", start);
    place[axis] = (start + place[axis]) % output.shape[axis];
    copy_element(tokens, index, output, position_of(place, output.shape));
  }
}

}  // namespace weebill::backends::reference
