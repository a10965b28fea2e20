// Attention and RotaryEmbedding.
#include "graph/primitives/attention.h"

#include "formats/onnx/operators/operators.h"
#include "graph/primitives/assertions.h"
#include "graph/primitives/gather.h"
#include "graph/primitives/rope.h"

namespace weebill::formats::onnx {
namespace {

/// From [batch, tokens, heads × channels] to [batch, tokens, heads, channels].
Tensor split_heads(Tensor x, int64_t heads) {
  if (heads < 1) refuse("an input has three dimensions, and ", heads, " heads");
  x = ensure_rank(x, 3);
  const Tensor count = x.builder().list({heads});
  return ensure_size(reshape(x, concatenate({size_of(x, 0), size_of(x, 1), count, size_of(x, 2) / count})), 2, count);
}

/// Between [batch, tokens, heads, channels] and [batch, heads, tokens, channels].
Tensor swap_heads(Tensor x) { return transpose(x, {0, 2, 1, 3}); }

/// Without a rank, it is known by its count of heads, which only that form needs.
bool has_merged_heads(Tensor x, int64_t heads) { return x.shape().has_rank() ? x.rank() == 3 : heads != 0; }

Results rotate(Call& c) {
  const int64_t heads = c.integer("num_heads", 0);
  const bool is_merged = has_merged_heads(c[0], heads);
  const Tensor x = is_merged ? split_heads(c[0], heads) : swap_heads(c[0]);
  const int64_t turned = c.integer("rotary_embedding_dim", 0);
  if (turned < 0) refuse("its rotary_embedding_dim is ", turned);
  const Tensor width = turned == 0 ? size_of(x, 3) : c.builder.list({turned});
  const Tensor table_sizes = concatenate({size_of(x, 0), size_of(x, 1), width / 2});
  const auto table = [&](Tensor cache) {
    const Tensor rows = c[3] ? apply(graph::kGather, {0, 0}, {cache, c[3]}) : cache;
    return ensure_shape(expand(ensure_size(rows, -1, width / 2), table_sizes), table_sizes);
  };
  // The op has one row of weights for each token, so the whole batch becomes one sequence.
  const Tensor weights = flatten(concatenate({table(c[1]), table(c[2])}, -1), {2});
  Tensor part = turned == 0 ? x : slice(x, 3, 0, turned);
  const bool is_interleaved = c.flag("interleaved");
  if (is_interleaved) part = concatenate({slice(part, 3, 0, INT64_MAX, 2), slice(part, 3, 1, INT64_MAX, 2)}, 3);
  Tensor y = reshape(apply(graph::kRope, {}, {flatten(part, {0, 2, 3}), weights}), shape_of(part));
  if (is_interleaved) {
    const Tensors halves = split(expand_dims(y, {4}), 3, 2);
    y = flatten(concatenate(halves, 4), {1, 2, 3});
  }
  if (turned != 0) y = concatenate({y, slice(x, 3, turned)}, 3);
  return is_merged ? flatten(y, {1, 2}) : swap_heads(y);
}

/// What is added to the logits, or none. There are `earlier` keys before those of the queries' own tokens.
Tensor mask_of(Call& c, Tensor queries, Tensor keys, Tensor earlier) {
  const auto as_numbers = [&](Tensor allowed) {
    return where(allowed, c.builder.scalar(0, Element::kFloat), -INFINITY);
  };
  Tensor mask = c[3] && c[3].element() == Element::kBool ? as_numbers(c[3]) : c[3];
  // Since opset 24, the keys past a short mask are left out. Before it, a mask of one column broadcasts.
  if (mask && c.opset >= 24) {
    const Tensor amounts = concatenate({c.builder.list({0}), maximum(keys - size_of(mask, -1), 0)});
    if (amounts.integers() != Integers{0, 0})
      mask = pad(mask, amounts, Operand(-INFINITY).beside(mask), graph::Border::kConstant, c.builder.list({-1}));
  }
  if (!c.flag("is_causal")) return mask;
  const Tensor causal =
      as_numbers(binary(Elementwise::kLessOrEqual, count_to(keys), expand_dims(count_to(queries), {1}) + earlier));
  return mask ? mask + causal : causal;
}

Results attend(Call& c) {
  if (c[6]) unsupported("nonpad_kv_seqlen is not supported");
  if (c.integer("left_window_size", -1) != -1 || c.integer("right_window_size", -1) != -1)
    unsupported("a sliding window is not supported");
  if (const int64_t precision = c.integer("softmax_precision", 0);
      precision != 0 && precision != facts(Element::kFloat).onnx_code)
    unsupported("a softmax_precision other than FLOAT is not supported");
  if (c.wants(3)) unsupported("qk_matmul_output is not supported");
  c.ignore({"qk_matmul_output_mode"});
  const int64_t query_heads = c.integer("q_num_heads", 0);
  const int64_t key_heads = c.integer("kv_num_heads", 0);
  const bool is_merged = has_merged_heads(c[0], query_heads);
  const auto by_heads = [&](Tensor x, int64_t heads) {
    return is_merged ? swap_heads(split_heads(x, heads)) : ensure_rank(x, 4);
  };
  const Tensor query = by_heads(c[0], query_heads);
  Tensor key = ensure_size(by_heads(c[1], key_heads), 0, size_of(query, 0));
  Tensor value = by_heads(c[2], key_heads);
  if (c[4] || c[5]) {
    key = concatenate({c[4], key}, 2);
    value = concatenate({c[5], value}, 2);
  }
  value = ensure_shape(value, concatenate({size_of(key, 0), size_of(key, 1), size_of(key, 2), c.builder.list({-1})}));
  const Tensor tokens = size_of(query, 2);
  Tensor mask = mask_of(c, tokens, size_of(key, 2), c[4] ? size_of(c[4], 2) : c.builder.list({0}));
  const Tensor logit_sizes = concatenate({size_of(query, 0), size_of(query, 1), tokens, size_of(key, 2)});
  if (mask) mask = apply(graph::kEnsureShape, {{}, 1}, {mask, logit_sizes});
  // A row with no key to attend to gives zeros, where a softmax would give NaN.
  const Tensor is_blind = c[3] ? equal(reduce(Reduction::kMaximum, mask, {-1}), -INFINITY) : Tensor();

  // The heads that share a key lie side by side, and are given an axis for it to broadcast along.
  const Tensor groups = size_of(key, 1);
  const bool is_grouped =
      !groups.is_constant() || (groups.number() != 1 && groups.number() != size_of(query, 1).number());
  const auto grouped = [&](Tensor x) {
    if (!is_grouped || !x) return x;
    const Tensor sizes = reshape(slice(at_full_rank(shape_of(x)), 0, -4), Integers{4});
    const Tensor heads = slice(sizes, 0, 1, 2);
    const Tensor count = minimum(groups, heads);
    return reshape(x, concatenate({slice(sizes, 0, 0, 1), count, heads / count, slice(sizes, 0, 2)}));
  };
  const Tensor channels = size_of(query, 3);
  const Tensor scales = c.find("scale") != nullptr
                            ? Tensor()
                            : expand(1 / unary(xnn_unary_square_root, cast(channels, Element::kFloat)), channels);
  const graph::AttentionAttributes attributes{c.real("scale", 1), std::max(c.real("softcap", 0), 0.0F),
                                              graph::AttentionAttributes::Keys::kRows};
  const Tensor whole_groups = ensure_size(query, 1, size_of(query, 1) / groups * groups);
  Tensor y = apply(graph::kAttention, attributes,
                   {grouped(whole_groups), grouped(key), grouped(value), grouped(mask), scales});
  if (is_grouped) y = flatten(y, {1, 3, 4});
  if (is_blind) y = where(is_blind, 0, y);
  return Tensors{is_merged ? flatten(swap_heads(y), {1, 2}) : y, key, value};
}

constexpr Translation kTranslations[] = {
    {"Attention", attend, since(23)},
    {"RotaryEmbedding", rotate, since(23)},
};

}  // namespace

Translations attention_translations() { return kTranslations; }

}  // namespace weebill::formats::onnx
