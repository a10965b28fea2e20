// The C API for models, with ownership and exceptions. The command and the Python package share it.
#pragma once

#include <pthreadpool.h>
#include <weebill.h>
#include <algorithm>
#include <array>
#include <memory>
#include <span>
#include <stdexcept>
#include <string>
#include <vector>

#include "common/system/process.h"

namespace weebill::tools {

/// What a `memory_limit` of 0 stands for.
inline constexpr uint64_t kUsualMemoryLimit = uint64_t{8} << 30;

struct Error : std::runtime_error {
  explicit Error(const std::string& sentence, xnn_status cause = xnn_status_invalid_parameter)
      : runtime_error(sentence), status(cause) {}
  xnn_status status;
};

inline void check(xnn_status status) {
  if (status != xnn_status_success) throw Error(weebill_last_error(), status);
}

struct DestroyPool {
  /// A forked child has none of the threads, and would wait for them for ever.
  void operator()(pthreadpool_t pool) const {
    if (generation == os::process_generation()) pthreadpool_destroy(pool);
  }

  uint32_t generation = os::process_generation();
};

using Pool = std::unique_ptr<pthreadpool, DestroyPool>;

/// 0 threads means one for each core that the process may use.
inline Pool make_pool(size_t threads) {
  pthreadpool_t pool = nullptr;
  check(weebill_create_pool(threads, &pool));
  return Pool(pool);
}

inline std::vector<const char*> c_strings(const std::vector<std::string>& texts) {
  std::vector<const char*> pointers(texts.size());
  std::ranges::transform(texts, pointers.begin(), &std::string::c_str);
  return pointers;
}

/// For "fp32", "bf16" or "fp16".
inline uint32_t precision_flag(const std::string& name) {
  return name == "bf16" ? WEEBILL_FLAG_BF16 : name == "fp16" ? WEEBILL_FLAG_FP16 : 0;
}

/// As weebill_extras.
struct Extras {
  std::string weights_path = {};
  std::string_view weights = {};
  std::vector<std::string> inputs = {};
  std::vector<std::string> outputs = {};
};

class Model {
 public:
  explicit Model(weebill_model_t owned) : model_(owned, weebill_delete_model) {}
  explicit Model(const weebill_source& source, const Extras& extras = {}) {
    const std::vector<const char*> starts = c_strings(extras.inputs);
    const std::vector<const char*> ends = c_strings(extras.outputs);
    const weebill_extras given = {extras.weights_path.c_str(),
                                  extras.weights.data(),
                                  extras.weights.size(),
                                  starts.size(),
                                  starts.data(),
                                  ends.size(),
                                  ends.data()};
    weebill_model_t loaded = nullptr;
    check(weebill_load_model_with(&source, &given, &loaded));
    model_ = {loaded, weebill_delete_model};
  }

  void save(const std::string& path, bool halves = false) const {
    check(weebill_save_model(get(), path.c_str(), halves ? WEEBILL_FLAG_FP16 : 0));
  }

  Model with_signature(const std::string& key) const {
    weebill_model_t other = nullptr;
    check(weebill_open_signature(get(), key.c_str(), &other));
    return Model(other);
  }

  /// Each pair is an output's name and an input's. With none, it goes by exporters' names.
  Model keeping_state(const std::vector<std::pair<std::string, std::string>>& names) const {
    std::vector<weebill_state_pair> pairs(names.size());
    std::ranges::transform(names, pairs.begin(), [](const auto& pair) {
      return weebill_state_pair{pair.first.c_str(), pair.second.c_str()};
    });
    weebill_model_t stateful = nullptr;
    check(weebill_keep_state(get(), pairs.size(), pairs.data(), &stateful));
    return Model(stateful);
  }

  weebill_model_t get() const { return model_.get(); }
  const weebill_model_info& info() const { return *weebill_describe_model(get()); }
  std::span<const weebill_tensor> inputs() const { return {info().inputs, info().input_count}; }
  /// Their indices go on from those of inputs().
  std::span<const weebill_tensor> optional_inputs() const {
    size_t count = 0;
    const weebill_tensor* const list = weebill_list_optional_inputs(get(), &count);
    return {list, count};
  }
  const weebill_tensor& input(size_t index) const {
    return index < inputs().size() ? inputs()[index] : optional_inputs()[index - inputs().size()];
  }
  std::span<const weebill_tensor> outputs() const { return {info().outputs, info().output_count}; }

  std::span<const weebill_metadata> metadata() const {
    size_t count = 0;
    const weebill_metadata* const list = weebill_list_metadata(get(), &count);
    return {list, count};
  }

  size_t find_input(const std::string& name) const { return find(weebill_find_input, name); }
  size_t find_output(const std::string& name) const { return find(weebill_find_output, name); }

 private:
  size_t find(decltype(weebill_find_input)* look_up, const std::string& name) const {
    size_t index = 0;
    check(look_up(get(), name.c_str(), &index));
    return index;
  }

  std::shared_ptr<weebill_model> model_;
};

/// The backends to try, in order, and the plug-ins among which to find them.
struct Backends {
  /// A plug-in's name, one of its options, and the value.
  using Option = std::array<std::string, 3>;

  explicit Backends(std::vector<std::string> preferred = {"cpu"}, const std::vector<std::string>& folders = {},
                    const std::vector<Option>& options = {})
      : names(std::move(preferred)) {
    weebill_plugins_t loaded = nullptr;
    check(weebill_load_plugins(folders.size(), c_strings(folders).data(), &loaded));
    plugins = {loaded, weebill_delete_plugins};
    for (const std::string& name : names) {
      if (name != "cpu") check(weebill_load_installed_plugins(loaded, name.c_str()));
    }
    for (const auto& [plugin, option, value] : options)
      check(weebill_set_plugin_option(loaded, plugin.c_str(), option.c_str(), value.c_str()));
  }

  std::span<const weebill_plugin> list() const {
    size_t count = 0;
    const weebill_plugin* const first = weebill_list_plugins(plugins.get(), &count);
    return {first, count};
  }

  /// A sentence for each plug-in that is skipped.
  std::vector<std::string> problems() const {
    std::vector<std::string> sentences;
    for (const weebill_plugin& plugin : list()) {
      if (plugin.problem != nullptr) sentences.push_back(std::string(plugin.path) + " is skipped: " + plugin.problem);
    }
    return sentences;
  }

  /// Loads all the installed plug-ins, and gives each usable backend's name with its devices.
  std::vector<std::pair<std::string, std::vector<std::string>>> devices() const {
    check(weebill_load_installed_plugins(plugins.get(), nullptr));
    std::vector<std::pair<std::string, std::vector<std::string>>> usable = {{"cpu", {}}, {"reference", {}}};
    for (const weebill_plugin& plugin : list()) {
      if (plugin.problem != nullptr) continue;
      std::vector<std::string>& found = usable.emplace_back(plugin.name, std::vector<std::string>()).second;
      while (const char* device = weebill_plugin_device(plugins.get(), plugin.name, found.size()))
        found.emplace_back(device);
    }
    return usable;
  }

  std::vector<std::string> names;
  std::shared_ptr<weebill_plugins> plugins;
};

class Session {
 public:
  Session(Model of_model, size_t threads, uint32_t flags = 0, const Backends& backends = Backends())
      : model(std::move(of_model)), pool_(make_pool(threads)) {
    weebill_session_t created = nullptr;
    check(weebill_create_session_on(model.get(), backends.plugins.get(), backends.names.size(),
                                    c_strings(backends.names).data(), pool_.get(), flags, &created));
    session_.reset(created);
  }

  weebill_session_t get() const { return session_.get(); }
  size_t threads() const { return pthreadpool_get_threads_count(pool_.get()); }

  void set_input(size_t index, weebill_type type, std::span<const int64_t> shape, const void* data) const {
    check(weebill_set_input(get(), index, type, shape.size(), shape.data(), data));
  }
  void unset_optional_inputs() const {
    for (size_t index = 0; index < model.optional_inputs().size(); ++index)
      check(weebill_unset_input(get(), model.inputs().size() + index));
  }
  void run() const { check(weebill_run_session(get())); }

  std::pair<weebill_tensor, const void*> output(size_t index) const {
    std::pair<weebill_tensor, const void*> result;
    check(weebill_get_output(get(), index, &result.first, &result.second));
    return result;
  }

  weebill_session_info describe() const {
    weebill_session_info info;
    check(weebill_describe_session(get(), &info));
    return info;
  }

  /// For one that checks its runs.
  weebill_check_info describe_check() const {
    weebill_check_info info;
    check(weebill_describe_check(get(), &info));
    return info;
  }

  const Model model;

 private:
  Pool pool_;
  std::unique_ptr<weebill_session, decltype(&weebill_delete_session)> session_{nullptr, weebill_delete_session};
};

class Quantizer {
 public:
  static bool takes_samples(const std::string& scheme) { return scheme == "int8" || scheme == "uint8"; }

  Quantizer(const Model& model, size_t threads, const std::string& scheme, double percentile,
            const std::vector<std::string>& kept_float)
      : pool_(make_pool(threads)) {
    if (!takes_samples(scheme) && scheme != "dynamic" && scheme != "int4")
      throw Error("the scheme must be int8, uint8, dynamic or int4, not " + scheme);
    const std::vector<const char*> names = c_strings(kept_float);
    const weebill_type type = scheme == "uint8"  ? weebill_type_uint8
                              : scheme == "int4" ? weebill_type_int4
                                                 : weebill_type_int8;
    const weebill_quantizer_options options{type, percentile, names.size(), names.data(), pool_.get()};
    weebill_quantizer_t created = nullptr;
    check((takes_samples(scheme) ? weebill_create_quantizer : weebill_create_dynamic_quantizer)(model.get(), &options,
                                                                                                &created));
    quantizer_.reset(created);
  }

  void calibrate(const std::vector<weebill_array>& sample) const {
    check(weebill_calibrate(quantizer_.get(), sample.data()));
  }

  /// Returns the layers' errors, which last as long as the quantizer.
  std::span<const weebill_layer_error> save(const std::string& path) const {
    weebill_model_t quantized = nullptr;
    weebill_quantizer_report report;
    check(weebill_quantize(quantizer_.get(), &quantized, &report));
    Model(quantized).save(path);
    return {report.layers, report.layer_count};
  }

 private:
  Pool pool_;
  std::unique_ptr<weebill_quantizer, decltype(&weebill_delete_quantizer)> quantizer_{nullptr, weebill_delete_quantizer};
};

}  // namespace weebill::tools
