#include "graph/primitives/reshape.h"

#include "backends/reference/formula.h"

namespace weebill::backends::reference {

namespace {

void keep_bytes(const Call& node) {
  std::copy_n(at(node.input().data), node.output().bytes().value(), at(node.output().data));
}

}  // namespace

template <>
void formula<kCopy>(Call& node) {
  keep_bytes(node);
}

template <>
void formula<kReshape>(Call& node) {
  keep_bytes(node);
}

template <>
void formula<kReshapeTo>(Call& node) {
  keep_bytes(node);
}

template <>
void formula<kExpandDims>(Call& node) {
  keep_bytes(node);
}

template <>
void formula<kSqueeze>(Call& node) {
  keep_bytes(node);
}

template <>
void formula<kFlatten>(Call& node) {
  keep_bytes(node);
}

template <>
void formula<kReinterpret>(Call& node) {
  keep_bytes(node);
}

}  // namespace weebill::backends::reference
