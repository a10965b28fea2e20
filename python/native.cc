// The part of the Python package that holds a session. weebill/__init__.py gives it its public form.
#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>
#include <unistd.h>

#include <algorithm>
#include <mutex>
#include <optional>

#include "tools/handles.h"

namespace weebill::tools {
namespace {

namespace nb = nanobind;
using nb::dlpack::dtype_code;

constexpr nb::dlpack::dtype dtype_of(dtype_code code, uint8_t bits) { return {static_cast<uint8_t>(code), bits, 1}; }

/// In the order of weebill_type.
constexpr nb::dlpack::dtype kDtypes[] = {{},
                                         dtype_of(dtype_code::Float, 32),
                                         dtype_of(dtype_code::Float, 16),
                                         dtype_of(dtype_code::Int, 8),
                                         dtype_of(dtype_code::UInt, 8),
                                         dtype_of(dtype_code::Int, 16),
                                         dtype_of(dtype_code::Int, 32),
                                         dtype_of(dtype_code::Int, 64),
                                         dtype_of(dtype_code::Bool, 8)};

using Input = nb::ndarray<nb::ro, nb::c_contig, nb::device::cpu>;

/// A name from a model need not be UTF-8.
nb::str to_str(std::string_view text, const char* on_error = "surrogateescape") {
  return nb::steal<nb::str>(PyUnicode_DecodeUTF8(text.data(), static_cast<Py_ssize_t>(text.size()), on_error));
}

nb::list describe(std::span<const weebill_tensor> tensors) {
  nb::list descriptions;
  for (const weebill_tensor& tensor : tensors) {
    nb::list shape;
    for (int32_t axis = 0; axis < tensor.rank; ++axis) {
      shape.append(tensor.shape[axis] >= 0         ? nb::cast(tensor.shape[axis])
                   : *tensor.symbols[axis] != '\0' ? nb::object(to_str(tensor.symbols[axis]))
                                                   : nb::none());
    }
    descriptions.append(nb::make_tuple(to_str(tensor.name), to_str(tensor.alias), static_cast<int>(tensor.type),
                                       tensor.rank < 0 ? nb::none() : nb::object(shape), tensor.quantization.scale,
                                       tensor.quantization.zero_point));
  }
  return descriptions;
}

/// An output, copied out of the session before another thread can run it.
struct Output {
  weebill_type type;
  std::vector<size_t> shape;
  std::unique_ptr<char[]> bytes;

  explicit Output(const std::pair<weebill_tensor, const void*>& source)
      : type(source.first.type), shape(source.first.shape, source.first.shape + source.first.rank) {
    size_t size = kDtypes[type].bits / 8;
    for (const size_t extent : shape) size *= extent;
    bytes = std::make_unique_for_overwrite<char[]>(size);
    std::copy_n(static_cast<const char*>(source.second), size, bytes.get());
  }

  nb::object release() {
    char* const data = bytes.release();
    const nb::capsule owner(data, [](void* block) noexcept { delete[] static_cast<char*>(block); });
    return nb::ndarray<nb::numpy>(data, shape.size(), shape.data(), owner, nullptr, kDtypes[type]).cast();
  }
};

/// A model, and the bytes that it points into.
struct LoadedModel {
  nb::bytes contents;
  std::optional<Model> model;

  LoadedModel(const nb::bytes& source, bool is_path, const std::string& signature, size_t memory_limit, bool optimizes)
      : contents(source) {
    const weebill_source from = {
        is_path ? source.c_str() : nullptr,          source.c_str(), source.size(), signature.c_str(), memory_limit,
        optimizes ? 0 : WEEBILL_FLAG_NO_OPTIMIZATION};
    const nb::gil_scoped_release unlocked;
    model.emplace(from);
  }
};

class Runner {
 public:
  Runner(const LoadedModel& loaded, size_t threads)
      : threads_(threads), session_(std::make_unique<Session>(*loaded.model, threads)) {}
  Runner(const Runner&) = delete;
  ~Runner() { abandon_after_fork(); }

  /// None if an input is not an array that can be read where it lies.
  nb::object run(const std::vector<size_t>& wanted, const nb::list& arrays) {
    std::vector<Input> inputs(arrays.size());
    std::vector<weebill_type> types;
    for (size_t index = 0; index < inputs.size(); ++index) {
      if (arrays[index].is_none() || !nb::try_cast(arrays[index], inputs[index], false)) return nb::none();
      types.push_back(static_cast<weebill_type>(std::ranges::find(kDtypes, inputs[index].dtype()) - kDtypes));
      if (types[index] != session_->model.inputs()[index].type ||
          reinterpret_cast<uintptr_t>(inputs[index].data()) % inputs[index].itemsize() != 0)
        return nb::none();
    }
    std::vector<Output> outputs;
    with_session([&](const Session& session) {
      for (size_t index = 0; index < inputs.size(); ++index) {
        session.set_input(index, types[index], {inputs[index].shape_ptr(), inputs[index].ndim()}, inputs[index].data());
      }
      session.run();
      for (const size_t index : wanted) outputs.emplace_back(session.output(index));
    });
    nb::list results;
    for (Output& output : outputs) results.append(output.release());
    return results;
  }

  void reset() {
    with_session([](const Session& session) { check(weebill_reset_session(session.get())); });
  }

 private:
  template <class Work>
  void with_session(Work work) {
    if (const Session* old = abandon_after_fork()) session_ = std::make_unique<Session>(old->model, threads_);
    const nb::gil_scoped_release unlocked;
    const std::scoped_lock lock(mutex_);
    work(*session_);
  }

  /// A forked child has none of the pool's threads, and would wait for them for ever.
  const Session* abandon_after_fork() {
    if (session_ == nullptr || session_->threads() == 1 || process_ == getpid()) return nullptr;
    process_ = getpid();
    return session_.release();
  }

  size_t threads_;
  std::unique_ptr<Session> session_;
  std::mutex mutex_;
  pid_t process_ = getpid();
};

}  // namespace
}  // namespace weebill::tools

NB_MODULE(_native, module) {  // NOLINT: the macro is nanobind's.
  using namespace weebill::tools;
  PyObject* const error_type =
      PyErr_NewExceptionWithDoc("weebill.Error", "A model or an input was refused.", PyExc_RuntimeError, nullptr);
  module.attr("Error") = nb::handle(error_type);
  nb::register_exception_translator(
      [](const std::exception_ptr& thrown, void* type) {
        try {
          std::rethrow_exception(thrown);
        } catch (const Error& error) {
          PyErr_SetObject(static_cast<PyObject*>(type), to_str(error.what(), "replace").ptr());
        }
      },
      error_type);
  module.attr("version") = weebill_version();
  nb::set_leak_warnings(false);
  nb::class_<LoadedModel>(module, "Model")
      .def(nb::init<const nb::bytes&, bool, const std::string&, size_t, bool>())
      .def("inputs", [](const LoadedModel& loaded) { return describe(loaded.model->inputs()); })
      .def("outputs", [](const LoadedModel& loaded) { return describe(loaded.model->outputs()); });
  nb::class_<Runner>(module, "Runner")
      .def(nb::init<const LoadedModel&, size_t>(), nb::keep_alive<1, 2>(), nb::call_guard<nb::gil_scoped_release>())
      .def("run", &Runner::run)
      .def("reset", &Runner::reset);
}
