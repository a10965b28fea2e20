// Attention, RotaryEmbedding and TensorScatter.
#include "builder/attention.h"

#include "formats/onnx/operators/operators.h"
#include "graph/primitives/update_cache.h"

namespace weebill::formats::onnx {
namespace {

/// Without a rank, it is known by its count of heads, which only that form needs.
bool has_merged_heads(Tensor x, int64_t heads) { return x.shape().has_rank() ? x.rank() == 3 : heads != 0; }

Results rotary_embedding(Call& c) {
  const auto rows = [&](Tensor table) { return ensure_rank(c[3] ? gather(table, c[3]) : table, 3); };
  return rotate_heads(c, c.integer("num_heads", 0), rows(c[1]), rows(c[2]));
}

/// How many keys a query sees on one side, its own among them, or 0 for all.
uint32_t window_of(Call& c, std::string_view attribute) {
  const int64_t others = c.integer(attribute, -1);
  if (others < -1) refuse("its ", attribute, " is ", others);
  return others >= INT32_MAX ? 0 : others + 1;
}

Results attention(Call& c) {
  c.ignore({"softmax_precision"});  // It is FP32, or FP64 for inputs of that type.
  const bool is_merged = has_merged_heads(c[0], c.integer("q_num_heads", 0));
  const auto by_heads = [&](size_t input, std::string_view attribute) {
    const int64_t heads = c.integer(attribute, 0);
    return is_merged ? swap_heads(split_heads(c[input], heads)) : ensure_rank(c[input], 4);
  };
  Attention a{by_heads(0, "q_num_heads"), by_heads(1, "kv_num_heads"), by_heads(2, "kv_num_heads"), c[3]};
  if (c[4] || c[5]) {
    if (c[6]) refuse("it has both a past and nonpad_kv_seqlen");
    a.key = concatenate({c[4], a.key}, 2);
    a.value = concatenate({c[5], a.value}, 2);
  }
  const Tensor values = std::exchange(a.value, cast(a.value, a.query.element()));
  if (c.find("scale") != nullptr) a.scale = c.real("scale", 1);
  a.attributes.cap = std::max(c.real("softcap", 0), 0.0F);
  a.attributes.keys_behind = window_of(c, "left_window_size");
  a.attributes.keys_ahead = window_of(c, "right_window_size");
  if (c.flag("is_causal")) a.attributes.keys_ahead = 1;
  if (a.attributes.keys_behind != 0 || a.attributes.keys_ahead != 0)
    a.positions = c[4] ? size_of(c[4], 2) : c[6] ? c[6] - size_of(a.query, 2) : c.builder.list({0});
  if (a.mask) a.mask = a.mask.element() == Element::kBool ? mask_where(a.mask) : cast(a.mask, a.query.element());
  // Since opset 24, the keys past a short mask are left out. Before it, a mask of one column broadcasts.
  if (a.mask && c.opset >= 24) a.mask = widen_mask(a.mask, size_of(a.key, 2));
  if (c[6] && a.attributes.keys_ahead != 1)
    a.mask = add_masks(a.mask, mask_where(keys_before(c[6], size_of(a.key, 2))));
  const int64_t stage = c.integer("qk_matmul_output_mode", 0);
  if (stage < 0 || stage > static_cast<int64_t>(Attention::Stage::kWeights))
    refuse("its qk_matmul_output_mode is ", stage);
  const Tensor y = ensure_size(a.output(), 0, size_of(a.query, 0));
  return Tensors{is_merged ? merge_heads(y) : y, a.key, values,
                 c.wants(3) ? a.logits(static_cast<Attention::Stage>(stage)) : Tensor()};
}

Tensor scatter_tokens(Call& c, Tensor past, Tensor given_tokens) {
  using enum graph::CacheAttributes::Mode;
  const auto update = [&](Tensor cache, Tensor tokens, size_t axis) {
    return apply(graph::kUpdateCache,
                 {static_cast<uint8_t>(axis), 0, c.choice("mode", {"linear", "circular"}) == 0 ? kLinear : kCircular},
                 {cache, tokens, c[2] ? c[2] : c.builder.list({0})});
  };
  const int64_t given = c.integer("axis", -2);
  size_t axis = 0;
  require(graph::resolve_axis(given, past.shape().has_rank() ? past.rank() : kMaxRank, axis));
  if (past.shape().has_rank() || given >= 0) return update(past, given_tokens, axis);
  const Integers cuts = given == -1 ? Integers{1, given} : Integers{1, given, given + 1};
  return reshape(update(flatten(past, cuts), flatten(given_tokens, cuts), 2), shape_of(past));
}

Results tensor_scatter(Call& c) { return cast(scatter_tokens(c, in_bytes(c[0]), in_bytes(c[1])), c[0].element()); }

constexpr Translation kTranslations[] = {
    {"Attention", attention, since(23)},
    {"RotaryEmbedding", rotary_embedding, since(23)},
    {"TensorScatter", tensor_scatter, since(24), Halves::kKept},
};

}  // namespace

Translations attention_translations() { return kTranslations; }

Tensor rotate_heads(Call& c, int64_t heads, Tensor cosines, Tensor sines) {
  const bool is_merged = has_merged_heads(c[0], heads);
  const Tensor x = is_merged ? split_heads(c[0], heads) : swap_heads(c[0]);
  const int64_t turned = c.integer("rotary_embedding_dim", 0);
  if (turned < 0 || turned % 2 != 0) refuse("its rotary_embedding_dim is ", turned);
  cosines = ensure_size(cosines, 2, turned == 0 ? size_of(x, 3) / 2 : c.builder.list({turned / 2}));
  const Tensor y = rotate(x, cosines, sines, c.flag("interleaved"));
  return is_merged ? flatten(y, {1, 2}) : swap_heads(y);
}

}  // namespace weebill::formats::onnx
