#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <optional>
#include <vector>

#include "bench/support/calls.h"
#include "bench/support/tensor.h"

namespace weebill::bench {

/// One library's side of a case: a set-up operator and its tensors. Both sides ask for their tensors in the same order,
/// and so get the same values.
class Workload {
 public:
  Workload(Library side, size_t threads);
  Workload(const Workload&) = delete;
  Workload& operator=(const Workload&) = delete;
  ~Workload();

  /// Seeded values, as Tensor::randomize() draws them. T is float, Half, int8_t, uint8_t, int32_t or uint32_t.
  template <class T>
  T* input(size_t count) {
    return static_cast<T*>(input(element_of<T>(), count));
  }
  template <class T>
  T* input(size_t count, double low, double high) {
    return static_cast<T*>(input(element_of<T>(), count, low, high));
  }
  void* input(Element element, size_t count);
  void* input(Element element, size_t count, double low, double high);

  /// A tensor that must agree between the libraries, within `tolerance` as difference() measures it. The default is
  /// operator_tolerance().
  template <class T>
  T* output(size_t count, std::optional<double> tolerance = {}) {
    return static_cast<T*>(output(element_of<T>(), count, tolerance));
  }
  void* output(Element element, size_t count, std::optional<double> tolerance = {});

  /// Zeroed memory that is not compared.
  void* scratch(size_t bytes);
  /// As much as reshape put in workspace_size.
  void* workspace() { return scratch(workspace_size); }

  /// Throws unless every output agrees with `peer`'s.
  void check_outputs(const Workload& peer) const;

  const Library library;
  pthreadpool* const pool;
  /// Deleted with the workload.
  xnn_operator_t op = nullptr;
  size_t workspace_size = 0;
  size_t workspace_alignment = 0;
  /// What is timed. By default it runs `op`.
  std::function<void()> run;

  // A case may set one of these. It is then also raced against that limit of the machine.
  double flops = 0;
  size_t weight_bytes = 0;
  size_t copied_bytes = 0;

 private:
  struct Output {
    size_t tensor;
    double tolerance;
  };

  Workload(Library side, std::shared_ptr<pthreadpool> owned_pool);

  std::shared_ptr<pthreadpool> owned_pool_;
  std::vector<Tensor> tensors_;
  std::vector<Output> outputs_;
  uint64_t inputs_ = 0;
};

}  // namespace weebill::bench
