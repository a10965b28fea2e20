#include "backends/partition.h"

#include <deque>

#include "backends/excerpt.h"
#include "backends/regions.h"
#include "graph/step.h"
#include "model/catalog.h"
#include "model/description.h"
#include "model/refusal.h"
#include "model/version_1.h"

namespace weebill::backends {

using graph::NodeRef;
using graph::Value;
using graph::ValueId;

/// A region, as the graph has it and as a plug-in sees it.
class Partition {
 public:
  Partition(graph::Graph& graph, Range range, std::shared_ptr<const Plugin> plugin) : plugin_(std::move(plugin)) {
    for (size_t index = range.begin; index < range.end; ++index) {
      excerpt.add(graph[index]);
      excerpt.graph.nodes.back().number = graph[index]->number;
    }
    host_steps_.resize(range.size());
    tensors_.resize(excerpt.graph.values.size());
    outer_ids_.resize(tensors_.size());
    for (const auto& [outer, inner] : excerpt.ids) {
      if (inner != graph::kNoValue) outer_ids_[inner] = outer;
    }
    for (size_t index = 0; index < range.size(); ++index) {
      const NodeRef node = excerpt.graph[index];
      NodeParts& parts =
          parts_.emplace_back(NodeParts{version_1::attributes_of(node).value_or(stored_attributes(node))});
      for (const ValueId id : node.operands())
        parts.operands.push_back(id == graph::kNoValue ? nullptr : &tensors_[id]);
      parts.node = {node->op->name,        parts.attributes.size(), parts.attributes.data(),
                    node->clamp.min,       node->clamp.max,         stored_inputs(node).size(),
                    parts.operands.data(), node->output_count,      parts.operands.data() + node->input_count};
      nodes.push_back(&parts.node);
    }
    describe_tensors();
  }
  Partition(const Partition&) = delete;

  ~Partition() {
    if (is_compiled_ && backend().release != nullptr) backend().release(executable_);
  }

  bool is_supported() const { return backend().supports(backend().context, nodes[0]); }

  void compile(bool profiles) {
    for (const ValueId id : outputs) tensors_[id].is_needed = true;
    const char* failure = backend().compile(backend().context, nodes.size(), nodes.data(), &executable_);
    is_compiled_ = failure == nullptr;
    if (is_compiled_ && profiles && backend().start_profiling != nullptr)
      failure = backend().start_profiling(executable_);
    if (failure != nullptr) refuse("the backend ", plugin_->name, " could not compile its nodes: ", failure);
  }

  std::vector<ReportedNode> report() {
    std::vector<ReportedNode> reported;
    for (size_t index = 0; backend().report != nullptr && index < nodes.size(); ++index) {
      reported.push_back({excerpt.graph[index], outer_ids_, {"none", 0, 0}});
      backend().report(executable_, index, &reported.back().report);
    }
    return reported;
  }

  const char* name() const { return plugin_->name.c_str(); }

  void take_inputs(NodeRef outer) {
    for (size_t index = 0; index < inputs.size(); ++index) {
      excerpt.graph.values[inputs[index]].shape = outer.input(index).shape;
      excerpt.graph.values[inputs[index]].data = outer.input(index).data;
    }
  }

  Status infer(NodeRef outer) {
    take_inputs(outer);
    return catching([&] {
      stays_on_host_ = false;
      for (size_t index = 0; index < nodes.size(); ++index) {
        WEEBILL_TRY(excerpt.graph[index].infer());
        stays_on_host_ |= !plugin_->has_own_memory() && !version_1::attributes_of(excerpt.graph[index]);
      }
      for (size_t index = 0; index < outputs.size(); ++index)
        outer.output(index).shape = excerpt.graph.values[outputs[index]].shape;
      return kSuccess;
    });
  }

  Status reshape() {
    if (!plugin_->has_own_memory()) return kSuccess;
    describe_tensors();
    return status_of(backend().reshape(executable_, nodes.size(), nodes.data()));
  }

  Status setup(NodeRef outer) {
    take_inputs(outer);
    for (size_t index = 0; !plugin_->has_own_memory() && index < nodes.size(); ++index) {
      for (const ValueId id : excerpt.graph[index].outputs()) {
        if (!tensors_[id].is_needed) WEEBILL_TRY(excerpt.graph.values[id].allocate());
      }
    }
    for (size_t index = 0; index < outputs.size(); ++index)
      excerpt.graph.values[outputs[index]].data = outer.output(index).data;
    describe_tensors();
    return kSuccess;
  }

  Status run(NodeRef outer, const Threads& threads) {
    if (stays_on_host_) return run_on_host(outer, threads);
    return status_of(backend().run(executable_, nodes.size(), nodes.data()));
  }

  Excerpt excerpt;
  std::vector<const weebill_backend_node*> nodes;
  /// The excerpt's values that stand for the operands of the node in its place.
  std::vector<ValueId> inputs;
  std::vector<ValueId> outputs;

 private:
  struct NodeParts {
    std::vector<double> attributes;
    std::vector<const weebill_backend_tensor*> operands = {};
    weebill_backend_node node = {};
  };

  const weebill_backend& backend() const { return plugin_->backend; }

  Status status_of(const char* failure) const {
    return failure == nullptr ? kSuccess : fail(xnn_status_invalid_state, "the backend %s failed: %s", name(), failure);
  }

  Status run_on_host(NodeRef outer, const Threads& threads) {
    for (size_t index = 0; index < nodes.size(); ++index)
      WEEBILL_TRY(evaluate(excerpt.graph[index], {}, threads, host_steps_[index]));
    for (size_t index = 0; index < outputs.size(); ++index) {
      const Value& result = excerpt.graph.values[outputs[index]];
      std::copy_n(at(result.data), result.bytes().value(), at(outer.output(index).data));
    }
    return kSuccess;
  }

  void describe_tensors() {
    for (ValueId id = 0; id < tensors_.size(); ++id) {
      const Value& value = excerpt.graph.values[id];
      const weebill_tensor plain = describe(value.type, value.shape);
      tensors_[id] = {plain.type,
                      plain.rank,
                      {},
                      plain.quantization,
                      at<float>(value.type.scales),
                      value.type.axis,
                      value.is_constant(),
                      tensors_[id].is_needed,
                      value.data};
      std::ranges::copy(plain.shape, tensors_[id].shape);
    }
  }

  std::vector<weebill_backend_tensor> tensors_;
  std::deque<NodeParts> parts_;
  std::shared_ptr<const Plugin> plugin_;
  std::vector<ValueId> outer_ids_;
  void* executable_ = nullptr;
  bool is_compiled_ = false;
  /// Whether the present sizes make a node that the interface doesn't describe, such as a product of depth 0.
  bool stays_on_host_ = false;
  std::vector<Owned<graph::Step>> host_steps_;
};

namespace {

struct StandIn {
  Partition* partition;
};

Partition& inside(NodeRef node) { return *node.attributes<StandIn>().partition; }

class PartitionStep final : public graph::Step {
  Status reshape(graph::ShapedNode node) override { return inside(node).reshape(); }
  Status setup(graph::ShapedNode node) override { return inside(node).setup(node); }
  Status run(graph::ShapedNode node, const Threads& threads) override { return inside(node).run(node, threads); }
};

Status infer_partition(graph::RankedNode node) { return inside(node).infer(node); }

constinit const graph::Primitive<"plug-in", StandIn> kPartition({
    .outputs = graph::Op::kAnyOutputs,
    .traits = graph::kIsVariadic,
    .check = [](NodeRef) { return kSuccess; },
    .infer = infer_partition,
    .lower = graph::lower_to<PartitionStep>,
});

/// Adds the node that stands for `range`. `last_readers` has, for each value, the last node that needs it.
void add_stand_in(graph::Graph& graph, Range range, const std::vector<size_t>& last_readers, Partition& run) {
  std::vector<ValueId> inputs;
  std::vector<ValueId> outputs;
  std::vector<bool> is_known(run.excerpt.graph.values.size());
  for (size_t index = range.begin; index < range.end; ++index) {
    graph[index].for_each_input([&](size_t, ValueId id) {
      if (is_known[run.excerpt.ids[id]]) return;
      is_known[run.inputs.emplace_back(run.excerpt.ids[id])] = true;
      inputs.push_back(id);
    });
    for (const ValueId id : graph[index].outputs()) {
      is_known[run.excerpt.ids[id]] = true;
      if (last_readers[id] < range.end && index + 1 != range.end) continue;
      run.outputs.push_back(run.excerpt.ids[id]);
      outputs.push_back(id);
    }
  }
  require(graph.add_node(kPartition, {&run}, inputs, outputs));
  graph.nodes.back().number = graph[range.begin]->number;
}

}  // namespace

Partitions partition(graph::Graph& graph, const Plugins& plugins, const PartitionRules& rules) {
  const size_t count = graph.nodes.size();
  Plugins takers = find_takers(graph, plugins, rules.has_fallback, [&](size_t index, const auto& plugin) {
    return Partition(graph, {index, index + 1}, plugin).is_supported();
  });
  gather_regions(graph, takers);
  std::vector<size_t> last_readers(graph.values.size());
  for (size_t index = 0; index < count; ++index) {
    graph[index].for_each_input([&](size_t, ValueId id) { last_readers[id] = index; });
  }
  for (ValueId id = 0; id < last_readers.size(); ++id)
    last_readers[id] = graph.values[id].is_kept() ? count : last_readers[id];

  Partitions partitions;
  Array<graph::Node> nodes;
  for (Range range{0, 1}; range.begin < count; range = {range.end, range.end + 1}) {
    const std::shared_ptr<const Plugin>& plugin = takers[range.begin];
    if (plugin != nullptr) {
      while (range.end < count && range.size() < rules.longest && takers[range.end] == plugin) ++range.end;
      Partition& region = *partitions.emplace_back(std::make_shared<Partition>(graph, range, plugin));
      add_stand_in(graph, range, last_readers, region);
      region.compile(rules.profiles);
    }
    require(nodes.push(plugin != nullptr ? graph.nodes.back() : graph.nodes[range.begin]));
  }
  graph.nodes = std::move(nodes);
  return partitions;
}

bool is_partition(NodeRef node) { return node.is(kPartition); }
std::vector<ReportedNode> report_partition(NodeRef node) { return inside(node).report(); }
const char* plugin_name(NodeRef node) { return inside(node).name(); }

NodeRef enter_partition(NodeRef node) {
  inside(node).take_inputs(node);
  return inside(node).excerpt.graph[0];
}

}  // namespace weebill::backends
