#include "graph/value.h"

namespace weebill::graph {

Value Value::input(const Type& type, const Shape& shape) {
  Value value{type, shape, Source::kInput};
  value.has_fixed_rank = shape.has_rank();
  for (size_t axis = 0; shape.has_rank() && axis < shape.rank; ++axis)
    value.fixed_axes |= shape[axis] == kUnknown ? 0 : 1 << axis;
  return value;
}

Shape Value::allowed_shape() const {
  Shape allowed = Shape::unknown(has_fixed_rank ? shape.rank : kUnknown);
  for (size_t axis = 0; has_fixed_rank && axis < shape.rank; ++axis) {
    if ((fixed_axes >> axis & 1) != 0) allowed[axis] = shape[axis];
  }
  return allowed;
}

CheckedSize Value::bytes() const {
  const size_t count = shape.elements();
  if (type.bits() < 8) return divide_up(count, 2);
  if (type.scaling != Scaling::kDynamic) return CheckedSize(count) * type.bytes();
  return CheckedSize(divide_up(count, kCacheLineBytes)) * kCacheLineBytes +
         CheckedSize(quantization_count()) * sizeof(xnn_quantization_params);
}

xnn_quantization_params* Value::quantizations() const {
  if (type.scaling != Scaling::kDynamic) return nullptr;
  return at<xnn_quantization_params>(data, round_up(shape.elements(), kCacheLineBytes));
}

Status Value::allocate() {
  WEEBILL_TRY(storage.ensure("a tensor"));
  WEEBILL_TRY(storage->reserve(bytes(), "a tensor"));
  data = storage->data();
  return kSuccess;
}

}  // namespace weebill::graph
