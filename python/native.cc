// The part of the Python package that holds a session. weebill/__init__.py gives it its public form.
#include <nanobind/nanobind.h>
#include <nanobind/stl/array.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include <algorithm>
#include <numeric>
#include <optional>

#include "common/element.h"
#include "python/arrays.h"
#include "python/gil.h"
#include "python/shared_session.h"
#include "tools/handles.h"

namespace weebill::python {
namespace {

using namespace tools;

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
    descriptions.append(nb::make_tuple(
        to_str(tensor.name), to_str(tensor.alias), nb::handle(reinterpret_cast<PyObject*>(dtype_of(tensor.type))),
        tensor.rank < 0 ? nb::none() : nb::object(shape), tensor.quantization.scale, tensor.quantization.zero_point));
  }
  return descriptions;
}

/// Names and paths come as bytes, since they need not be UTF-8.
std::vector<std::string> to_strings(const std::vector<nb::bytes>& list) {
  std::vector<std::string> strings(list.size());
  std::ranges::transform(list, strings.begin(), &nb::bytes::c_str);
  return strings;
}

/// A path, or a file's contents, and which.
using Source = std::pair<nb::bytes, bool>;

/// A model, and the bytes that it points into.
struct LoadedModel {
  Source file;
  Source weights;
  size_t memory_limit;
  Model model;

  LoadedModel(Source of_file, Source of_weights, const std::vector<nb::bytes>& inputs,
              const std::vector<nb::bytes>& outputs, const std::string& signature, size_t limit, uint32_t flags,
              const nb::bytes& cache)
      : file(std::move(of_file)),
        weights(std::move(of_weights)),
        memory_limit(limit != 0 ? limit : std::min<uint64_t>(kUsualMemoryLimit, PTRDIFF_MAX)),
        model(load({file.second ? file.first.c_str() : nullptr, file.first.c_str(), file.first.size(),
                    signature.c_str(), memory_limit, flags, cache.c_str()},
                   {weights.second ? weights.first.c_str() : "",
                    weights.second ? std::string_view() : std::string_view(weights.first.c_str(), weights.first.size()),
                    to_strings(inputs), to_strings(outputs)})) {}

  static Model load(const weebill_source& source, const Extras& extras) {
    return without_gil([&](NoGil&) { return Model(source, extras); });
  }
};

class Runner {
 public:
  Runner(const LoadedModel& loaded, size_t threads, const Backends& backends, bool checks)
      : session_(loaded.model, threads, checks ? WEEBILL_FLAG_CHECK : 0, backends),
        memory_limit_(loaded.memory_limit),
        has_large_outputs_(std::ranges::any_of(loaded.model.outputs(), may_be_large)),
        all_outputs_(loaded.model.outputs().size()) {
    std::iota(all_outputs_.begin(), all_outputs_.end(), 0);
  }

  /// None if an input is not an array that can be read where it lies.
  nb::object run(const std::vector<size_t>& wanted, const nb::list& arrays, const std::vector<size_t>& optional) {
    Sample sample;
    if (!sample.take(arrays, session_.model(), optional)) return nb::none();
    std::vector<Output> outputs;
    session_.use([&](const Session& session) {
      const size_t count = sample.arrays.size() - optional.size();
      session.unset_optional_inputs();
      for (size_t index = 0; const auto& [type, rank, shape, data] : sample.arrays) {
        session.set_input(index < count ? index : optional[index - count], type, {shape, rank}, data);
        ++index;
      }
      std::vector<std::optional<Output>> bound = bind_large_outputs(session, wanted);
      session.run();
      for (size_t place = 0; place < wanted.size(); ++place) {
        const auto [tensor, data] = session.output(wanted[place]);
        const Output& output = place < bound.size() && bound[place] ? outputs.emplace_back(std::move(*bound[place]))
                                                                    : outputs.emplace_back(tensor);
        output.fill(data);
      }
    });
    nb::list results;
    for (Output& output : outputs) results.append(output.release());
    return results;
  }

  /// The same for all outputs, and a dictionary that has just those names.
  nb::object run_all(nb::handle feed, const nb::tuple& names) {
    if (!PyDict_CheckExact(feed.ptr()) || nb::len(feed) != names.size()) return nb::none();
    nb::list arrays;
    for (const nb::handle name : names) {
      PyObject* const array = PyDict_GetItem(feed.ptr(), name.ptr());
      if (array == nullptr) return nb::none();
      arrays.append(nb::handle(array));
    }
    return run(all_outputs_, arrays, {});
  }

  void reset() {
    session_.use([](const Session& session) { check(weebill_reset_session(session.get())); });
  }

  size_t cache_length() {
    size_t length = 0;
    session_.use([&](const Session& session) { length = weebill_cache_length(session.get()); });
    return length;
  }

  void cut_cache(size_t length) {
    session_.use([&](const Session& session) { check(weebill_cut_cache(session.get(), length)); });
  }

  nb::list unchecked() {
    std::vector<weebill_unchecked_node> nodes;
    session_.use([&](const Session& session) {
      const weebill_check_info info = session.describe_check();
      nodes.assign(info.unchecked, info.unchecked + info.unchecked_count);
    });
    nb::list list;
    for (const auto& [origin, op, reason] : nodes)
      list.append(nb::make_tuple(to_str(origin.name), to_str(origin.type), reason));
    return list;
  }

 private:
  static constexpr size_t kLargeBytes = size_t{256} << 10;

  static bool may_be_large(const weebill_tensor& tensor) {
    return bytes_of(tensor) >= kLargeBytes && !has_nibbles(tensor.type);
  }

  /// Has the run write them where the caller will get them. Those past the memory limit are left for it to refuse.
  std::vector<std::optional<Output>> bind_large_outputs(const Session& session,
                                                        const std::vector<size_t>& wanted) const {
    if (!has_large_outputs_) return {};
    for (size_t index = 0; index < session.model.outputs().size(); ++index)
      check(weebill_bind_output(session.get(), index, nullptr, 0));
    check(weebill_reshape_session(session.get()));
    std::vector<std::optional<Output>> outputs(wanted.size());
    size_t allowance = memory_limit_;
    for (size_t place = 0; place < wanted.size(); ++place) {
      weebill_tensor tensor;
      check(weebill_get_output(session.get(), wanted[place], &tensor, nullptr));
      if (!may_be_large(tensor) || bytes_of(tensor) > allowance) continue;
      const Output& output = outputs[place].emplace(tensor);
      allowance -= output.size;
      check(weebill_bind_output(session.get(), wanted[place], output.bytes.get(), output.size));
    }
    return outputs;
  }

  SharedSession session_;
  size_t memory_limit_;
  bool has_large_outputs_;
  std::vector<size_t> all_outputs_;
};

class Calibration {
 public:
  Calibration(const LoadedModel& loaded, size_t threads, const std::string& scheme, double percentile,
              const std::vector<nb::bytes>& kept_float)
      : model_(loaded.model), quantizer_(model_, threads, scheme, percentile, to_strings(kept_float)) {}

  void add(const nb::list& arrays) const {
    Sample sample;
    if (!sample.take(arrays, model_)) throw Error("a sample's arrays must be dense, and of the inputs' types");
    without_gil([&](NoGil&) { quantizer_.calibrate(sample.arrays); });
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
}  // namespace weebill::python

NB_MODULE(_native, module) {  // NOLINT: the macro is nanobind's.
  using namespace weebill::python;
  if (PyArray_ImportNumPyAPI() != 0) throw nb::python_error();
  NoGil::find_main_thread();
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
  module.attr("NO_OPTIMIZATION") = WEEBILL_FLAG_NO_OPTIMIZATION;
  module.attr("NO_CHECKSUM") = WEEBILL_FLAG_NO_CHECKSUM;
  module.attr("NO_WINOGRAD") = WEEBILL_FLAG_NO_WINOGRAD;
  module.attr("MAP_FILE") = WEEBILL_FLAG_MAP_FILE;
  module.attr("RUN_ONLY") = WEEBILL_FLAG_RUN_ONLY;
  module.def("precision_flag", precision_flag);
  nb::set_leak_warnings(false);
  nb::class_<LoadedModel>(module, "Model")
      .def(nb::init<Source, Source, const std::vector<nb::bytes>&, const std::vector<nb::bytes>&, const std::string&,
                    size_t, uint32_t, const nb::bytes&>())
      .def("precision", [](const LoadedModel& loaded) { return loaded.model.info().precision; })
      .def("save", [](const LoadedModel& loaded, const nb::bytes& path,
                      bool halves) { loaded.model.save(path.c_str(), halves); })
      .def("with_signature",
           [](const LoadedModel& loaded, const std::string& key) {
             LoadedModel other = loaded;
             other.model = without_gil([&](NoGil&) { return loaded.model.with_signature(key); });
             return other;
           })
      .def("keep_state",
           [](LoadedModel& loaded, const std::vector<nb::bytes>& outputs, const std::vector<nb::bytes>& inputs) {
             std::vector<std::pair<std::string, std::string>> names(outputs.size());
             for (size_t index = 0; index < names.size(); ++index)
               names[index] = {outputs[index].c_str(), inputs.at(index).c_str()};
             loaded.model = loaded.model.keeping_state(names);
           })
      .def("find",
           [](const LoadedModel& loaded, bool is_input, const nb::bytes& name) {
             size_t place = 0;
             const auto find = is_input ? weebill_find_input : weebill_find_output;
             return find(loaded.model.get(), name.c_str(), &place) == xnn_status_success ? nb::cast(place) : nb::none();
           })
      .def("metadata",
           [](const LoadedModel& loaded) {
             nb::list entries;
             for (const auto& [key, value, size] : loaded.model.metadata())
               entries.append(nb::make_tuple(to_str(key), nb::bytes(value, size)));
             return entries;
           })
      .def("inputs", [](const LoadedModel& loaded) { return describe(loaded.model.inputs()); })
      .def("optional_inputs", [](const LoadedModel& loaded) { return describe(loaded.model.optional_inputs()); })
      .def("outputs", [](const LoadedModel& loaded) { return describe(loaded.model.outputs()); });
  nb::class_<Backends>(module, "Backends")
      .def("__init__",
           [](Backends* self, const std::vector<std::string>& names, const std::vector<nb::bytes>& folders,
              const std::vector<Backends::Option>& options) {
             new (self) Backends(names, to_strings(folders), options);
           })
      .def("devices", &Backends::devices)
      .def("problems", &Backends::problems);
  nb::class_<Calibration>(module, "Calibration")
      .def(nb::init<const LoadedModel&, size_t, const std::string&, double, const std::vector<nb::bytes>&>(),
           nb::keep_alive<1, 2>())
      .def("add", &Calibration::add)
      .def("save", &Calibration::save);
  nb::class_<Runner>(module, "Runner")
      .def(nb::init<const LoadedModel&, size_t, const Backends&, bool>(), nb::keep_alive<1, 2>())
      .def("run", &Runner::run)
      .def("run_all", &Runner::run_all)
      .def("unchecked", &Runner::unchecked)
      .def("cache_length", &Runner::cache_length)
      .def("cut_cache", &Runner::cut_cache)
      .def("reset", &Runner::reset);
}
