// Attention, QAttention, MultiHeadAttention, GroupQueryAttention and RotaryEmbedding.
#include "builder/attention.h"

#include "formats/onnx/microsoft/microsoft.h"
#include "graph/primitives/normalize.h"
#include "graph/primitives/update_cache.h"

namespace weebill::formats::onnx::microsoft {
namespace {

int64_t count_of_heads(Call& c, std::string_view attribute) {
  const int64_t heads = c.integer(attribute, 0);
  if (heads < 1 || heads > INT32_MAX) refuse("its ", attribute, " is ", heads);
  return heads;
}

void refuse_flags(Call& c, std::initializer_list<std::string_view> attributes) {
  for (const std::string_view attribute : attributes) {
    if (c.flag(attribute)) unsupported("its ", attribute, " is not supported");
  }
}

std::optional<float> scale_of(Call& c) { return c.real("scale", 0) == 0 ? std::optional<float>() : c.real("scale", 0); }

/// The rows of a table for each token, or an error that says why there are none.
Tensor rows_at(Tensor table, Tensor positions) {
  const Tensor is_valid = assertion(less(-1, positions), "a position is negative");
  return gather(ensure_rank(table, 2), positions * cast(is_valid, positions.element()));
}

/// From lengths, from ends and then starts, or from 0 and 1 for each key or for each query and key.
Tensor padding_mask(Tensor given, const Attention& a, float fill) {
  if (!given) return {};
  if (given.rank() > 3) unsupported("a mask of ", given.rank(), " dimensions is not supported");
  const Tensor keys = size_of(a.key, 2);
  if (given.rank() > 1) {
    const Tensor whole = ensure_size(given, -1, keys);
    return mask_where(less(0, expand_dims(whole, given.rank() == 2 ? Integers{1, 2} : Integers{1})), fill);
  }
  Builder& builder = given.builder();
  const Tensor batch = size_of(a.query, 0);
  const Tensor numbers = cast(given, Element::kInt64);
  const Tensor ends = ensure_shape(slice(numbers, builder.list({0}), batch), batch);
  const Tensor starts = where(equal(size_of(given, 0), batch * 2), slice(numbers, 0 - batch, size_of(given, 0)), 0);
  return mask_where(less(keys_before(starts, keys), keys_before(ends, keys)), fill);
}

/// What the operators without grouped heads share. It adds the pasts, if there are any, to the key and the value.
Tensor attend(Call& c, Attention& a, Tensor past_key, Tensor past_value, Tensor padding, Tensor bias) {
  if (past_key || past_value) {
    a.key = concatenate({past_key, a.key}, 2);
    a.value = concatenate({past_value, a.value}, 2);
  }
  a.scale = scale_of(c);
  a.mask = add_masks(padding_mask(padding, a, c.real("mask_filter_value", -10000)), bias);
  if (c.flag("unidirectional")) {
    a.attributes.keys_ahead = 1;
    // A single query sees every key.
    a.positions = where(equal(size_of(a.query, 2), 1), size_of(a.key, 2), past_key ? size_of(past_key, 2) : Operand(0));
  }
  return merge_heads(a.output());
}

/// `projected` has the query, the key and the value side by side.
Results attend_to_projection(Call& c, Tensor projected, Tensor padding, Tensor past, Tensor bias) {
  refuse_flags(c, {"do_rotary", "past_present_share_buffer"});
  c.ignore({"rotary_embedding_dim"});
  const int64_t heads = count_of_heads(c, "num_heads");
  const Tensor widths = c.list("qkv_hidden_sizes", SIZE_MAX);
  const Tensors parts = !widths || widths.size(0) == 0
                            ? split(projected, 2, 3)
                            : split(ensure_size(projected, 2, reduce(Reduction::kSum, widths, {0})), 2, 3, widths);
  const auto part = [&](size_t index) { return swap_heads(split_heads(parts[index], heads)); };
  Attention a{part(0), part(1), part(2)};
  past = ensure_size(past, 0, c.builder.list({2}));
  const Tensor y = attend(c, a, past ? pick(past, 0, 0) : past, past ? pick(past, 0, 1) : past, padding, bias);
  return Tensors{y, c.wants(1) ? concatenate({expand_dims(a.key, {0}), expand_dims(a.value, {0})}) : Tensor()};
}

Results attention(Call& c) { return attend_to_projection(c, fully_connect(c[0], c[1], c[2], true), c[3], c[4], c[5]); }

Results quantized_attention(Call& c) {
  const Tensor projected =
      c.node.fusion == NodeMessage::Fusion::kDynamicProduct
          ? multiply_dynamically(c, c[0], c[1], c[4], c[7], c[2])
          : cast(multiply_integers(c[0], c[1], c[6], c[7]), Element::kFloat) * (c[3] * c[4]) + c[2];
  return attend_to_projection(c, projected, c[5], c[8], {});
}

Results multi_head_attention(Call& c) {
  if (c[8] || c[9]) unsupported("past_sequence_length and cache_indirection are not supported");
  const int64_t heads = count_of_heads(c, "num_heads");
  Tensors parts = {c[0], c[1], c[2]};
  // Several may be packed, as [batch, tokens, heads, 2 or 3, channels].
  if (const size_t first = c[1] ? 1 : 0; !c[2]) {
    const Tensors packed = split(
        ensure_size(ensure_rank(c[first], 5), 3, c.builder.list({3 - static_cast<int64_t>(first)})), 3, 3 - first);
    std::ranges::transform(packed, &parts[first], [](Tensor x) { return flatten(x, {1, 2}); });
  }
  const auto part = [&](size_t index) {
    // The keys and values of cross-attention may have been through all this before.
    if (index != 0 && parts[index].shape().has_rank(4)) return parts[index];
    Tensor x = parts[index];
    if (c[3]) {
      const Tensor begin = size_of(parts[0], 2) * static_cast<double>(index);
      x = x + ensure_shape(slice(c[3], begin, begin + size_of(x, 2)), size_of(x, 2));
    }
    return swap_heads(split_heads(x, heads));
  };
  Attention a{part(0), part(1), part(2)};
  const Tensor y = attend(c, a, c[6], c[7], c[4], c[5]);
  return Tensors{y, a.key, a.value, c.wants(3) ? a.logits(Attention::Stage::kMasked) : Tensor()};
}

/// [batch, tokens, heads, channels] of the query, the key and the value.
Tensors grouped_operands(Call& c) {
  const int64_t heads = count_of_heads(c, "num_heads");
  const int64_t key_heads = count_of_heads(c, "kv_num_heads");
  if (heads % key_heads != 0) refuse("its ", heads, " heads can't share ", key_heads, " heads of keys");
  if (c[1] || c[2]) return {split_heads(c[0], heads), split_heads(c[1], key_heads), split_heads(c[2], key_heads)};
  const Tensor all = split_heads(c[0], heads + 2 * key_heads);
  return {slice(all, 2, 0, heads), slice(all, 2, heads, heads + key_heads), slice(all, 2, heads + key_heads)};
}

Results group_query_attention(Call& c) {
  enum Input : uint8_t {
    kPastKey = 3,
    kLastKeys = 5,
    kLength = 6,
    kCosines = 7,
    kSines = 8,
    kPositions = 9,
    kBias = 10,
    kSinks = 11,
    kNorms = 14,
    kQueryCounts = 16
  };
  refuse_flags(c, {"sliding_window_cache", "qk_output", "kv_cache_bit_width"});
  for (const std::string_view attribute : {"k_quant_type", "v_quant_type"}) c.choice(attribute, {"NONE"});
  if (c[kQueryCounts]) unsupported("query_seqlens is not supported");
  Tensors parts = grouped_operands(c);
  const Tensor tokens = size_of(parts[1], 1);
  const Tensor ends = cast(reshape(c[kLastKeys], Integers{-1}), Element::kInt64) + 1;
  // A first prompt may end in padding.
  const Tensor is_valid = assertion(less(0, ends), "its seqlens_k is negative");
  const Tensor starts = maximum(ends - tokens, 0) * cast(is_valid, Element::kInt64);
  const Tensor positions = c[kPositions] ? c[kPositions] : expand_dims(starts, {1}) + count_to(tokens);
  const bool is_interleaved = c.flag("rotary_interleaved");
  for (const size_t index : {0, 1}) {
    const float epsilon = c.real(index == 0 ? "q_norm_epsilon" : "k_norm_epsilon", c.real("qk_norm_epsilon", 1e-6F));
    if (c[kNorms + index])
      parts[index] = apply(graph::kNormalize, {-1, epsilon, 0}, {parts[index], c[kNorms + index], {}});
    if (c.flag("do_rotary"))
      parts[index] =
          rotate(parts[index], rows_at(c[kCosines], positions), rows_at(c[kSines], positions), is_interleaved);
  }
  const auto cached = [&](size_t index) {
    const Tensor added = swap_heads(parts[1 + index]);
    const Tensor past = c[kPastKey + index] ? c[kPastKey + index] : slice(added, 2, 0, 0);
    return apply(graph::kUpdateCache, {2}, {past, added, starts, c[kLength]});
  };
  Attention a{swap_heads(parts[0]), cached(0), cached(1), c[kBias], starts, c[kSinks], scale_of(c)};
  if (a.mask) a.mask = widen_mask(a.mask, size_of(a.key, 2));
  if (c.integer("smooth_softmax", 0) == 1 && !a.sinks)
    a.sinks = expand(c.builder.scalar(0, Element::kFloat), size_of(a.query, 1));
  a.attributes.cap = std::max(c.real("softcap", 0), 0.0F);
  const int64_t window = c.integer("local_window_size", -1);
  if (window == 0) refuse("its local_window_size is 0");
  a.attributes.keys_behind = window < 0 || window > INT32_MAX ? 0 : window;
  a.attributes.keys_ahead = c.flag("causal", true) ? 1 : 0;
  if (a.attributes.keys_ahead == 0) a.mask = add_masks(a.mask, mask_where(keys_before(ends, size_of(a.key, 2))));
  return Tensors{merge_heads(a.output()), a.key, a.value};
}

Results rotary_embedding(Call& c) {
  refuse_flags(c, {"is_packed_batching"});
  if (c.real("scale", 1) != 1) unsupported("a scale other than 1 is not supported");
  int64_t heads = c.integer("num_heads", 0);
  const bool has_heads = c[0].shape().has_rank(4);
  if (heads == 0 && !has_heads) heads = ensure_rank(c[0], 3).size(2) / std::max<int64_t>(2 * c[2].size(1), 1);
  // A single number is that of the first token.
  const Tensor positions =
      c[1].rank() == 2 ? c[1] : expand_dims(as_scalar(c[1]) + count_to(size_of(c[0], has_heads ? 2 : 1)), {0});
  return rotate_heads(c, heads, rows_at(c[2], positions), rows_at(c[3], positions));
}

constexpr Translation kTranslations[] = {
    {"Attention", attention},
    {"GroupQueryAttention", group_query_attention},
    {"MultiHeadAttention", multi_head_attention},
    {"QAttention", quantized_attention},
    {"RotaryEmbedding", rotary_embedding},
};

}  // namespace

Translations attention_translations() { return kTranslations; }

}  // namespace weebill::formats::onnx::microsoft
