#pragma once

#include <xnnpack.h>

#include <cstddef>
#include <memory>
#include <span>
#include <vector>

#include "bench/models/network.h"
#include "examples/classify/weights.h"
#include "tools/files/photo.h"

namespace classify {

/// FP32 MobileNetV2 as 64 operators.
class Classifier {
 public:
  static constexpr size_t kResolution = 224;

  /// Layer N's constants are opN.weight and opN.bias.
  explicit Classifier(const Weights& weights);

  size_t classes() const { return tensors_.back().size(); }

  /// The logits of an image from to_input(). They last until the next run.
  std::span<const float> run(std::span<const float> input, pthreadpool_t pool);

 private:
  using Layer = weebill::bench::Layer;

  void add_convolution(const Layer& layer, const Weights& weights);
  void add_sum(const Layer& layer);
  void add_mean(const Layer& layer);

  /// The input, then each operator's output.
  std::vector<std::vector<float>> tensors_;
  std::vector<std::unique_ptr<xnn_operator, decltype(&xnn_delete_operator)>> operators_;
};

/// The network's input, with values from −1 to 1. A photo that has its size already is taken whole.
std::vector<float> to_input(const weebill::tools::Photo& photo);

}  // namespace classify
