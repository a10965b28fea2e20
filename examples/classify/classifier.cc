// Each operator is created with its constants, reshaped for its input's size, set up with its buffers, and then run.
#include "examples/classify/classifier.h"

#include <weebill.h>

#include <algorithm>
#include <stdexcept>
#include <string>

namespace classify {
namespace {

void check(xnn_status status) {
  if (status != xnn_status_success) throw std::runtime_error(weebill_last_error());
}

}  // namespace

Classifier::Classifier(const Weights& weights) {
  check(xnn_initialize(/*allocator=*/nullptr));
  const weebill::bench::Network network = weebill::bench::mobilenet_v2(kResolution, /*width=*/1);
  tensors_.emplace_back(network.input_shape.elements());
  for (const Layer& layer : network.layers) {
    tensors_.emplace_back(layer.output_shape.elements());
    if (layer.kind == Layer::Kind::kConvolution) add_convolution(layer, weights);
    if (layer.kind == Layer::Kind::kAdd) add_sum(layer);
    if (layer.kind == Layer::Kind::kMean) add_mean(layer);
  }
}

std::span<const float> Classifier::run(std::span<const float> input, pthreadpool_t pool) {
  if (input.size() != tensors_.front().size()) throw std::invalid_argument("the input is not 224x224x3");
  std::ranges::copy(input, tensors_.front().begin());
  for (const auto& op : operators_) check(xnn_run_operator(op.get(), pool));
  return tensors_.back();
}

void Classifier::add_convolution(const Layer& layer, const Weights& weights) {
  const auto [height, width, inputs] = layer.input_shape;
  const size_t outputs = layer.output_shape.channels;
  const bool depthwise = layer.groups != 1;
  const std::string name = "op" + std::to_string(operators_.size());
  const auto kernel = weights.tensor(name + ".weight", {depthwise ? 1 : outputs, layer.kernel, layer.kernel, inputs});
  const auto bias = weights.tensor(name + ".bias", {outputs});
  const uint32_t flags = XNN_FLAG_TENSORFLOW_SAME_PADDING | (depthwise ? XNN_FLAG_DEPTHWISE_CONVOLUTION : 0);

  xnn_operator_t op = nullptr;
  check(xnn_create_convolution2d_nhwc_f32(
      /*padding*/ 0, 0, 0, 0, layer.kernel, layer.kernel, layer.stride, layer.stride, /*dilation*/ 1, 1, layer.groups,
      inputs / layer.groups, outputs / layer.groups, /*pixel strides*/ inputs, outputs, kernel.data(), bias.data(),
      layer.clamp.min, layer.clamp.max, flags, /*caches*/ nullptr, nullptr, &op));
  operators_.emplace_back(op, xnn_delete_operator);
  size_t workspace_size = 0;
  size_t alignment = 0;
  check(xnn_reshape_convolution2d_nhwc_f32(op, /*batch*/ 1, height, width, &workspace_size, &alignment,
                                           /*output size*/ nullptr, nullptr, /*pool*/ nullptr));
  // No operator of Weebill needs a workspace.
  check(xnn_setup_convolution2d_nhwc_f32(op, nullptr, tensors_[layer.input].data(), tensors_.back().data()));
}

void Classifier::add_sum(const Layer& layer) {
  xnn_operator_t op = nullptr;
  check(xnn_create_binary_elementwise_nd(xnn_binary_add, xnn_datatype_fp32, nullptr, nullptr, nullptr, 0, &op));
  operators_.emplace_back(op, xnn_delete_operator);
  const size_t shape[] = {layer.input_shape.elements()};
  check(xnn_reshape_binary_elementwise_nd(op, 1, shape, 1, shape, nullptr));
  check(xnn_setup_binary_elementwise_nd(op, tensors_[layer.input].data(), tensors_[layer.second_input].data(),
                                        tensors_.back().data()));
}

void Classifier::add_mean(const Layer& layer) {
  xnn_operator_t op = nullptr;
  check(xnn_create_reduce_nd(xnn_reduce_mean, xnn_datatype_fp32, nullptr, nullptr, 0, &op));
  operators_.emplace_back(op, xnn_delete_operator);
  const size_t shape[] = {layer.input_shape.pixels(), layer.input_shape.channels};
  const int64_t axes[] = {0};
  size_t workspace_size = 0;
  size_t alignment = 0;
  check(xnn_reshape_reduce_nd(op, 1, axes, 2, shape, &workspace_size, &alignment, nullptr));
  check(xnn_setup_reduce_nd(op, nullptr, tensors_[layer.input].data(), tensors_.back().data()));
}

std::vector<float> to_input(const weebill::tools::Photo& photo) {
  constexpr size_t kSize = Classifier::kResolution;
  std::vector<float> input = resize(photo, kSize, kSize, usual_crop(photo, kSize, kSize));
  for (float& value : input) value = value / 127.5F - 1;
  return input;
}

}  // namespace classify
