#include "model/constants.h"

#include "graph/primitives/dequantize.h"
#include "model/refusal.h"

namespace weebill {
namespace {

using graph::Graph;
using graph::NodeRef;
using graph::Value;
using graph::ValueId;

/// A table may be tied to a product's weights.
bool is_weights(NodeRef node, size_t input) { return node->op->packs(input) || node.is(graph::kDequantize); }

/// Counts the uses of each constant, and frees it when none is left.
class Constants {
 public:
  explicit Constants(Model& model, const HeldValues& held = {}) : model_(model) {
    list(model.graph, held);
    join_spans();
    for (auto& [graph, uses] : graphs_) {
      for (ValueId id = 0; id < uses.size(); ++id) {
        const Value& value = graph->values[id];
        for (const void* numbers : {value.type.scales, value.type.zero_points}) {
          if (Span* span = span_at(numbers)) ++span->users;
        }
        if (Span* span = span_of(value); span != nullptr && uses[id] != 0) ++span->users;
      }
    }
  }

  void free_unread() {
    for (auto& [graph, uses] : graphs_) {
      for (ValueId id = 0; id < uses.size(); ++id) {
        if (uses[id] == 0) graph->values[id].storage = {};
      }
    }
    for (const Span& span : spans_) {
      if (span.users == 0) model_.discard({span.begin, span.end});
    }
  }

  void pack() {
    for (auto& [graph, uses] : graphs_) {
      for (size_t index = 0; index < graph->nodes.size(); ++index) {
        const NodeRef node = (*graph)[index];
        if (!pack_in_cache(node)) continue;
        // A runtime still reads a bias.
        for (size_t input = 0; input < node->input_count; ++input) {
          if (is_weights(node, input) && !node->op->can_lack(input) && --uses[node.inputs()[input]] == 0)
            free(node.input(input));
        }
      }
    }
    if (untrimmed_bytes_ >= kTrimBytes / 8) os::trim_heap();
  }

 private:
  /// The C library keeps what is freed, and can't use it for the larger blocks that packed weights lie in.
  static constexpr size_t kTrimBytes = size_t{16} << 20;

  /// A part of a file, which constants and scales may share.
  struct Span {
    const char* begin;
    const char* end;
    size_t users = 0;
  };

  void list(Graph& graph, const HeldValues& held) {
    std::vector<size_t> uses(graph.values.size());
    for (size_t index = 0; index < graph.nodes.size(); ++index)
      graph[index].for_each_input([&](size_t, ValueId id) { ++uses[id]; });
    for (ValueId id = 0; id < uses.size(); ++id) {
      const Value& value = graph.values[id];
      uses[id] += value.is_kept() || held.contains(&value) ? 1 : 0;
      if (value.is_constant() &&
          std::ranges::any_of(model_.files, [&](const File& file) { return file.holds(value.data); }))
        spans_.push_back({at<char>(value.data), at<char>(value.data, value.bytes().value())});
    }
    graphs_.emplace_back(&graph, std::move(uses));
    for (const Shared<Graph>& nested : graph.nested) list(*nested, held);
  }

  void join_spans() {
    std::ranges::sort(spans_, {}, &Span::begin);
    std::vector<Span> joined;
    for (const Span& span : spans_) {
      if (joined.empty() || joined.back().end <= span.begin) joined.push_back(span);
      joined.back().end = std::max(joined.back().end, span.end);
    }
    spans_ = std::move(joined);
  }

  Span* span_at(const void* address) {
    const auto span = std::ranges::upper_bound(spans_, static_cast<const char*>(address), {}, &Span::end);
    return span != spans_.end() && std::less_equal()(span->begin, address) ? &*span : nullptr;
  }

  Span* span_of(const Value& value) { return value.is_constant() ? span_at(value.data) : nullptr; }

  /// False for a step that keeps its weights to itself, since each session makes its own.
  bool pack_in_cache(NodeRef node) {
    bool has_weights = false;
    node.for_each_input([&](size_t input, ValueId) { has_weights |= is_weights(node, input); });
    if (!has_weights || !packs_constants(node)) return false;
    const size_t look_ups = model_.packed_weights.look_ups();
    Owned<graph::Step> step;
    const Status status = node.named(create_step(node, model_.settings(), step));
    // A session meets any other failure again, if it needs the node.
    if (status == xnn_status_out_of_memory) require(status);
    return status == kSuccess && model_.packed_weights.look_ups() != look_ups;
  }

  void free(Value& value) {
    if (Span* span = span_of(value); span != nullptr && --span->users == 0) model_.discard({span->begin, span->end});
    if (!value.storage) return;
    untrimmed_bytes_ += value.storage->capacity();
    value.storage = {};
    if (untrimmed_bytes_ < kTrimBytes) return;
    os::trim_heap();
    untrimmed_bytes_ = 0;
  }

  Model& model_;
  /// Each with the uses of its values.
  std::vector<std::pair<Graph*, std::vector<size_t>>> graphs_;
  /// In order, and apart.
  std::vector<Span> spans_;
  size_t untrimmed_bytes_ = 0;
};

}  // namespace

void free_unread_constants(Model& model, const HeldValues& held) { Constants(model, held).free_unread(); }

void keep_only_packed_weights(Model& model) {
  model.is_run_only = true;
  if (model.shares_weights) return;
  // A cache's file has packed them, and its copy of the model takes no memory until it is read.
  if (!model.cache_file.holds(model.files[0].bytes().data())) Constants(model).pack();
  model.packed_weights.seal();
}

}  // namespace weebill
