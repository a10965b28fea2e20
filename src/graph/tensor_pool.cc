#include "graph/tensor_pool.h"

#include <bit>
#include <climits>

namespace weebill::graph {
namespace {

size_t size_class(size_t bytes) { return std::bit_width(std::max(bytes, kCacheLineBytes) - 1); }

}  // namespace

Status TensorPool::plan(Graph& graph) {
  *this = {};
  if (std::ranges::count(graph.values, Timing::kDataDependent, &Value::timing) == 0) return kSuccess;
  WEEBILL_TRY(first_free_.assign(sizeof(size_t) * CHAR_BIT, kNone));
  WEEBILL_TRY(loans_.resize(graph.values.size()));
  for (uint32_t index = 0; index < graph.nodes.size(); ++index) {
    const NodeRef node = graph[index];
    for (const ValueId id : node.has(kReadsOnlyShapes) ? node.outputs() : node.operands()) {
      if (id != kNoValue) loans_[id].last_use = index;
    }
  }
  return kSuccess;
}

void TensorPool::start_run() {
  for (Loan& loan : loans_) release(loan);
}

Status TensorPool::place_outputs(Graph& graph, size_t index, bool& is_view) {
  const NodeRef node = graph[index];
  const auto is_spare = [&](ValueId id) {
    const Value& input = graph.values[id];
    return lends_to(id) && loans_[id].last_use == index && blocks_[loans_[id].block].users == 1 &&
           input.type.bits() == node.output().type.bits() && input.shape.elements() == node.output().shape.elements();
  };
  // The arena's values may not last as long as their views.
  is_view = node.has(kIsView) && !node.output().is_kept() && node.input().timing != Timing::kRun;
  ValueId source = is_view ? node.inputs()[0] : kNoValue;
  if (node.has(kWorksInPlace)) node.for_each_input([&](size_t, ValueId id) { source = is_spare(id) ? id : source; });
  for (const ValueId id : node.outputs()) {
    Value& output = graph.values[id];
    if (output.is_kept()) {
      WEEBILL_TRY(output.allocate());
    } else if (source != kNoValue) {
      share(output, loans_[id], graph.values[source], loans_[source].block);
    } else {
      WEEBILL_TRY(lend(output, loans_[id]));
    }
  }
  return kSuccess;
}

void TensorPool::take_back(Graph& graph, size_t index) {
  for (const ValueId id : graph[index].operands()) {
    if (id != kNoValue && loans_[id].last_use == index) release(loans_[id]);
  }
}

Status TensorPool::lend(Value& value, Loan& loan) {
  const size_t bytes = value.bytes().value();
  if (size_class(bytes) >= first_free_.size()) return invalid("the size of a tensor overflows");
  uint32_t& first = first_free_[size_class(bytes)];
  if (first == kNone) {
    Block block;
    WEEBILL_TRY(block.buffer.reserve(size_t{1} << size_class(bytes), "a tensor"));
    WEEBILL_TRY(blocks_.push(std::move(block)));
    first = blocks_.size() - 1;
  }
  Block& block = blocks_[first];
  loan.block = std::exchange(first, block.next_free);
  block.users = 1;
  lent_bytes_ += block.bytes = bytes;
  value.data = block.buffer.data();
  return kSuccess;
}

void TensorPool::share(Value& value, Loan& loan, const Value& source, uint32_t block) {
  value.data = source.data;
  loan.block = block;
  if (block != kNone) ++blocks_[block].users;
}

void TensorPool::release(Loan& loan) {
  const uint32_t index = std::exchange(loan.block, kNone);
  if (index == kNone || --blocks_[index].users != 0) return;
  lent_bytes_ -= blocks_[index].bytes;
  blocks_[index].next_free = std::exchange(first_free_[size_class(blocks_[index].bytes)], index);
}

}  // namespace weebill::graph
