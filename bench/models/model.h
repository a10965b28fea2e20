#pragma once

#include <xnnpack.h>

#include <cstddef>
#include <functional>
#include <memory>
#include <optional>
#include <vector>

#include "bench/models/parameters.h"
#include "bench/models/spec.h"
#include "bench/models/subgraph.h"
#include "bench/support/calls.h"
#include "bench/support/tensor.h"

namespace weebill::bench {

/// A network in one library, as a subgraph or as raw operators. It calls those as PyTorch and ONNX Runtime do: a
/// depthwise convolution is known only by its groups, and no convolution gets a workspace.
class Model {
 public:
  /// Ready to run. `spec` and `parameters` must outlive it.
  Model(Library library, const ModelSpec& spec, const Parameters& parameters, size_t threads);
  /// The same model on the same buffers, since where their pages lie can change the time by several percent.
  Model(Library library, const Model& twin, size_t threads);

  // The operators' life cycle, for timing. Each step needs those before it, and create() deletes the old operators.
  void create();
  void reshape();
  void setup();

  void run() const;
  /// Only for raw operators, as are the tensors between the first and the last.
  void run_layer(size_t index) const;
  /// A function that runs the model and returns each layer's seconds.
  std::function<std::vector<double>()> layer_timer() const;

  /// Where buffers are reused, the contents last only until the tensor's last reader has run.
  const Tensor& tensor(size_t index) const { return tensors_[index]; }
  const Tensor& logits() const { return tensors_.back(); }
  const ModelSpec& spec() const { return spec_; }
  pthreadpool_t pool() const { return pool_.get(); }

 private:
  struct Step {
    std::unique_ptr<xnn_operator, decltype(&xnn_delete_operator)> op;
    Tensor workspace = {Element::kUint8, 0};
  };

  Model(Library library, const ModelSpec& spec, const Parameters& parameters, std::vector<Tensor> tensors,
        size_t threads);

  xnn_operator_t create_layer(size_t index) const;
  xnn_operator_t create_convolution(size_t index) const;
  void reshape_layer(const Layer& layer, Step& step) const;
  void setup_layer(const Layer& layer, const Step& step, void* output) const;

  Library library_;
  const ModelSpec& spec_;
  const Parameters& parameters_;
  std::shared_ptr<pthreadpool> pool_;
  std::vector<Tensor> tensors_;
  std::vector<Step> steps_;
  std::optional<Subgraph> graph_;
};

}  // namespace weebill::bench
