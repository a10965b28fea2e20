// The host's nodes and tensors, as the translations read them.
#pragma once

#include <weebill_backend.h>

#include <algorithm>
#include <numeric>
#include <span>
#include <utility>
#include <vector>

#include "common/element.h"
#include "plugins/opencl/handles.h"

namespace weebill::opencl {

using Tensor = weebill_backend_tensor;
using Sizes = std::vector<int64_t>;

inline Sizes shape_of(const Tensor& x) { return {x.shape, x.shape + std::max(x.rank, 0)}; }
inline int64_t product(std::span<const int64_t> sizes) {
  return std::accumulate(sizes.begin(), sizes.end(), int64_t{1}, std::multiplies());
}
inline int64_t count_of(const Tensor& x) { return product(shape_of(x)); }
inline size_t element_bytes(const Tensor& x) { return facts_of_number(x.type).bits / 8; }
inline size_t bytes_of(const Tensor& x) { return count_of(x) * element_bytes(x); }
/// A negative one counts from the end.
inline size_t axis_of(const Tensor& x, int64_t axis) { return axis < 0 ? axis + x.rank : axis; }
inline int64_t divide_up(int64_t a, int64_t b) { return (a + b - 1) / b; }

/// The stored numbers of a tensor whose data is on the host.
template <class Number>
std::vector<Number> numbers_in(const Tensor& x) {
  return with_stored_type(facts_of_number(x.type).element, [&]<class Stored>(Stored) {
    std::vector<Number> numbers(count_of(x));
    std::transform(static_cast<const Stored*>(x.data), static_cast<const Stored*>(x.data) + numbers.size(),
                   numbers.begin(), convert_number<Number, Stored>);
    return numbers;
  });
}

inline bool is_byte(const Tensor& x) { return x.type == weebill_type_int8 || x.type == weebill_type_uint8; }

/// Whether the kernels read and write it as real numbers.
inline bool has_reals(const Tensor& x) {
  return x.channel_scales == nullptr && (x.type == weebill_type_float32 || x.type == weebill_type_float16 ||
                                         (is_byte(x) && x.quantization.scale != 0));
}

/// In OpenCL C.
inline const char* type_name(const Tensor& x) {
  return x.type == weebill_type_float32   ? "float"
         : x.type == weebill_type_float16 ? "half"
         : x.type == weebill_type_int8    ? "char"
         : x.type == weebill_type_int32   ? "int"
         : x.type == weebill_type_int64   ? "long"
                                          : "uchar";
}

struct Node : weebill_backend_node {
  bool has_input(size_t index) const { return index < input_count && inputs[index] != nullptr; }
  const Tensor& input(size_t index = 0) const { return *inputs[index]; }
  const Tensor& output(size_t index = 0) const { return *outputs[index]; }

  /// Those that are left out are 0.
  double real(size_t attribute) const { return attribute < attribute_count ? attributes[attribute] : 0; }
  int64_t integer(size_t attribute) const { return static_cast<int64_t>(real(attribute)); }
  /// The list whose count is that attribute, unless the node has that input.
  Sizes list(size_t attribute, size_t in_its_place = SIZE_MAX) const {
    if (has_input(in_its_place)) return numbers_in<int64_t>(input(in_its_place));
    return {attributes + attribute + 1, attributes + attribute + 1 + integer(attribute)};
  }
  /// The same for axes of the first input. With none listed, they are its first `count`.
  std::vector<size_t> axes(size_t attribute, size_t in_its_place, size_t count) const {
    const Sizes given = list(attribute, in_its_place);
    std::vector<size_t> places(given.empty() ? count : given.size());
    for (size_t index = 0; index < places.size(); ++index)
      places[index] = given.empty() ? index : axis_of(input(), given[index]);
    return places;
  }
};

}  // namespace weebill::opencl
