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

  LoadedModel(const nb::bytes& source, bool is_path, const std::string& signature, size_t memory_limit, bool optimizes,
              bool verifies, bool allows_winograd, const std::string& precision, const nb::bytes& cache)
      : contents(source) {
    const weebill_source from = {is_path ? source.c_str() : nullptr,
                                 source.c_str(),
                                 source.size(),
                                 signature.c_str(),
                                 memory_limit,
                                 (optimizes ? 0 : WEEBILL_FLAG_NO_OPTIMIZATION) |
                                     (verifies ? 0 : WEEBILL_FLAG_NO_CHECKSUM) |
                                     (allows_winograd ? 0 : WEEBILL_FLAG_NO_WINOGRAD) | precision_flag(precision),
                                 cache.c_str()};
    const nb::gil_scoped_release unlocked;
    model.emplace(from);
  }
};

/// Arrays that can be read where they lie, or none.
struct Sample {
  std::vector<Input> owners;
  std::vector<weebill_array> arrays;

  bool take(const nb::list& given, const Model& model) {
    owners.resize(given.size());
    for (size_t index = 0; index < owners.size(); ++index) {
      Input& input = owners[index];
      const weebill_type type = model.inputs()[index].type;
      if (given[index].is_none() || !nb::try_cast(given[index], input, false) || input.dtype() != kDtypes[type] ||
          reinterpret_cast<uintptr_t>(input.data()) % input.itemsize() != 0)
        return false;
      arrays.push_back({type, input.ndim(), input.shape_ptr(), input.data()});
    }
    return true;
  }
};

class Runner {
 public:
  Runner(const LoadedModel& loaded, size_t threads, const Backends& backends, bool checks)
      : threads_(threads),
        flags_(checks ? WEEBILL_FLAG_CHECK : 0),
        backends_(backends),
        session_(std::make_unique<Session>(*loaded.model, threads, flags_, backends)) {}
  Runner(const Runner&) = delete;
  ~Runner() { abandon_after_fork(); }

  /// None if an input is not an array that can be read where it lies.
  nb::object run(const std::vector<size_t>& wanted, const nb::list& arrays) {
    Sample sample;
    if (!sample.take(arrays, session_->model)) return nb::none();
    std::vector<Output> outputs;
    with_session([&](const Session& session) {
      for (size_t index = 0; const auto& [type, rank, shape, data] : sample.arrays)
        session.set_input(index++, type, {shape, rank}, data);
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
    if (const Session* old = abandon_after_fork())
      session_ = std::make_unique<Session>(old->model, threads_, flags_, backends_);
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
  uint32_t flags_;
  Backends backends_;

  std::unique_ptr<Session> session_;
  std::mutex mutex_;
  pid_t process_ = getpid();
};

/// Names and paths come as bytes, since they need not be UTF-8.
std::vector<std::string> to_strings(const std::vector<nb::bytes>& list) {
  std::vector<std::string> strings(list.size());
  std::ranges::transform(list, strings.begin(), &nb::bytes::c_str);
  return strings;
}

class Calibration {
 public:
  Calibration(const LoadedModel& loaded, size_t threads, const std::string& scheme, double percentile,
              const std::vector<nb::bytes>& kept_float)
      : model_(*loaded.model), quantizer_(model_, threads, scheme, percentile, to_strings(kept_float)) {}

  void add(const nb::list& arrays) const {
    Sample sample;
    if (!sample.take(arrays, model_)) throw Error("a sample's arrays must be dense, and of the inputs' types");
    const nb::gil_scoped_release unlocked;
    quantizer_.calibrate(sample.arrays);
  }

  nb::list save(const nb::bytes& path) const {
    nb::list layers;
    for (const auto& [origin, decibels] : quantizer_.save(path.c_str()))
      layers.append(nb::make_tuple(to_str(origin.name), to_str(origin.type), decibels));
    return layers;
  }

 private:
  Model model_;
  Quantizer quantizer_;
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
      .def(nb::init<const nb::bytes&, bool, const std::string&, size_t, bool, bool, bool, const std::string&,
                    const nb::bytes&>())
      .def("precision", [](const LoadedModel& loaded) { return loaded.model->info().precision; })
      .def("save", [](const LoadedModel& loaded, const nb::bytes& path,
                      bool halves) { loaded.model->save(path.c_str(), halves); })
      .def("inputs", [](const LoadedModel& loaded) { return describe(loaded.model->inputs()); })
      .def("outputs", [](const LoadedModel& loaded) { return describe(loaded.model->outputs()); });
  nb::class_<Backends>(module, "Backends")
      .def("__init__", [](Backends* self, const std::vector<std::string>& names,
                          const std::vector<nb::bytes>& folders) { new (self) Backends(names, to_strings(folders)); })
      .def("problems", &Backends::problems);
  nb::class_<Calibration>(module, "Calibration")
      .def(nb::init<const LoadedModel&, size_t, const std::string&, double, const std::vector<nb::bytes>&>(),
           nb::keep_alive<1, 2>())
      .def("add", &Calibration::add)
      .def("save", &Calibration::save);
  nb::class_<Runner>(module, "Runner")
      .def(nb::init<const LoadedModel&, size_t, const Backends&, bool>(), nb::keep_alive<1, 2>(),
           nb::call_guard<nb::gil_scoped_release>())
      .def("run", &Runner::run)
      .def("reset", &Runner::reset);
}
