#include "graph/primitives/depth_to_space.h"

#include "backends/reference/places.h"

namespace weebill::backends::reference {

template <>
void formula<kDepthToSpace>(Call& node) {
  const size_t size = node.attributes<BlockAttributes>().block_size;
  pick(node.input(), node.output(), [&](const Place& place) {
    const size_t within = place[1] % size * size + place[2] % size;
    return Place{place[0], place[1] / size, place[2] / size, within * node.output().shape[3] + place[3]};
  });
}

template <>
void formula<kSpaceToDepth>(Call& node) {
  const size_t size = node.attributes<BlockAttributes>().block_size;
  const size_t channels = node.input().shape[3];
  pick(node.input(), node.output(), [&](const Place& place) {
    const size_t within = place[3] / channels;
    return Place{place[0], place[1] * size + within / size, place[2] * size + within % size, place[3] % channels};
  });
}

}  // namespace weebill::backends::reference
