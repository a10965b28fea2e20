#include "bench/models/subgraph.h"

namespace weebill::bench {
namespace {

constexpr uint32_t kNone = XNN_INVALID_VALUE_ID;

/// Tensor N of the network is value N.
class Definer {
 public:
  Definer(Library library, const ModelSpec& spec, const Parameters& parameters)
      : library_(library), spec_(spec), parameters_(parameters) {
    const auto last = static_cast<uint32_t>(spec.network.last_tensor());
    xnn_subgraph_t subgraph = nullptr;
    XNN_CALL(library, xnn_create_subgraph, last + 1, 0, &subgraph);
    subgraph_ = {subgraph, XNN(library, xnn_delete_subgraph)};
    for (uint32_t id = 0; id <= last; ++id) {
      const Shape shape = spec.network.shape(id);
      const uint32_t flags = id == 0 ? XNN_VALUE_FLAG_EXTERNAL_INPUT : id == last ? XNN_VALUE_FLAG_EXTERNAL_OUTPUT : 0;
      value(datatype_of(spec.element), parameters.quantization[id],
            {spec.batch, shape.height, shape.width, shape.channels}, nullptr, id, flags);
    }
    for (uint32_t index = 0; index < last; ++index) define_layer(index);
  }

  xnn_subgraph_t get() const { return subgraph_.get(); }

 private:
  uint32_t value(xnn_datatype type, xnn_quantization_params quantization, const std::vector<size_t>& dims,
                 const void* data, uint32_t id = kNone, uint32_t flags = 0) const {
    if (is_integer(spec_.element)) {
      XNN_CALL(library_, xnn_define_quantized_tensor_value, get(), type, quantization.zero_point, quantization.scale,
               dims.size(), dims.data(), data, id, flags, &id);
    } else {
      XNN_CALL(library_, xnn_define_tensor_value, get(), type, dims.size(), dims.data(), data, id, flags, &id);
    }
    return id;
  }

  /// Neither library reads a bias's scales, so it is given the weights'.
  uint32_t constant(const Filters& filters, bool is_bias, const std::vector<size_t>& dims) const {
    const void* data = is_bias ? filters.bias.data() : filters.weights.data();
    if (spec_.element == Element::kUint8) {
      return value(is_bias ? xnn_datatype_qint32 : xnn_datatype_quint8,
                   {is_bias ? 0 : filters.zero_point, filters.scales[0]}, dims, data);
    }
    if (spec_.element != Element::kInt8) return value(datatype_of(spec_.element), {}, dims, data);
    uint32_t id = 0;
    XNN_CALL(library_, xnn_define_channelwise_quantized_tensor_value, get(),
             is_bias ? xnn_datatype_qcint32 : xnn_datatype_qcint8, filters.scales.data(), dims.size(), 0, dims.data(),
             data, kNone, 0, &id);
    return id;
  }

  void define_layer(uint32_t index) const {
    const Layer& layer = spec_.network.layers[index];
    const uint32_t output = index + 1;
    constexpr size_t kImageAxes[] = {1, 2};
    switch (layer.kind) {
      case Layer::Kind::kConvolution:
        return define_convolution(layer, parameters_.filters[index], output);
      case Layer::Kind::kAdd:
      case Layer::Kind::kMultiply:
        return XNN_CALL(library_, xnn_define_binary, get(),
                        layer.kind == Layer::Kind::kAdd ? xnn_binary_add : xnn_binary_multiply, nullptr, layer.input,
                        layer.second_input, output, 0);
      case Layer::Kind::kMean:
        return XNN_CALL(library_, xnn_define_static_reduce, get(), xnn_reduce_mean, 2, kImageAxes, layer.input, output,
                        XNN_FLAG_KEEP_DIMS);
      case Layer::Kind::kHardSwish:
        return XNN_CALL(library_, xnn_define_unary, get(), xnn_unary_hardswish, nullptr, layer.input, output, 0);
    }
  }

  void define_convolution(const Layer& layer, const Filters& filters, uint32_t output) const {
    const size_t inputs = layer.input_shape.channels / layer.groups;
    const size_t outputs = layer.output_shape.channels;
    const uint32_t filter = constant(filters, false, {outputs, layer.kernel, layer.kernel, inputs});
    const uint32_t bias = constant(filters, true, {outputs});
    XNN_CALL(library_, xnn_define_convolution_2d, get(), 0, 0, 0, 0, layer.kernel, layer.kernel, layer.stride,
             layer.stride, 1, 1, layer.groups, inputs, outputs / layer.groups, layer.clamp.min, layer.clamp.max,
             layer.input, filter, bias, output, layer.kernel == 1 ? 0 : XNN_FLAG_TENSORFLOW_SAME_PADDING);
  }

  Library library_;
  const ModelSpec& spec_;
  const Parameters& parameters_;
  std::shared_ptr<xnn_subgraph> subgraph_;
};

}  // namespace

Subgraph::Subgraph(Library library, const ModelSpec& spec, const Parameters& parameters, pthreadpool_t pool,
                   const Tensor& logits, uint32_t flags, xnn_weights_cache_t cache)
    : library_(library) {
  xnn_runtime_t runtime = nullptr;
  XNN_CALL(library, xnn_create_runtime_v3, Definer(library, spec, parameters).get(), cache, pool, flags, &runtime);
  runtime_ = {runtime, XNN(library, xnn_delete_runtime)};
  if (cache != nullptr && !XNN(library, xnn_weights_cache_is_finalized)(cache)) {
    XNN_CALL(library, xnn_finalize_weights_cache, cache, xnn_weights_cache_finalization_kind_soft);
  }
  const xnn_external_value ends[] = {{0, parameters.input.data()},
                                     {static_cast<uint32_t>(spec.network.last_tensor()), logits.data()}};
  XNN_CALL(library, xnn_reshape_runtime, runtime);
  XNN_CALL(library, xnn_setup_runtime_v2, runtime, 2, ends);
}

std::vector<double> Subgraph::profile() const {
  size_t count = 0;
  size_t size = 0;
  XNN_CALL(library_, xnn_get_runtime_profiling_info, runtime_.get(), xnn_profile_info_num_operators, sizeof(count),
           &count, &size);
  std::vector<uint64_t> microseconds(count);
  XNN_CALL(library_, xnn_get_runtime_profiling_info, runtime_.get(), xnn_profile_info_operator_timing,
           count * sizeof(uint64_t), microseconds.data(), &size);
  std::vector<double> seconds(microseconds.begin(), microseconds.end());
  for (double& time : seconds) time *= 1e-6;
  return seconds;
}

}  // namespace weebill::bench
