#include "api/models/carried_state.h"

#include <cstring>

namespace weebill {
namespace {

using graph::kUnknown;
using graph::Shape;
using graph::Value;

bool is_written_by_run(const Value& output) { return output.timing != graph::Timing::kDataDependent; }
size_t stored_token_axis(const StatePair& pair) {
  return pair.values.has_tokens_outermost ? 0 : pair.token_axis.value_or(0);
}

/// It keeps the first `kept` bytes. A cache is likely to grow, and so is what has had to once.
Status make_room(Buffer& buffer, size_t bytes, size_t kept, bool is_cache = false) {
  if (buffer.data() != nullptr && bytes <= buffer.capacity()) return kSuccess;
  Buffer grown;
  WEEBILL_TRY(grown.reserve(CheckedSize(bytes) + (is_cache || buffer.capacity() != 0 ? bytes : 0), "the state"));
  std::copy_n(buffer.data(), kept, grown.data());
  const os::NoForks no_forks;
  std::swap(buffer, grown);
  return kSuccess;
}

}  // namespace

void CarriedState::start(const Model& model) {
  if (model.state_pairs.empty()) return;
  model_ = &model;
  tensors_.resize(model.state_pairs.size());
}

size_t CarriedState::bytes_of(size_t index) const {
  const std::optional<Shape>& shape = tensors_[index].shape;
  return shape ? shape->elements() * model_->graph.values[model_->state_pairs[index].values.input].type.bytes() : 0;
}

/// A cache has no tokens. Another free size is that of an input's axis of the same name, or else what the output is
/// known to have, or else the batch.
Shape CarriedState::first_shape(const StatePair& pair, const graph::Runtime& runtime) const {
  const auto size_named = [&](size_t axis) {
    for (const Port& input : model_->inputs) {
      const auto found = axis < pair.input.symbols.size() && !pair.input.symbols[axis].empty()
                             ? std::ranges::find(input.symbols, pair.input.symbols[axis])
                             : input.symbols.end();
      if (found != input.symbols.end()) return runtime.value(input.id).shape.size(found - input.symbols.begin());
    }
    return kUnknown;
  };
  const graph::PartialShape& output = model_->source->graph.values[pair.output.id].shape;
  const int64_t batch_axis = pair.token_axis == 0 ? 1 : 0;
  const size_t batch = model_->inputs.empty() ? kUnknown : runtime.value(model_->inputs[0].id).shape.size(batch_axis);
  Shape shape = pair.input.shape.settled();
  // An encoder's keys don't grow, and yet start with none.
  const bool is_past = !pair.token_axis && pair.input.name.starts_with("past");
  for (size_t axis = 0; axis < shape.rank; ++axis) {
    const bool has_tokens = axis == pair.token_axis || (is_past && shape.rank >= 4 && axis + 2 == shape.rank);
    for (const size_t size :
         {has_tokens ? 0 : size_named(axis), output.size(static_cast<int64_t>(axis)), batch, size_t{1}})
      shape[axis] = shape[axis] == kUnknown ? size : shape[axis];
  }
  return pair.values.has_tokens_outermost ? Shape{shape[2], shape[0], shape[1], shape[3]} : shape;
}

Status CarriedState::give_shapes(graph::Runtime& runtime) {
  for (size_t index = 0; index < tensors_.size(); ++index) {
    const StatePair& pair = model_->state_pairs[index];
    const std::optional<Shape>& shape = tensors_[index].shape;
    WEEBILL_TRY(runtime.set_shape(pair.values.input, shape ? *shape : first_shape(pair, runtime)));
  }
  return kSuccess;
}

Status CarriedState::bind(graph::Runtime& runtime) {
  CheckedSize total = 0;
  for (size_t index = 0; index < tensors_.size(); ++index) {
    const graph::Feedback& values = model_->state_pairs[index].values;
    auto& [shape, current, next] = tensors_[index];
    const Value& input = runtime.value(values.input);
    const Value& output = runtime.value(values.output);
    const bool is_in_place = values.is_in_place && is_written_by_run(output);
    const size_t written = is_written_by_run(output) ? output.bytes().value() : 0;
    const size_t needed = is_in_place ? written : input.bytes().value();
    WEEBILL_TRY(model_->graph.require_within_limit(total = total + needed + (is_in_place ? 0 : written)));
    WEEBILL_TRY(make_room(current, needed, bytes_of(index), values.has_tokens_outermost));
    if (!is_in_place) WEEBILL_TRY(make_room(next, written, 0));
    if (!shape) std::memset(current.data(), input.type.bits() == 8 ? input.type.zero_point : 0, input.bytes().value());
    runtime.bind(values.input, current.data());
    runtime.bind(values.output, is_in_place ? current.data() : next.data());
  }
  return kSuccess;
}

Status CarriedState::commit(const graph::Runtime& runtime) {
  if (tensors_.empty()) return kSuccess;
  for (size_t index = 0; index < tensors_.size(); ++index) {
    const StatePair& pair = model_->state_pairs[index];
    const Value& output = runtime.value(pair.values.output);
    if (output.shape.elements() == 0) continue;
    if (graph::shapes_differ(output.shape, runtime.value(pair.values.input).allowed_shape())) {
      return invalid(R"(the output "%s" has the shape %s, and can't be fed to "%s", which must have %s)",
                     pair.output.name.c_str(), output.shape.text().c_str(), pair.input.name.c_str(),
                     pair.input.shape.text().c_str());
    }
    if (is_written_by_run(output)) continue;
    WEEBILL_TRY(make_room(tensors_[index].next, output.bytes().value(), 0));
    std::copy_n(at(output.data), output.bytes().value(), tensors_[index].next.data());
  }
  const os::NoForks no_forks;
  for (size_t index = 0; index < tensors_.size(); ++index) {
    const graph::Feedback& values = model_->state_pairs[index].values;
    const Value& output = runtime.value(values.output);
    // A merged decoder gives an empty tensor for a cache that it has left alone.
    if (output.shape.elements() == 0) continue;
    auto& [shape, current, next] = tensors_[index];
    shape = output.shape.settled();
    if (!values.is_in_place || !is_written_by_run(output)) std::swap(current, next);
  }
  return kSuccess;
}

void CarriedState::clear() {
  const os::NoForks no_forks;
  for (Tensor& tensor : tensors_) tensor = {};
}

Status CarriedState::copy_from(const CarriedState& other) {
  if (&other == this) return kSuccess;
  for (size_t index = 0; index < tensors_.size(); ++index)
    WEEBILL_TRY(make_room(tensors_[index].current, other.bytes_of(index), bytes_of(index)));
  const os::NoForks no_forks;
  for (size_t index = 0; index < tensors_.size(); ++index) {
    tensors_[index].shape = other.tensors_[index].shape;
    std::copy_n(other.tensors_[index].current.data(), bytes_of(index), tensors_[index].current.data());
  }
  return kSuccess;
}

size_t CarriedState::length() const {
  size_t longest = 0;
  for (size_t index = 0; index < tensors_.size(); ++index) {
    const StatePair& pair = model_->state_pairs[index];
    if (const auto& shape = tensors_[index].shape; shape && pair.token_axis)
      longest = std::max(longest, (*shape)[stored_token_axis(pair)]);
  }
  return longest;
}

Status CarriedState::cut(size_t new_length) {
  if (model_ == nullptr ||
      std::ranges::none_of(model_->state_pairs, [](const StatePair& pair) { return pair.token_axis.has_value(); }))
    return invalid("the session keeps no cache that grows with its tokens");
  if (new_length > length()) return invalid("the cache has %zu tokens, and can't be cut to %zu", length(), new_length);
  const os::NoForks no_forks;
  for (size_t index = 0; index < tensors_.size(); ++index) {
    const StatePair& pair = model_->state_pairs[index];
    const size_t axis = stored_token_axis(pair);
    auto& [shape, current, next] = tensors_[index];
    // The next prompt may be of another batch.
    if (pair.token_axis && new_length == 0) shape.reset();
    if (!shape || !pair.token_axis || (*shape)[axis] <= new_length) continue;
    const size_t lines = shape->product(0, axis);
    const size_t line_bytes = bytes_of(index) / lines;
    const size_t kept = line_bytes / std::exchange((*shape)[axis], new_length) * new_length;
    for (size_t line = 1; line < lines; ++line)
      std::memmove(current.data() + line * kept, current.data() + line * line_bytes, kept);
  }
  return kSuccess;
}

}  // namespace weebill
