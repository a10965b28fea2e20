#include "builder/builder.h"

#include <cstring>

#include "graph/primitives/dequantize.h"
#include "graph/primitives/repack.h"
#include "graph/primitives/reshape.h"
#include "graph/primitives/support/numbers.h"
#include "graph/primitives/transpose.h"
#include "graph/step.h"

namespace weebill::builder {
namespace {

using graph::Source;
using graph::Value;
using graph::ValueId;

/// Folding may write this much, and kGrowth times the size of the constants besides.
constexpr size_t kFreeFoldingBytes = size_t{64} << 20;
constexpr size_t kGrowth = 16;
constexpr size_t kLongestList = 1024;

void remove_nodes(graph::Graph& graph) {
  graph.nodes.truncate(0);
  for (Value& value : graph.values) value.is_output = false;
  for (const Shared<graph::Graph>& nested : graph.nested) remove_nodes(*nested);
}

}  // namespace

Shape to_shape(const Integers& sizes) {
  if (sizes.size() > kMaxRank) unsupported("a tensor has ", sizes.size(), " dimensions, above the limit of ", kMaxRank);
  Shape shape;
  for (const int64_t size : sizes) {
    if (size < 0) refuse("a tensor has a size of ", size);
    shape.push(graph::to_size(size));
  }
  return shape;
}

Builder& Tensor::builder() const {
  if (scope_ == nullptr) refuse("an input that it needs is missing");
  return scope_->builder;
}

Value& Tensor::value() const {
  builder();
  return scope_->graph.values[id_];
}

size_t Tensor::rank() const {
  if (!shape().has_rank()) unsupported("the rank of an input is not known before the model runs");
  return shape().least_rank();
}

int64_t Tensor::size(int64_t axis) const {
  size_t resolved = 0;
  require(graph::resolve_axis(axis, rank(), resolved));
  if (shape().size(axis) == kUnknown)
    unsupported("the size of an input, ", shape().text().c_str(), ", is not known before the model runs");
  return static_cast<int64_t>(shape().size(axis));
}

std::optional<Integers> Tensor::integers() const {
  if (!is_constant() || !graph::has_numbers(type()) || shape().elements() > kLongestList) return {};
  Integers numbers(shape().elements());
  graph::load_numbers(element(), value().data, 0, 1, numbers.size(), numbers.data());
  return numbers;
}

std::optional<double> Tensor::number() const {
  if (!is_constant() || !graph::has_numbers(type()) || shape().elements() != 1) return {};
  return graph::number_at<double>(value());
}

Builder::Builder(Model& model) : model_(model), scope_(&scopes_.emplace_back(Scope{*this, model.graph})) {
  model.folding_budget = kFreeFoldingBytes;
  model.graph.folding_budget = &model.folding_budget;
  model.operators.push_back({"", "input or output"});
}

Tensor Builder::add_value(Scope& scope, const Value& value) {
  if (++values_ > 4 * kMaxNodes || model_.operators.size() > kMaxNodes)
    unsupported("the model is past the limit of ", kMaxNodes, " nodes");
  require_bounded(scope.graph, value);
  ValueId id = graph::kNoValue;
  require(scope.graph.add_value(value, id));
  return {scope, id};
}

Tensor Builder::input(const Type& type, const PartialShape& shape) {
  return add_value(*scope_, Value::input(type, shape));
}
Tensor Builder::state(const Type& type, const Shape& shape) {
  return add_value(*scope_, {type, shape, Source::kState});
}

void Builder::save(Tensor value, Tensor state) {
  if (graph::shapes_differ(value.shape(), state.shape()))
    refuse("its state has the shape ", state.shape().text().c_str(), ", not ", value.shape().text().c_str());
  require(scope_->graph.add_node(graph::kCopy, {}, prepare({value}, {}).first, {state.id()}), true);
}

Tensor Builder::output(Tensor value) {
  const Type type = value.type();
  const bool has_nibbles = type.bits() == 4;
  if (has_nibbles) value = add(graph::kNibbles, {}, {value}, {{in_whole_bytes(type.element)}})[0];
  const auto [inputs, outputs] = prepare({value}, {type});
  scope_->graph.values[outputs[0]].is_output = true;
  require(has_nibbles ? scope_->graph.add_node(graph::kNibbles, {}, inputs, outputs)
                      : scope_->graph.add_node(graph::kCopy, {}, inputs, outputs),
          true);
  return complete()[0];
}

Tensor Builder::constant(const Type& type, const Shape& shape, std::string_view bytes) {
  const Tensor tensor = add_value(*scope_, {type, shape, Source::kConstant});
  Value& value = tensor.value();
  if (value.bytes().value() != bytes.size())
    refuse("a constant of the shape ", shape.text().c_str(), " has ", bytes.size(), " bytes");
  model_.folding_budget += kGrowth * bytes.size();
  model_.place(value, bytes);
  return tensor;
}

Tensor Builder::blank(const Type& type, const Shape& shape) {
  const Tensor tensor = add_value(*scope_, {type, shape, Source::kConstant});
  require(tensor.value().allocate());
  model_.folding_budget += kGrowth * tensor.value().bytes().value();
  return tensor;
}

Tensor Builder::derived(const Type& type, const Shape& shape) {
  const Tensor tensor = add_value(*scope_, {type, shape, Source::kConstant});
  const size_t bytes = tensor.value().bytes().value();
  if (bytes > model_.folding_budget)
    unsupported("its weights take more than ", kGrowth, " times their size in the file");
  model_.folding_budget -= bytes;
  require(tensor.value().allocate());
  return tensor;
}

Tensor Builder::view(Tensor constant, const Type& type, const Shape& shape) {
  if (!constant.is_constant()) unsupported("weights that are not constant are not supported");
  const Tensor tensor = add_value(*scope_, {type, shape, Source::kConstant});
  Value& value = tensor.value();
  if (value.bytes().value() != constant.value().bytes().value())
    refuse("weights of the shape ", constant.shape().text().c_str(), " are not ", shape.text().c_str(), " of ",
           facts(type.element).name);
  value.data = constant.value().data;
  value.storage = constant.value().storage;
  return tensor;
}

Tensor Builder::scalar(double number, Element element) {
  const Tensor tensor = blank({element}, {});
  graph::set_number(tensor.value(), 0, number);
  return tensor;
}

Tensor Builder::list(const Integers& numbers) {
  const Tensor tensor = blank({Element::kInt64}, {numbers.size()});
  std::ranges::copy(numbers, at<int64_t>(tensor.value().data));
  return tensor;
}

Tensor Builder::floats(std::span<const float> numbers) {
  const Tensor tensor = blank({Element::kFloat}, {numbers.size()});
  std::ranges::copy(numbers, at<float>(tensor.value().data));
  return tensor;
}

Builder::Nesting::Nesting(Builder& builder, Scope& begun)
    : scope(begun), outer_(std::exchange(builder.scope_, &begun)), first_operator_(builder.model_.operators.size()) {
  ++builder.depth_;
}

Builder::Nesting::~Nesting() {
  scope.builder.scope_ = outer_;
  --scope.builder.depth_;
}

void Builder::Nesting::abandon() const {
  remove_nodes(scope.graph);
  // The work still counts towards the limit.
  std::vector<graph::Origin>& operators = scope.builder.model_.operators;
  scope.builder.values_ += operators.size() - first_operator_;
  operators.resize(first_operator_);
}

Scope& Builder::add_scope() {
  if (depth_ > kMaxNesting) unsupported("graphs are nested deeper than the limit of ", kMaxNesting);
  Shared<graph::Graph> nested;
  require(nested.ensure("a nested graph"));
  require(scope_->graph.nested.push(nested));
  nested->memory_limit = scope_->graph.memory_limit;
  nested->folding_budget = &model_.folding_budget;
  return scopes_.emplace_back(Scope{*this, *nested, static_cast<uint32_t>(scope_->graph.nested.size() - 1)});
}

ValueId Builder::borrow(Scope& scope, Tensor tensor) {
  if (!tensor || tensor.scope_ == &scope) return tensor.id();
  const auto [place, is_new] = scope.borrowed.try_emplace(tensor);
  if (is_new) {
    const PartialShape shape =
        scope.hides_sizes && tensor.shape().has_rank() ? Shape::unknown(tensor.rank()) : tensor.shape();
    place->second = add_value(scope, tensor.is_constant() ? tensor.value() : Value::input(tensor.type(), shape)).id();
    if (!tensor.is_constant()) scope.captured.push_back(tensor);
  }
  return place->second;
}

std::pair<std::vector<ValueId>, std::vector<ValueId>> Builder::prepare(const Tensors& inputs,
                                                                       const std::vector<Type>& types) {
  if (std::exchange(scope_->origin, origin_) != origin_) require(scope_->graph.origins.push(model_.operators[origin_]));
  std::pair<std::vector<ValueId>, std::vector<ValueId>> ids;
  for (const Tensor input : inputs) ids.first.push_back(borrow(*scope_, input));
  for (const Type& type : types) ids.second.push_back(add_value(*scope_, {type, PartialShape::unranked()}).id());
  return ids;
}

Tensors Builder::complete(bool folds) {
  const graph::NodeRef node = scope_->graph[scope_->graph.nodes.size() - 1];
  require(node.infer());
  Tensors outputs;
  for (const ValueId id : node.outputs()) outputs.emplace_back(*scope_, id);
  if (folds && !node.is(graph::kDequantize)) fold(node);
  return outputs;
}

/// `node` is the last.
void Builder::fold(graph::NodeRef node) {
  bool is_folded = false;
  require(graph::try_to_fold(node, model_.folding_budget, is_folded));
  if (is_folded) scope_->graph.nodes.truncate(scope_->graph.nodes.size() - 1);
}

Tensor Builder::dequantize(Tensor constant, bool wanted_now) {
  const Tensor real = add(graph::kDequantize, {}, {constant}, {{Element::kFloat}})[0];
  if (wanted_now) fold(scope_->graph[scope_->graph.nodes.size() - 1]);
  if (constant.is_constant() && !real.is_constant()) dequantized_[real] = constant;
  return real;
}

Tensor Builder::transpose_weights(Tensor matrix) {
  const auto [inputs, outputs] = prepare({matrix}, {matrix.type()});
  require(scope_->graph.add_node(graph::kTranspose, {2, {1, 0}}, inputs, outputs), true);
  const Tensor result = complete(false)[0];
  transposed_[result] = matrix;
  return result;
}

Tensor Builder::untransposed(Tensor tensor) const {
  const auto found = transposed_.find(tensor);
  return found == transposed_.end() ? Tensor() : found->second;
}

Tensor Builder::integers_of(Tensor tensor) const {
  const auto found = dequantized_.find(tensor);
  return found == dequantized_.end() ? Tensor() : found->second;
}

}  // namespace weebill::builder
