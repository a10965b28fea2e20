#include "builder/attention.h"

#include "graph/primitives/assertions.h"
#include "graph/primitives/gather.h"
#include "graph/primitives/rope.h"

namespace weebill::builder {
namespace {

Tensor usual_scale(Tensor query) { return 1 / unary(xnn_unary_square_root, cast(size_of(query, 3), query.element())); }

Tensor for_each_of_batch(Tensor numbers) { return reshape(cast(numbers, Element::kInt64), {-1, 1, 1, 1}); }

Tensor for_each_head(Tensor shared, Tensor query) {
  return gather(shared, count_to(size_of(query, 1)) / (size_of(query, 1) / size_of(shared, 1)), 1);
}

}  // namespace

Tensor split_heads(Tensor x, int64_t heads) {
  x = ensure_rank(x, 3);
  const size_t width = x.shape().size(2);
  if (heads < 1 || graph::leaves_remainder(width, graph::to_size(heads)))
    refuse("an input has the shape ", x.shape().text().c_str(), ", which can't be cut into ", heads, " heads");
  if (width != kUnknown && width != 0) return reshape(x, {0, 0, heads, x.size(2) / heads});
  const Tensor count = x.builder().list({heads});
  return ensure_size(reshape(x, concatenate({size_of(x, 0), size_of(x, 1), count, size_of(x, 2) / count})), 2, count);
}

Tensor rotate(Tensor x, Tensor cosines, Tensor sines, bool is_interleaved) {
  const Tensor width = size_of(cosines, 2) * 2;
  const bool is_whole = width.is_constant() && width.integers() == size_of(x, 3).integers();
  const auto channels = [&](Tensor begin, Tensor end) { return slice(x, begin, end, x.builder().list({3})); };
  Tensor y = is_whole ? x : ensure_size(channels(x.builder().list({0}), width), 3, width);
  if (is_interleaved) y = concatenate({slice(y, 3, 0, INT64_MAX, 2), slice(y, 3, 1, INT64_MAX, 2)}, 3);
  const auto for_heads = [&](Tensor table) {
    return apply(graph::kEnsureShape, {{}, 1},
                 {expand_dims(table, {2}),
                  concatenate({size_of(x, 0), size_of(x, 1), x.builder().list({1}), size_of(cosines, 2)})});
  };
  y = apply(graph::kRope, {}, {y, for_heads(cosines), for_heads(sines)});
  if (is_interleaved) y = flatten(concatenate(split(expand_dims(y, {4}), 3, 2), 4), {1, 2, 3});
  return is_whole ? y : ensure_size(concatenate({y, channels(width, size_of(x, 3))}, 3), 3, size_of(x, 3));
}

Tensor mask_where(Tensor is_allowed, float fill) {
  return where(is_allowed, is_allowed.builder().scalar(0, Element::kFloat), fill);
}

Tensor widen_mask(Tensor mask, Tensor keys) {
  Builder& builder = mask.builder();
  const Tensor amounts = concatenate({builder.list({0}), maximum(keys - size_of(mask, -1), 0)});
  if (amounts.integers() == Integers{0, 0}) return mask;
  return pad(mask, amounts, Operand(-INFINITY).beside(mask), graph::Border::kConstant, builder.list({-1}));
}

Tensor keys_before(Tensor ends, Tensor keys) { return less(count_to(keys), for_each_of_batch(ends)); }

Tensor Attention::output() const {
  if (query.element() == Element::kDouble) return matrix_multiply(logits(Stage::kWeights), for_each_head(value, query));
  graph::AttentionAttributes own = attributes;
  own.keys = graph::AttentionAttributes::Keys::kRows;
  own.groups_heads = true;
  const std::optional<double> factor = scale ? *scale : usual_scale(query).number();
  own.scale = static_cast<float>(factor.value_or(1));
  // The op would let the query broadcast to a larger mask.
  const Tensor sizes = concatenate({size_of(query, 0), size_of(query, 1), size_of(query, 2), size_of(key, 2)});
  return apply(graph::kAttention, own,
               {query, key, value, mask ? apply(graph::kEnsureShape, {{}, 1}, {mask, sizes}) : mask,
                factor ? Tensor() : expand(usual_scale(query), size_of(query, 3)), positions, sinks});
}

Tensor Attention::logits(Stage stage) const {
  Tensor y = matrix_multiply(query, transpose_matrices(for_each_head(key, query)));
  y = scale ? y * *scale : y * usual_scale(query);
  if (stage >= Stage::kCapped && attributes.cap != 0) y = unary(xnn_unary_tanh, y / attributes.cap) * attributes.cap;
  if (stage < Stage::kMasked) return y;
  y = add_masks(y, mask);
  if (attributes.keys_behind != 0 || attributes.keys_ahead != 0) {
    const Tensor ahead =
        count_to(size_of(key, 2)) - (expand_dims(count_to(size_of(query, 2)), {1}) + for_each_of_batch(positions));
    if (attributes.keys_ahead != 0) y = add_masks(y, mask_where(less(ahead, attributes.keys_ahead)));
    if (attributes.keys_behind != 0) y = add_masks(y, mask_where(less(0 - ahead, attributes.keys_behind)));
  }
  return stage == Stage::kMasked ? y : where(equal(reduce(Reduction::kMaximum, y, {-1}), -INFINITY), 0, softmax(y, -1));
}

}  // namespace weebill::builder
