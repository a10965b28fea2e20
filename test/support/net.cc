#include "test/support/net.h"

#include <numeric>

#include "graph/passes/passes.h"
#include "graph/schedule.h"

namespace weebill::test {
namespace {

constexpr Id kMaxValues = 400;

size_t count_of(const Dims& dims) { return std::accumulate(dims.begin(), dims.end(), size_t{1}, std::multiplies<>()); }

std::shared_ptr<xnn_subgraph> new_subgraph(Library library) {
  xnn_subgraph_t subgraph = nullptr;
  EXPECT_SUCCESS(XNN(library, xnn_create_subgraph)(kMaxValues, 0, &subgraph));
  return {subgraph, XNN(library, xnn_delete_subgraph)};
}

/// Exact in size for Weebill, and with room to spare for XNNPACK.
AnyTensor tensor_for(Library library, const Encoding& encoding, const Dims& dims) {
  return {encoding, count_of(dims), Edge::kEnd, library == Library::kXnnpack ? size_t{256} : 0};
}

}  // namespace

Net::Net(uint64_t seed) : random(seed), draft_(new_subgraph(Library::kWeebill)) {}

Id Net::filled(const Dims& dims, const Values& values, const Encoding& encoding, uint32_t flags) {
  AnyTensor contents = tensor_for(Library::kXnnpack, encoding, dims);
  if (values.empty()) contents.randomize(random, -1, 1);
  for (size_t index = 0; index < contents.size() && !values.empty(); ++index)
    contents.set(index, values[index % values.size()]);
  return remember({encoding, flags, {contents}, {}}, dims);
}

Id Net::remember(const Entry& entry, const Dims& dims) {
  values_.push_back(entry);
  define_value(Library::kWeebill, draft_.get(), values_.size() - 1, dims);
  return values_.size() - 1;
}

Id Net::input(const Dims& dims, const Values& values, const Encoding& encoding) {
  return filled(dims, values, encoding, XNN_VALUE_FLAG_EXTERNAL_INPUT);
}

Id Net::constant(const Dims& dims, const Values& values, const Encoding& encoding) {
  return filled(dims, values, encoding, 0);
}
Id Net::state(const Dims& dims) { return remember({kFp32, XNN_VALUE_FLAG_PERSISTENT, {}, {}}, dims); }
Id Net::value(const Encoding& encoding) { return remember({encoding, 0, {}, {}}, {}); }
Id Net::custom(const std::function<xnn_status(Library, xnn_subgraph_t, Id)>& define) {
  return remember({kFp32, 0, {}, define}, {});
}

Id Net::output(Id id) {
  values_[id].flags |= XNN_VALUE_FLAG_EXTERNAL_OUTPUT;
  return id;
}

void Net::define_value(Library library, xnn_subgraph_t subgraph, Id id, const Dims& dims) const {
  const auto& [encoding, flags, contents, define] = values_[id];
  const void* data = flags == 0 && !contents.empty() ? contents[0].data() : nullptr;
  if (define) {
    EXPECT_SUCCESS(define(library, subgraph, id));
  } else if (encoding.is_quantized() || encoding.datatype == xnn_datatype_qint32) {
    EXPECT_SUCCESS(XNN(library, xnn_define_quantized_tensor_value)(
        subgraph, encoding.datatype, encoding.quantization.zero_point, encoding.quantization.scale, dims.size(),
        dims.data(), data, id, flags, &id));
  } else {
    EXPECT_SUCCESS(XNN(library, xnn_define_tensor_value)(subgraph, encoding.datatype, dims.size(), dims.data(), data,
                                                         id, flags, &id));
  }
}

xnn_status Net::add(const std::function<xnn_status(Library, xnn_subgraph_t)>& define) {
  WEEBILL_TRY(define(Library::kWeebill, draft_.get()));
  nodes_.push_back(define);
  // Tests of bad shapes add nodes for which this fails.
  (void)draft_->graph[draft_->graph.nodes.size() - 1].infer();
  return kSuccess;
}

Dims Net::dims(Id id) const {
  const graph::Shape& shape = draft_->graph.values[id].shape.settled();
  return shape.is_known() ? Dims(shape.begin(), shape.end()) : Dims();
}

std::shared_ptr<xnn_subgraph> Net::build(Library library) const {
  std::shared_ptr<xnn_subgraph> subgraph = new_subgraph(library);
  for (Id id = 0; id < values_.size(); ++id) define_value(library, subgraph.get(), id, dims(id));
  for (const auto& define : nodes_) EXPECT_SUCCESS(define(library, subgraph.get()));
  return subgraph;
}

/// They keep the outputs about as large as the inputs.
std::pair<Id, Id> Net::weights(Id x, const Dims& dims, size_t outputs) {
  const Encoding input = encoding(x);
  const float reach = 2 / std::sqrt(static_cast<float>(count_of(dims)) / static_cast<float>(outputs));
  if (!input.is_quantized()) {
    const Id filter = constant(dims);
    values_[filter].contents[0].randomize(random, -reach, reach);
    return {filter, constant({outputs})};
  }
  const Id filter =
      constant(dims, {}, {input.datatype, {input.datatype == xnn_datatype_quint8 ? 127 : 0, reach / 128}});
  Values bias(outputs);
  for (double& element : bias) element = random.integer(-2000, 2000);
  const AnyTensor contents({xnn_datatype_int32}, bias);
  return {filter, remember({{xnn_datatype_qint32}, 0, {contents}, {}}, {outputs})};
}

Id Net::convolve(Id x, const Conv& c) {
  const size_t inputs = dims(x)[3] / c.groups;
  const std::pair<Id, Id> ids = weights(x, {c.outputs, c.size, c.size, inputs}, c.outputs);
  const bool is_same = c.size > 1 && !c.is_valid && std::ranges::max(c.padding) == 0;
  const Id y = like(x);
  EXPECT_SUCCESS(DEFINE(*this, xnn_define_convolution_2d, c.padding[0], c.padding[1], c.padding[2], c.padding[3],
                        c.size, c.size, c.stride, c.stride, c.dilation, c.dilation, c.groups, inputs,
                        c.outputs / c.groups, c.clamp.min, c.clamp.max, x, ids.first, c.has_bias ? ids.second : kNoId,
                        y, is_same ? XNN_FLAG_TENSORFLOW_SAME_PADDING : 0));
  return y;
}

Id Net::depthwise(Id x, uint32_t size, uint32_t stride, Clamp clamp) {
  return convolve(x, {dims(x)[3], size, stride, static_cast<uint32_t>(dims(x)[3]), clamp});
}

Id Net::fully_connect(Id x, size_t outputs, uint32_t flags) {
  const size_t inputs = dims(x).back();
  const std::pair<Id, Id> ids =
      weights(x, (flags & XNN_FLAG_TRANSPOSE_WEIGHTS) != 0 ? Dims{inputs, outputs} : Dims{outputs, inputs}, outputs);
  const Id y = like(x);
  EXPECT_SUCCESS(DEFINE(*this, xnn_define_fully_connected, -INFINITY, INFINITY, x, ids.first, ids.second, y, flags));
  return y;
}

Id Net::unary(xnn_unary_operator operation, Id x) {
  const Id y = like(x);
  EXPECT_SUCCESS(DEFINE(*this, xnn_define_unary, operation, nullptr, x, y, 0));
  return y;
}

Id Net::clamp(Id x, float min, float max) {
  const Id y = like(x);
  const xnn_unary_params params = {.clamp = {min, max}};
  EXPECT_SUCCESS(DEFINE(*this, xnn_define_unary, xnn_unary_clamp, &params, x, y, 0));
  return y;
}

Id Net::binary(xnn_binary_operator operation, Id a, Id b) {
  const Id y = like(a);
  EXPECT_SUCCESS(DEFINE(*this, xnn_define_binary, operation, nullptr, a, b, y, 0));
  return y;
}

Id Net::max_pool(Id x, uint32_t size, uint32_t stride) {
  const Id y = like(x);
  EXPECT_SUCCESS(DEFINE(*this, xnn_define_max_pooling_2d, 0, 0, 0, 0, size, size, stride, stride, 1, 1, -INFINITY,
                        INFINITY, x, y, 0));
  return y;
}

Id Net::mean(Id x, const Dims& axes) {
  const Id y = like(x);
  EXPECT_SUCCESS(
      DEFINE(*this, xnn_define_static_reduce, xnn_reduce_mean, axes.size(), axes.data(), x, y, XNN_FLAG_KEEP_DIMS));
  return y;
}

Id Net::transpose(Id x, const Dims& order) {
  const Id y = like(x);
  EXPECT_SUCCESS(DEFINE(*this, xnn_define_static_transpose, order.size(), order.data(), x, y, 0));
  return y;
}

Id Net::reshape(Id x, const Dims& sizes) {
  const Id y = like(x);
  EXPECT_SUCCESS(DEFINE(*this, xnn_define_static_reshape, sizes.size(), sizes.data(), x, y, 0));
  return y;
}

Id Net::pad(Id x, const Dims& before, const Dims& after, float value) {
  const Id y = like(x);
  EXPECT_SUCCESS(DEFINE(*this, xnn_define_static_constant_pad, before.data(), after.data(), value, x, y, 0));
  return y;
}

Id Net::concatenate(int32_t axis, Id a, Id b) {
  const Id y = like(a);
  EXPECT_SUCCESS(DEFINE(*this, xnn_define_concatenate2, axis, a, b, y, 0));
  return y;
}

Id Net::copy(Id x) {
  const Id y = like(x);
  EXPECT_SUCCESS(DEFINE(*this, xnn_define_copy, x, y, 0));
  return y;
}

std::string Net::nodes_after(Status (*pass)(graph::Graph&)) const {
  const std::shared_ptr<xnn_subgraph> subgraph = build(Library::kWeebill);
  graph::Graph& graph = subgraph->graph;
  EXPECT_SUCCESS(graph::schedule(graph));
  EXPECT_SUCCESS(pass != graph::drop_dead_nodes ? graph::fold_constants(graph) : kSuccess);
  EXPECT_SUCCESS(pass(graph));
  EXPECT_SUCCESS(pass != graph::fuse_blocks ? graph::drop_dead_nodes(graph) : kSuccess);
  std::string names;
  for (const graph::Node& node : graph.nodes) names += std::string(node.op->name) + (node.joins_next ? " + " : ", ");
  return names.substr(0, names.size() - 2);
}

testing::AssertionResult Net::optimizes_faithfully(double tolerance) const {
  return agree(Session(*this).run(), Session(*this, {WEEBILL_FLAG_NO_OPTIMIZATION}).run(), tolerance);
}

testing::AssertionResult agree(const std::vector<Result>& actual, const std::vector<Result>& expected,
                               double tolerance) {
  if (actual.size() != expected.size() || actual.empty())
    return testing::AssertionFailure() << actual.size() << " outputs";
  for (size_t output = 0; output < actual.size(); ++output) {
    const auto& [dims, values] = expected[output];
    if (actual[output].dims != dims || actual[output].values.size() != values.size()) {
      return testing::AssertionFailure() << "output " << output << " is "
                                         << testing::PrintToString(actual[output].dims);
    }
    double largest = 0;
    for (const double value : values) largest = std::max(largest, std::isfinite(value) ? std::abs(value) : 0);
    for (size_t index = 0; index < values.size(); ++index) {
      const double value = actual[output].values[index];
      if (value == values[index] || std::abs(value - values[index]) <= tolerance * largest) continue;
      return testing::AssertionFailure() << "output " << output << " has " << value << " at " << index << ", not "
                                         << values[index];
    }
  }
  return testing::AssertionSuccess();
}

Session::Session(const Net& net, const SessionOptions& options) : net_(net), library_(options.library) {
  xnn_runtime_t runtime = nullptr;
  const std::shared_ptr<xnn_subgraph> subgraph = net.build(library_);
  created_ = options.workspace == nullptr
                 ? XNN(library_, xnn_create_runtime_v3)(subgraph.get(), options.cache, pool_of(options.threads),
                                                        options.flags, &runtime)
                 : XNN(library_, xnn_create_runtime_v4)(subgraph.get(), options.cache, options.workspace,
                                                        pool_of(options.threads), options.flags, &runtime);
  runtime_ = {runtime, XNN(library_, xnn_delete_runtime)};
  for (Id id = 0; id < net.values_.size(); ++id) {
    if ((net.values_[id].flags & XNN_VALUE_FLAG_EXTERNAL_INPUT) == 0) continue;
    const AnyTensor& input = inputs_.emplace_back(id, tensor_for(library_, net.encoding(id), net.dims(id))).second;
    std::ranges::copy(net.values_[id].contents[0].bytes(), input.bytes().begin());
  }
}

void Session::resize(Id input, const Dims& dims) {
  EXPECT_SUCCESS(XNN(library_, xnn_reshape_external_value)(*this, input, dims.size(), dims.data()));
  Random random(count_of(dims));
  for (auto& [id, tensor] : inputs_) {
    if (id == input) tensor = tensor_for(library_, net_.encoding(id), dims).randomize(random, -1, 1);
  }
}

xnn_status Session::prepare() {
  WEEBILL_TRY(created_);
  WEEBILL_TRY(XNN(library_, xnn_reshape_runtime)(*this));
  std::vector<xnn_external_value> externals;
  externals.reserve(inputs_.size());
  for (const auto& [id, tensor] : inputs_) externals.push_back({id, tensor.data()});
  outputs_.clear();
  for (Id id = 0; id < net_.values_.size(); ++id) {
    if (net_.values_[id].flags != XNN_VALUE_FLAG_EXTERNAL_OUTPUT) continue;
    size_t rank = 0;
    Dims dims(XNN_MAX_TENSOR_DIMS);
    WEEBILL_TRY(XNN(library_, xnn_get_external_value_shape)(*this, id, &rank, dims.data()));
    dims.resize(rank);
    externals.push_back({id, outputs_.emplace_back(dims, tensor_for(library_, net_.encoding(id), dims)).second.data()});
  }
  return XNN(library_, xnn_setup_runtime_v2)(*this, externals.size(), externals.data());
}

std::vector<Result> Session::run() {
  const xnn_status status = prepare();
  EXPECT_SUCCESS(status);
  if (status != xnn_status_success) return {};
  EXPECT_SUCCESS(XNN(library_, xnn_invoke_runtime)(*this));
  return results();
}

std::vector<Result> Session::results() const {
  std::vector<Result> all;
  all.reserve(outputs_.size());
  for (const auto& [dims, tensor] : outputs_) all.push_back({dims, tensor.values()});
  return all;
}

}  // namespace weebill::test
