// NumPy's arrays as a model's inputs and outputs. A 4-bit element takes a byte there.
#pragma once

#include <nanobind/nanobind.h>

#define NPY_NO_DEPRECATED_API NPY_1_7_API_VERSION
#include <numpy/arrayobject.h>

#include <algorithm>
#include <memory>
#include <vector>

#include "common/element.h"
#include "tools/handles.h"

namespace weebill::python {

namespace nb = nanobind;

inline bool has_nibbles(weebill_type type) { return facts_of_number(type).bits == 4; }

/// It lasts for ever. Calls need the GIL.
inline PyArray_Descr* dtype_of(weebill_type type) {
  static PyArray_Descr* known[std::size(kElements) + 1];
  if (known[type] != nullptr) return known[type];
  const char* const module = type == weebill_type_bfloat16 || has_nibbles(type) ? "ml_dtypes" : "numpy";
  const char* const name = type == weebill_type_bool ? "bool_" : facts_of_number(type).numpy_name;
  const nb::object scalar_type = nb::module_::import_(module).attr(name);
  if (PyArray_DescrConverter(scalar_type.ptr(), &known[type]) == NPY_FAIL) throw nb::python_error();
  return known[type];
}

/// Of its array, or SIZE_MAX if its shape isn't known.
inline size_t bytes_of(const weebill_tensor& tensor) {
  size_t bytes = facts_of_number(tensor.type).bytes_for(1);
  for (int32_t axis = 0; axis < tensor.rank; ++axis) {
    if (tensor.shape[axis] < 0) return SIZE_MAX;
    bytes *= tensor.shape[axis];
  }
  return tensor.rank < 0 ? SIZE_MAX : bytes;
}

/// An output, in memory of its own, since another thread may run the session next. Only release() needs the GIL.
struct Output {
  weebill_type type;
  std::vector<npy_intp> shape;
  size_t size;
  std::unique_ptr<char[]> bytes;

  explicit Output(const weebill_tensor& tensor)
      : type(tensor.type),
        shape(tensor.shape, tensor.shape + tensor.rank),
        size(bytes_of(tensor)),
        bytes(std::make_unique_for_overwrite<char[]>(size)) {}

  void fill(const void* data) const {
    if (has_nibbles(type)) return unpack_nibbles(Element::kUint4, size, data, bytes.get());
    if (data != bytes.get()) std::copy_n(static_cast<const char*>(data), size, bytes.get());
  }

  nb::object release() {
    char* const data = bytes.release();
    nb::capsule owner(data, [](void* block) noexcept { delete[] static_cast<char*>(block); });
    PyArray_Descr* const dtype = dtype_of(type);
    Py_INCREF(dtype);
    nb::object array = nb::steal(PyArray_NewFromDescr(&PyArray_Type, dtype, static_cast<int>(shape.size()),
                                                      shape.data(), nullptr, data, NPY_ARRAY_CARRAY, nullptr));
    if (!array.is_valid() ||
        PyArray_SetBaseObject(reinterpret_cast<PyArrayObject*>(array.ptr()), owner.release().ptr()) != 0)
      throw nb::python_error();
    return array;
  }
};

/// Arrays that can be read where they lie, while the list that has them lasts.
class Sample {
 public:
  /// The arrays are for all of the model's inputs, and then for the `optional` ones. False if one can't be read.
  bool take(const nb::list& given, const tools::Model& model, const std::vector<size_t>& optional = {}) {
    const size_t count = model.inputs().size();
    for (size_t index = 0; const nb::handle item : given) {
      const weebill_type type = model.input(index < count ? index : optional.at(index - count)).type;
      ++index;
      auto* const array = reinterpret_cast<PyArrayObject*>(item.ptr());
      if (!PyArray_Check(item.ptr()) || !PyArray_ISCARRAY_RO(array) ||
          !PyArray_EquivTypes(PyArray_DESCR(array), dtype_of(type)))
        return false;
      const auto& shape = shapes_.emplace_back(PyArray_DIMS(array), PyArray_DIMS(array) + PyArray_NDIM(array));
      arrays.push_back({type, shape.size(), shape.data(), PyArray_DATA(array)});
      if (!has_nibbles(type)) continue;
      const size_t elements = PyArray_SIZE(array);
      arrays.back().data = nibbles_.emplace_back(facts_of_number(type).bytes_for(elements)).data();
      pack_nibbles(elements, PyArray_DATA(array), nibbles_.back().data());
    }
    return true;
  }

  std::vector<weebill_array> arrays;

 private:
  std::vector<std::vector<int64_t>> shapes_;
  std::vector<std::vector<uint8_t>> nibbles_;
};

}  // namespace weebill::python
