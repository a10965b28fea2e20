#include "graph/value.h"

#include <utility>

namespace weebill::graph {

Value Value::input(const Type& type, const PartialShape& shape) {
  Value value{type, shape, Source::kInput};
  value.has_fixed_rank = shape.has_rank();
  for (int axis = 0; std::cmp_less(axis, shape.least_rank()); ++axis)
    value.fixed_axes |= shape.size(axis) == kUnknown ? 0 : 1 << axis;
  return value;
}

PartialShape Value::allowed_shape() const {
  if (!has_fixed_rank) return PartialShape::unranked();
  Shape allowed = shape.settled();
  for (size_t axis = 0; axis < allowed.rank; ++axis) {
    if ((fixed_axes >> axis & 1) == 0) allowed[axis] = kUnknown;
  }
  return allowed;
}

size_t Value::quantization_count() const {
  return shape.settled().product(0, subtract_or_zero(shape.settled().rank, type.axis));
}

size_t Value::scale_count() const {
  if (type.scaling == Scaling::kPerBlock) return shape.elements() / type.block_size;
  return type.scaling == Scaling::kPerChannel ? shape.size(type.axis) : 0;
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
