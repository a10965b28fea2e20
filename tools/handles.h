// The C API for models, with ownership and exceptions. The command and the Python package share it.
#pragma once

#include <pthreadpool.h>
#include <weebill.h>
#include <memory>
#include <span>
#include <stdexcept>
#include <string>

namespace weebill::tools {

struct Error : std::runtime_error {
  explicit Error(const std::string& sentence, xnn_status cause = xnn_status_invalid_parameter)
      : runtime_error(sentence), status(cause) {}
  xnn_status status;
};

inline void check(xnn_status status) {
  if (status != xnn_status_success) throw Error(weebill_last_error(), status);
}

class Model {
 public:
  explicit Model(const weebill_source& source) {
    weebill_model_t loaded = nullptr;
    check(weebill_load_model(&source, &loaded));
    model_ = {loaded, weebill_delete_model};
  }

  weebill_model_t get() const { return model_.get(); }
  const weebill_model_info& info() const { return *weebill_describe_model(get()); }
  std::span<const weebill_tensor> inputs() const { return {info().inputs, info().input_count}; }
  std::span<const weebill_tensor> outputs() const { return {info().outputs, info().output_count}; }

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

class Session {
 public:
  /// 0 threads means one for each processor.
  Session(Model of_model, size_t threads, uint32_t flags = 0)
      : model(std::move(of_model)), pool_(pthreadpool_create(threads), pthreadpool_destroy) {
    if (pool_ == nullptr) throw Error("could not start " + std::to_string(threads) + " threads");
    weebill_session_t created = nullptr;
    check(weebill_create_session(model.get(), pool_.get(), flags, &created));
    session_.reset(created);
  }

  weebill_session_t get() const { return session_.get(); }
  size_t threads() const { return pthreadpool_get_threads_count(pool_.get()); }

  void set_input(size_t index, weebill_type type, std::span<const int64_t> shape, const void* data) const {
    check(weebill_set_input(get(), index, type, shape.size(), shape.data(), data));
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

  const Model model;

 private:
  std::unique_ptr<pthreadpool, decltype(&pthreadpool_destroy)> pool_;
  std::unique_ptr<weebill_session, decltype(&weebill_delete_session)> session_{nullptr, weebill_delete_session};
};

}  // namespace weebill::tools
