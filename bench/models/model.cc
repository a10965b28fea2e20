#include "bench/models/model.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <utility>

#include "bench/support/race.h"

namespace weebill::bench {
namespace {

using Kind = Layer::Kind;

template <class T>
T quantize(float value, xnn_quantization_params quantization) {
  const float steps = std::nearbyint(value / quantization.scale) + static_cast<float>(quantization.zero_point);
  return static_cast<T>(std::clamp<float>(steps, std::numeric_limits<T>::min(), std::numeric_limits<T>::max()));
}

std::array<size_t, 4> dimensions(size_t batch, Shape shape) {
  return {batch, shape.height, shape.width, shape.channels};
}

std::vector<Tensor> allocate_tensors(const ModelSpec& spec, const Tensor& input) {
  const Network& network = spec.network;
  std::vector<size_t> last_reader(network.layers.size());
  size_t largest = 0;
  for (size_t index = 0; const Layer& layer : network.layers) {
    last_reader[layer.input] = last_reader[layer.second_input] = index++;
    largest = std::max(largest, spec.batch * layer.output_shape.elements());
  }

  std::vector<Tensor> tensors = {input};
  std::vector<size_t> tenants;  // The latest tensor in each shared buffer.
  for (size_t index = 0; index < network.layers.size(); ++index) {
    const size_t count = spec.batch * network.layers[index].output_shape.elements();
    const auto finished = std::ranges::find_if(tenants, [&](size_t tensor) { return last_reader[tensor] < index; });
    if (spec.is_graph) {
      tensors.emplace_back(spec.element, index + 1 == network.layers.size() ? count : 0);
    } else if (!spec.reuses_buffers) {
      tensors.emplace_back(spec.element, count);
    } else if (finished == tenants.end()) {
      tensors.push_back(Tensor(spec.element, largest).view(count));
      tenants.push_back(index + 1);
    } else {
      tensors.push_back(tensors[*finished].view(count));
      *finished = index + 1;
    }
  }
  return tensors;
}

}  // namespace

Model::Model(Library library, const ModelSpec& spec, const Parameters& parameters, size_t threads)
    : Model(library, spec, parameters, allocate_tensors(spec, parameters.input), threads) {}

Model::Model(Library library, const Model& twin, size_t threads)
    : Model(library, twin.spec_, twin.parameters_, twin.tensors_, threads) {}

Model::Model(Library library, const ModelSpec& spec, const Parameters& parameters, std::vector<Tensor> tensors,
             size_t threads)
    : library_(library), spec_(spec), parameters_(parameters), pool_(make_pool(threads)), tensors_(std::move(tensors)) {
  if (spec.is_graph) {
    graph_.emplace(library, spec, parameters, pool(), logits());
    return;
  }
  create();
  reshape();
  setup();
}

void Model::create() {
  steps_.clear();
  for (size_t index = 0; index < spec_.network.layers.size(); ++index) {
    steps_.push_back({{create_layer(index), XNN(library_, xnn_delete_operator)}});
  }
}

void Model::reshape() {
  for (size_t index = 0; index < steps_.size(); ++index) reshape_layer(spec_.network.layers[index], steps_[index]);
}

void Model::setup() {
  for (size_t index = 0; index < steps_.size(); ++index) {
    setup_layer(spec_.network.layers[index], steps_[index], tensors_[index + 1].data());
  }
}

std::function<std::vector<double>()> Model::layer_timer() const {
  if (graph_) {
    return [profiled = Subgraph(library_, spec_, parameters_, pool(), logits(), XNN_FLAG_BASIC_PROFILING)] {
      profiled.run();
      return profiled.profile();
    };
  }
  return [this] {
    std::vector<double> seconds(steps_.size());
    double start = now();
    for (size_t index = 0; index < steps_.size(); ++index) {
      run_layer(index);
      seconds[index] = now() - start;
      start += seconds[index];
    }
    return seconds;
  };
}

void Model::run() const {
  if (graph_) graph_->run();
  for (size_t index = 0; index < steps_.size(); ++index) run_layer(index);
}

void Model::run_layer(size_t index) const { XNN_CALL(library_, xnn_run_operator, steps_[index].op.get(), pool()); }

xnn_operator_t Model::create_layer(size_t index) const {
  const Layer& layer = spec_.network.layers[index];
  const xnn_datatype type = datatype_of(spec_.element);
  const auto quantization = [&](size_t tensor) {
    return is_integer(spec_.element) ? &parameters_.quantization[tensor] : nullptr;
  };
  const xnn_quantization_params* const in = quantization(layer.input);
  const xnn_quantization_params* const out = quantization(index + 1);
  xnn_operator_t op = nullptr;
  switch (layer.kind) {
    case Kind::kConvolution:
      return create_convolution(index);
    case Kind::kAdd:
    case Kind::kMultiply:
      XNN_CALL(library_, xnn_create_binary_elementwise_nd,
               layer.kind == Kind::kAdd ? xnn_binary_add : xnn_binary_multiply, type, in,
               quantization(layer.second_input), out, 0, &op);
      break;
    case Kind::kMean:
      XNN_CALL(library_, xnn_create_reduce_nd, xnn_reduce_mean, type, in, out, 0, &op);
      break;
    case Kind::kHardSwish:
      XNN_CALL(library_, xnn_create_unary_elementwise_nc, xnn_unary_hardswish, type, type, nullptr, in, out, 0, &op);
      break;
  }
  return op;
}

xnn_operator_t Model::create_convolution(size_t index) const {
  const Layer& layer = spec_.network.layers[index];
  const Filters& filters = parameters_.filters[index];
  const xnn_quantization_params in = parameters_.quantization[layer.input];
  const xnn_quantization_params out = parameters_.quantization[index + 1];
  const auto [min, max] = layer.clamp;
  xnn_operator_t op = nullptr;
  const auto create_with = [&](auto* function, auto... typed_arguments) {
    const size_t inputs = layer.input_shape.channels;
    const size_t outputs = layer.output_shape.channels;
    const uint32_t flags = layer.kernel == 1 ? 0 : XNN_FLAG_TENSORFLOW_SAME_PADDING;
    check(library_, "xnn_create_convolution2d_nhwc",
          function(0, 0, 0, 0, layer.kernel, layer.kernel, layer.stride, layer.stride, 1, 1, layer.groups,
                   inputs / layer.groups, outputs / layer.groups, inputs, outputs, typed_arguments..., flags, nullptr,
                   nullptr, &op));
    return op;
  };
  switch (spec_.element) {
    case Element::kFloat:
      return create_with(XNN(library_, xnn_create_convolution2d_nhwc_f32), filters.weights.data<float>(),
                         filters.bias.data<float>(), min, max);
    case Element::kHalf:
      return create_with(XNN(library_, xnn_create_convolution2d_nhwc_f16), filters.weights.data(), filters.bias.data(),
                         min, max);
    case Element::kInt8:
      return create_with(XNN(library_, xnn_create_convolution2d_nhwc_qs8_qc8w), in.zero_point, in.scale,
                         filters.scales.data(), filters.weights.data<int8_t>(), filters.bias.data<int32_t>(),
                         out.zero_point, out.scale, quantize<int8_t>(min, out), quantize<int8_t>(max, out));
    default:
      return create_with(XNN(library_, xnn_create_convolution2d_nhwc_qu8), in.zero_point, in.scale, filters.zero_point,
                         filters.scales[0], filters.weights.data<uint8_t>(), filters.bias.data<int32_t>(),
                         out.zero_point, out.scale, quantize<uint8_t>(min, out), quantize<uint8_t>(max, out));
  }
}

void Model::reshape_layer(const Layer& layer, Step& step) const {
  xnn_operator* const op = step.op.get();
  const Shape in = layer.input_shape;
  const auto shape = dimensions(spec_.batch, in);
  size_t workspace_size = 0;
  size_t alignment = 0;
  switch (layer.kind) {
    case Kind::kConvolution: {
      auto* function = XNN(library_, xnn_reshape_convolution2d_nhwc_f32);
      if (spec_.element == Element::kHalf) function = XNN(library_, xnn_reshape_convolution2d_nhwc_f16);
      if (spec_.element == Element::kInt8) function = XNN(library_, xnn_reshape_convolution2d_nhwc_qs8_qc8w);
      if (spec_.element == Element::kUint8) function = XNN(library_, xnn_reshape_convolution2d_nhwc_qu8);
      return check(
          library_, "xnn_reshape_convolution2d_nhwc",
          function(op, spec_.batch, in.height, in.width, &workspace_size, &alignment, nullptr, nullptr, pool()));
    }
    case Kind::kAdd:
    case Kind::kMultiply: {
      const auto second = dimensions(spec_.batch, spec_.network.shape(layer.second_input));
      return XNN_CALL(library_, xnn_reshape_binary_elementwise_nd, op, 4, shape.data(), 4, second.data(), pool());
    }
    case Kind::kMean: {
      constexpr int64_t kAxes[] = {1, 2};
      XNN_CALL(library_, xnn_reshape_reduce_nd, op, 2, kAxes, 4, shape.data(), &workspace_size, &alignment, pool());
      if (workspace_size > step.workspace.size()) step.workspace = {Element::kUint8, workspace_size};
      return;
    }
    case Kind::kHardSwish:
      return XNN_CALL(library_, xnn_reshape_unary_elementwise_nc, op, spec_.batch * in.pixels(), in.channels,
                      in.channels, in.channels, pool());
  }
}

void Model::setup_layer(const Layer& layer, const Step& step, void* output) const {
  xnn_operator* const op = step.op.get();
  const void* const input = tensors_[layer.input].data();
  const auto setup_convolution = [&]<class T>(xnn_status (*function)(xnn_operator_t, void*, const T*, T*)) {
    check(library_, "xnn_setup_convolution2d_nhwc",
          function(op, nullptr, static_cast<const T*>(input), static_cast<T*>(output)));
  };
  switch (layer.kind) {
    case Kind::kConvolution:
      if (spec_.element == Element::kFloat) setup_convolution(XNN(library_, xnn_setup_convolution2d_nhwc_f32));
      if (spec_.element == Element::kHalf) setup_convolution(XNN(library_, xnn_setup_convolution2d_nhwc_f16));
      if (spec_.element == Element::kInt8) setup_convolution(XNN(library_, xnn_setup_convolution2d_nhwc_qs8_qc8w));
      if (spec_.element == Element::kUint8) setup_convolution(XNN(library_, xnn_setup_convolution2d_nhwc_qu8));
      return;
    case Kind::kAdd:
    case Kind::kMultiply:
      return XNN_CALL(library_, xnn_setup_binary_elementwise_nd, op, input, tensors_[layer.second_input].data(),
                      output);
    case Kind::kMean:
      // In FP32, XNNPACK asks for a workspace and crashes if it gets one.
      return XNN_CALL(library_, xnn_setup_reduce_nd, op,
                      spec_.element == Element::kFloat ? nullptr : step.workspace.data(), input, output);
    case Kind::kHardSwish:
      return XNN_CALL(library_, xnn_setup_unary_elementwise_nc, op, input, output);
  }
}

}  // namespace weebill::bench
