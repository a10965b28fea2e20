#include "graph/primitives/concatenate.h"

#include "graph/primitives/support/axes.h"
#include "graph/primitives/support/checks.h"
#include "graph/step.h"
#include "operators/move/move.h"

namespace weebill::graph {
namespace {

Status check(NodeRef node) { return require_movable(node, node->input_count); }

Status find_axis(RankedNode node, size_t& axis) {
  return resolve_axis(node.attributes<AxisAttributes>().axis, node.input().shape.rank, axis);
}

Status infer_concatenate(RankedNode node) {
  size_t axis = 0;
  WEEBILL_TRY(find_axis(node, axis));
  Shape shape = node.input().shape;
  shape[axis] = kUnknown;
  size_t length = 0;
  for (size_t index = 0; index < node->input_count; ++index) {
    WEEBILL_TRY(require_shape("an input", node.input(index).shape, shape));
    length = add_sizes(length, node.input(index).shape[axis]);
  }
  shape[axis] = length;
  node.output().shape = shape;
  return kSuccess;
}

Status infer_split(RankedNode node) {
  size_t axis = 0;
  WEEBILL_TRY(find_axis(node, axis));
  Shape shape = node.input().shape;
  if (leaves_remainder(shape[axis], node->output_count)) {
    return invalid("the input is %s, and axis %zu has no %u even parts", shape.text().c_str(), axis,
                   node->output_count);
  }
  shape[axis] = divide_size(shape[axis], node->output_count);
  for (size_t index = 0; index < node->output_count; ++index) node.output(index).shape = shape;
  return kSuccess;
}

bool permute(NodeRef node, TransposeAttributes& order) {
  size_t axis = 0;
  if (resolve_axis(node.attributes<AxisAttributes>().axis, order.rank, axis) != kSuccess) return false;
  node.attributes<AxisAttributes>().axis = static_cast<int64_t>(order.order[axis]);
  return true;
}

/// Copies each part into the whole, or out of it, unless the memory plan has put it there.
template <bool kJoins>
class PartsStep final : public Step {
  static RankedValue whole(ShapedNode node) { return kJoins ? node.output() : node.input(); }
  static RankedValue part(ShapedNode node, size_t index) { return kJoins ? node.input(index) : node.output(index); }
  size_t row_bytes(RankedValue value) const {
    return value.shape.product(axis_, value.shape.rank) * value.type.bytes();
  }

  Status create(NodeRef node, const Settings& /*settings*/) override {
    WEEBILL_TRY(copies_.resize(kJoins ? node->input_count : node->output_count));
    WEEBILL_TRY(is_needed_.resize(copies_.size()));
    for (Owned<Copy>& copy : copies_) {
      copy = make_owned<Copy>("a node's operator");
      WEEBILL_TRY(copy == nullptr ? xnn_status_out_of_memory : copy->create(1));
    }
    return kSuccess;
  }

  Status reshape(ShapedNode node) override {
    WEEBILL_TRY(find_axis(node, axis_));
    const size_t rows = whole(node).shape.product(0, axis_);
    const size_t stride = row_bytes(whole(node));
    for (size_t index = 0; index < copies_.size(); ++index) {
      const size_t bytes = row_bytes(part(node, index));
      WEEBILL_TRY(copies_[index]->reshape(rows, bytes, kJoins ? bytes : stride, kJoins ? stride : bytes));
    }
    return kSuccess;
  }

  Status setup(ShapedNode node) override {
    std::byte* place = at(whole(node).data);
    for (size_t index = 0; index < copies_.size(); place += row_bytes(part(node, index++))) {
      void* data = part(node, index).data;
      is_needed_[index] = !copies_[index]->is_empty() && data != place;
      if (!is_needed_[index]) continue;
      WEEBILL_TRY(kJoins ? copies_[index]->setup(data, place) : copies_[index]->setup(place, data));
    }
    return kSuccess;
  }

  Status run(ShapedNode /*node*/, const Threads& threads) override {
    for (size_t index = 0; index < copies_.size(); ++index) {
      if (is_needed_[index]) copies_[index]->run(threads);
    }
    return kSuccess;
  }

  size_t axis_ = 0;
  Array<Owned<Copy>> copies_;
  Array<bool> is_needed_;
};

}  // namespace

constinit decltype(kConcatenate) kConcatenate({
    .traits = kIsVariadic,
    .check = check,
    .infer = infer_concatenate,
    .lower = lower_to<PartsStep<true>>,
    .quantization = always<Quantization::kJoins>,
    .permute = permute,
});

constinit decltype(kSplit) kSplit({
    .outputs = Op::kAnyOutputs,
    .check = check,
    .infer = infer_split,
    .lower = lower_to<PartsStep<false>>,
    .quantization = always<Quantization::kSelects>,
    .permute = permute,
});

}  // namespace weebill::graph
