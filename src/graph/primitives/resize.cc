#include "graph/primitives/resize.h"

#include "graph/primitives/support/checks.h"
#include "graph/step.h"
#include "operators/image/resize.h"

namespace weebill::graph {
namespace {

using enum Element;

Status check(NodeRef node) {
  const auto [height, width, flags] = node.attributes<ResizeAttributes>();
  WEEBILL_TRY(require_nonzero("new_height", height));
  WEEBILL_TRY(require_nonzero("new_width", width));
  if (flags != 0 && flags != XNN_FLAG_ALIGN_CORNERS && flags != XNN_FLAG_TENSORFLOW_LEGACY_MODE) {
    return invalid("flags is %#zx, and may ask for aligned corners or the legacy mode, but no more", flags);
  }
  return require_one_type(node, {kFloat, kHalf, kInt8, kUint8});
}

Status infer(NodeRef node) {
  const auto& attributes = node.attributes<ResizeAttributes>();
  node.output().shape = {node.input().shape[0], attributes.height, attributes.width, node.input().shape[3]};
  return kSuccess;
}

class ResizeStep final : public OperatorStep<ResizeBilinear> {
  Status create(NodeRef node, const Settings& /*settings*/) override {
    const auto [height, width, flags] = node.attributes<ResizeAttributes>();
    const Type& type = node.output().type;
    const auto kernel = type.element == kFloat  ? &ResizeKernels::f32
                        : type.element == kHalf ? &ResizeKernels::f16
                        : type.element == kInt8 ? &ResizeKernels::s8
                                                : &ResizeKernels::u8;
    return op_.create({kernel, type.bytes()}, height, width, flags);
  }

  Status reshape(NodeRef node) override {
    const Shape& in = node.input().shape;
    return op_.reshape({in[0], in[1], in[2], in[3], in[3], in[3]});
  }
};

}  // namespace

constinit const OpWith<ResizeAttributes> kResizeBilinear{
    {"bilinear resize", OpKind::kOther, check, infer, lower_to<ResizeStep>, 0, 4}};

}  // namespace weebill::graph
