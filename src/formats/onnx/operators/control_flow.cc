// If.
#include "graph/primitives/control_flow.h"

#include "formats/onnx/importer.h"
#include "formats/onnx/operators/operators.h"

namespace weebill::formats::onnx {
namespace {

struct Branch {
  Scope* scope = nullptr;
  uint32_t index = 0;
  std::vector<Type> types = {};
  /// Why there is no graph: with these shapes and constants, it can only fail.
  std::optional<Refusal> failure = {};
};

/// make_outputs() writes the graph, which takes `inputs` before any others that it reads.
template <class MakeOutputs>
Branch build(Builder& builder, const Tensors& inputs, bool hides_sizes, MakeOutputs make_outputs) {
  const Builder::Nesting nesting(builder);
  nesting.scope.hides_sizes = hides_sizes;
  Branch branch{&nesting.scope, nesting.index};
  try {
    for (const Tensor input : inputs) builder.borrow(nesting.scope, input);
    for (const Tensor output : make_outputs()) branch.types.push_back(builder.output(output).type());
  } catch (const Refusal& refusal) {
    const bool is_too_large = refusal.sentence.find("the memory limit") != std::string::npos;
    if (refusal.status != xnn_status_invalid_parameter && !is_too_large) throw;
    nesting.abandon();
    return {.failure = refusal};
  }
  return branch;
}

Branch import(Call& c, const GraphMessage& graph, const Tensors& inputs) {
  const auto translate = [&] { return c.importer.import_branch(graph); };
  const Branch branch = build(c.builder, inputs, false, translate);
  // The sizes that are known may be those for which the model never takes it. Without them, its outputs keep their
  // ranks.
  return branch.failure ? build(c.builder, inputs, true, translate) : branch;
}

/// It stands for a branch that can only fail, and does so when it is taken.
Branch failing(Call& c, const Refusal& failure, bool is_then, const Branch& other) {
  return build(c.builder, other.scope->captured, false, [&] {
    const Tensor never = assertion(equal(c[0], is_then ? 0 : 1), failure.sentence);
    Tensors outputs;
    for (const Type& type : other.types) outputs.push_back(cast(never, type.element));
    return outputs;
  });
}

Results branch(Call& c) {
  const auto& then_graphs = c.required("then_branch").graphs;
  const auto& else_graphs = c.required("else_branch").graphs;
  if (then_graphs.size() != 1 || else_graphs.size() != 1) refuse("a branch is no graph");
  if (const std::optional<double> known = c[0].number())
    return c.importer.import_branch(*known != 0 ? then_graphs[0] : else_graphs[0]);

  // Both branches take all that either reads. The one that is built last has the longer list.
  Branch then = import(c, then_graphs[0], {});
  Branch otherwise = import(c, else_graphs[0], then.failure ? Tensors() : then.scope->captured);
  const bool is_then_last = then.failure.has_value();
  if (otherwise.failure && !then.failure) otherwise = failing(c, *otherwise.failure, false, then);
  if (then.failure && !otherwise.failure) then = failing(c, *then.failure, true, otherwise);
  for (const Branch* each : {&then, &otherwise}) {
    if (each->failure) throw Refusal(*each->failure);
  }
  Tensors inputs = {c[0]};
  for (const Tensor input : (is_then_last ? then : otherwise).scope->captured)
    c.builder.borrow(*(is_then_last ? otherwise : then).scope, inputs.emplace_back(input));
  if (then.types.empty()) refuse("its branches have no outputs");
  return c.builder.add(graph::kIf, {then.index, otherwise.index}, inputs, then.types);
}

constexpr Translation kTranslations[] = {{"If", branch}};

}  // namespace

Translations control_flow_translations() { return kTranslations; }

}  // namespace weebill::formats::onnx
