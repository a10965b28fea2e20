#include "builder/control_flow.h"

#include "graph/primitives/concatenate.h"
#include "graph/primitives/control_flow.h"
#include "graph/primitives/loop.h"

namespace weebill::builder {
namespace {

struct Branch {
  Scope* scope = nullptr;
  Tensors results = {};
  /// Why there is no graph: with these shapes and constants, it can only fail.
  std::optional<Refusal> failure = {};
};

/// Whether it may be due to sizes with which the graph is never run.
bool depends_on_sizes(const Refusal& refusal) {
  return refusal.status == xnn_status_invalid_parameter ||
         refusal.sentence.find("the memory limit") != std::string::npos;
}

/// The graph takes `inputs` before any others that it reads.
Branch build(Builder& builder, const Tensors& inputs, const std::function<Tensors()>& write, bool hides_sizes = false) {
  Refusal failure;
  {
    const Builder::Nesting nesting(builder);
    nesting.scope.hides_sizes = hides_sizes;
    try {
      for (const Tensor input : inputs) builder.borrow(nesting.scope, input);
      const Tensors results = write();
      for (const Tensor result : results) builder.borrow(nesting.scope, result);
      return {&nesting.scope, results};
    } catch (const Refusal& refusal) {
      if (!depends_on_sizes(refusal)) throw;
      nesting.abandon();
      failure = refusal;
    }
  }
  // The sizes that are known may be those for which the model never takes it. Without them, its results keep their
  // ranks.
  return hides_sizes ? Branch{.failure = failure} : build(builder, inputs, write, true);
}

/// Stands in for a branch that can only fail.
Branch failing(Tensor condition, bool is_then, const Refusal& failure, const Branch& other) {
  return build(condition.builder(), other.scope->captured, [&] {
    const Tensor never = assertion(equal(condition, is_then ? 0 : 1), failure.sentence);
    Tensors results;
    for (const Tensor like : other.results) results.push_back(reinterpret(cast(never, like.element()), like.type()));
    return results;
  });
}

/// What a loop is taken to do with a value, until an attempt shows otherwise.
struct Variable {
  enum class Role : uint8_t { kInvariant, kCarried, kList };

  Tensor first;
  PartialShape shape = first.shape();
  Role role = Role::kInvariant;

  void hide_sizes() {
    if (shape.has_rank()) shape = Shape::unknown(shape.least_rank());
  }

  /// Whether it had to change.
  bool admit(Tensor given, Tensor next) {
    if (next.type() != first.type())
      refuse("a value begins as ", first.type().text().c_str(), ", and becomes ", next.type().text().c_str());
    if (role == Role::kList || (role == Role::kInvariant && next == given)) return false;
    const PartialShape wider = graph::common_shape(shape, next.shape());
    const bool changes = role == Role::kInvariant || wider != shape;
    role = Role::kCarried;
    shape = wider;
    return changes;
  }
};

/// Turns each variable into a list whose only use is to be the start of its next value. Whether there was one.
bool find_lists(graph::Graph& body, std::span<Variable> variables, const Tensors& given, const Iteration& iteration) {
  std::map<const graph::Value*, size_t> uses;
  std::map<const graph::Value*, const graph::Value*> starts;
  for (size_t index = 0; index < body.nodes.size(); ++index) {
    const graph::NodeRef node = body[index];
    node.for_each_input([&](size_t input, graph::ValueId) { ++uses[&node.input(input)]; });
    if (node.is(graph::kConcatenate) && node.attributes<graph::AxisAttributes>().axis == 0)
      starts[&node.output()] = &node.input();
  }
  for (const Tensors& results : {iteration.carried, iteration.records, {iteration.goes_on}}) {
    for (const Tensor result : results) ++uses[&result.value()];
  }
  bool has_found = false;
  for (size_t index = 0; index < variables.size(); ++index) {
    const graph::Value* const next = &iteration.carried[index].value();
    // A length that is known may have been read with no node to show it.
    if (variables[index].role != Variable::Role::kCarried || variables[index].shape.size(0) != kUnknown ||
        starts[next] != &given[index].value() || uses[next] != 1 || uses[starts[next]] != 1)
      continue;
    variables[index].role = Variable::Role::kList;
    has_found = true;
  }
  return has_found;
}

/// A list of no length, of such pieces.
Tensor empty_like(Tensor piece, const PartialShape& declared) {
  Shape shape = piece.shape().assuming_rank(1 + std::min(declared.least_rank(), kMaxRank - 1));
  for (size_t axis = 1; declared.has_rank(shape.rank - 1) && axis < shape.rank; ++axis)
    shape[axis] = shape[axis] != kUnknown ? shape[axis] : declared.size(static_cast<int64_t>(axis) - 1);
  std::replace(shape.sizes, shape.sizes + shape.rank, kUnknown, size_t{0});
  shape[0] = 0;
  return piece.builder().blank(piece.type(), shape);
}

bool always_runs(Tensor count, Tensor condition) {
  return count.number().value_or(0) > 0 && condition.number().value_or(0) != 0;
}

/// None if the body must be written again.
std::optional<Tensors> attempt_loop(Tensor count, Tensor condition, std::span<Variable> variables, const LoopBody& body,
                                    bool& hides_sizes) {
  using enum Variable::Role;
  Builder& builder = count.builder();
  Tensors given;
  // Joined to nothing, what the body adds to a list is its next value.
  for (const Variable& variable : variables)
    given.push_back(variable.role == kList ? slice(variable.first, 0, 0, 0) : variable.first);
  Tensors inputs = {count, condition};
  std::vector<size_t> places;
  graph::LoopAttributes attributes{};
  std::vector<Type> types;
  {
    const Builder::Nesting nesting(builder);
    nesting.scope.hides_sizes = hides_sizes;
    const Tensor number = builder.input({Element::kInt64}, {});
    for (size_t index = 0; index < variables.size(); ++index) {
      if (variables[index].role == kCarried) given[index] = builder.input(given[index].type(), variables[index].shape);
    }
    Iteration iteration;
    try {
      iteration = body(number, given);
    } catch (const Refusal& refusal) {
      if (!depends_on_sizes(refusal) || always_runs(count, condition) || std::exchange(hides_sizes, true)) throw;
      nesting.abandon();
      for (Variable& variable : variables) variable.hide_sizes();
      return {};
    }
    if (!iteration.goes_on) iteration.goes_on = builder.scalar(1, Element::kBool);
    if (iteration.carried.size() != given.size())
      refuse("its body takes ", given.size(), " values, and gives ", iteration.carried.size());
    for (size_t index = 0; index < variables.size(); ++index)
      iteration.is_void |= variables[index].admit(given[index], iteration.carried[index]);
    if (iteration.is_void || find_lists(nesting.scope.graph, variables, given, iteration)) {
      nesting.abandon();
      return {};
    }
    builder.output(iteration.goes_on);
    for (const Variable::Role role : {kCarried, kList}) {
      for (size_t index = 0; index < variables.size(); ++index) {
        if (variables[index].role != role) continue;
        builder.output(iteration.carried[index]);
        inputs.push_back(variables[index].first);
        places.push_back(index);
        attributes.carried += role == kCarried ? 1 : 0;
      }
    }
    iteration.record_shapes.resize(iteration.records.size(), PartialShape::unranked());
    for (size_t index = 0; const Tensor record : iteration.records) {
      inputs.push_back(empty_like(builder.output(expand_dims(record, {0})), iteration.record_shapes[index++]));
      places.push_back(given.size());
      given.emplace_back();
    }
    for (const Tensor input : std::span(inputs).subspan(2)) types.push_back(input.type());
    inputs.insert(inputs.end(), nesting.scope.captured.begin(), nesting.scope.captured.end());
    attributes.graph = nesting.scope.index;
  }
  if (places.empty()) return given;
  for (size_t index = 0; const Tensor result : builder.add(graph::kLoop, attributes, inputs, types))
    given[places[index++]] = result;
  return given;
}

}  // namespace

Tensors choose(Tensor condition, const std::function<Tensors()>& then, const std::function<Tensors()>& otherwise) {
  if (const std::optional<double> known = condition.number()) return *known != 0 ? then() : otherwise();
  Builder& builder = condition.builder();
  // Both branches take all that either reads. The one that is built last has the longer list.
  Branch first = build(builder, {}, then);
  Branch second = build(builder, first.failure ? Tensors() : first.scope->captured, otherwise);
  const bool is_first_last = first.failure.has_value();
  if (second.failure && !first.failure) second = failing(condition, false, *second.failure, first);
  if (first.failure && !second.failure) first = failing(condition, true, *first.failure, second);
  for (const Branch* each : {&first, &second}) {
    if (each->failure) throw Refusal(*each->failure);
  }
  if (first.results.size() != second.results.size())
    refuse("its branches give ", first.results.size(), " and ", second.results.size(), " values");
  Tensors inputs = {condition};
  for (const Tensor input : (is_first_last ? first : second).scope->captured)
    builder.borrow(*(is_first_last ? second : first).scope, inputs.emplace_back(input));

  // What both leave as it was needs no copy.
  Tensors results = first.results;
  std::vector<size_t> places;
  std::vector<Type> types;
  for (size_t index = 0; index < results.size(); ++index) {
    if (results[index] == second.results[index]) continue;
    places.push_back(index);
    types.push_back(results[index].type());
    for (const Branch* each : {&first, &second}) {
      const Builder::Nesting nesting(builder, *each->scope);
      builder.output(each->results[index]);
    }
  }
  if (places.empty()) return results;
  for (size_t index = 0;
       const Tensor result : builder.add(graph::kIf, {first.scope->index, second.scope->index}, inputs, types))
    results[places[index++]] = result;
  return results;
}

Tensors repeat(Tensor count, Tensor condition, const Tensors& first, const LoopBody& body) {
  Builder& builder = (count ? count : condition).builder();
  if (!count) count = builder.list({INT64_MAX});
  if (!condition) condition = builder.scalar(1, Element::kBool);
  std::vector<Variable> variables;
  for (const Tensor value : first) variables.push_back({in_bytes(value)});
  // Nibbles go round in a byte each.
  std::vector<Element> elements;
  const auto as_they_were = [&](Tensors values) {
    for (size_t index = 0; index < values.size(); ++index) {
      const Element element = index < first.size() ? first[index].element() : elements[index - first.size()];
      if (facts(element).bits == 4) values[index] = cast(values[index], element);
    }
    return values;
  };
  const LoopBody on_bytes = [&](Tensor number, const Tensors& carried) {
    Iteration iteration = body(number, as_they_were(carried));
    elements.clear();
    std::ranges::transform(iteration.records, std::back_inserter(elements), &Tensor::element);
    for (Tensors* values : {&iteration.carried, &iteration.records})
      std::ranges::transform(*values, values->begin(), in_bytes);
    return iteration;
  };
  std::optional<Tensors> results;
  for (bool hides_sizes = false; !results;) results = attempt_loop(count, condition, variables, on_bytes, hides_sizes);
  return as_they_were(*results);
}

}  // namespace weebill::builder
