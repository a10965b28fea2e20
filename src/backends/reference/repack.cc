#include "graph/primitives/repack.h"

#include "backends/reference/formula.h"

namespace weebill::backends::reference {

template <>
void formula<kBitcast>(Call& node) {
  std::copy_n(at(node.input().data), node.input().bytes().value(), at(node.output().data));
}

template <>
void formula<kNibbles>(Call& node) {
  const size_t count = node.input().shape.elements();
  const auto* const input = at<uint8_t>(node.input().data);
  Integers numbers(node.output().bytes().value());
  for (size_t index = 0; index < count; ++index) {
    const int weight = index % 2 == 0 ? 1 : 16;
    if (node.output().type.bits() == 4) {
      numbers[index / 2] += input[index] % 16 * weight;
    } else {
      const int nibble = input[index / 2] / weight % 16;
      numbers[index] = node.input().type.element == Element::kInt4 && nibble > 7 ? nibble - 16 : nibble;
    }
  }
  store_numbers(Element::kUint8, node.output().data, 0, numbers.size(), numbers.data());
}

}  // namespace weebill::backends::reference
