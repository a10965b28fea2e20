// LinearAttention, and the convolution that goes before it.
#include "builder/attention.h"
#include "builder/control_flow.h"
#include "formats/onnx/importer.h"
#include "formats/onnx/operators/operators.h"

namespace weebill::formats::onnx {
namespace {

Results linear_attention(Call& c) {
  c.ignore({"chunk_size"});
  const size_t rule = c.choice("update_rule", {"gated_delta", "gated", "delta", "linear"});
  if (static_cast<bool>(c[4]) != (rule < 2) || static_cast<bool>(c[5]) != (rule % 2 == 0))
    refuse("its decay or its beta doesn't suit its update_rule");
  const int64_t query_heads = c.integer("q_num_heads", 0);
  const int64_t key_heads = c.integer("kv_num_heads", 0);
  const int64_t value_heads = c.integer("v_num_heads", 0);
  const int64_t heads = value_heads != 0 ? value_heads : key_heads;
  if (std::min({query_heads, key_heads, heads}) < 1 || query_heads % key_heads != 0 || heads % key_heads != 0 ||
      (value_heads != 0 && query_heads != key_heads))
    refuse("it has ", query_heads, " heads of queries, ", key_heads, " of keys and ", heads, " of values");

  const Tensor tokens = concatenate({size_of(c[0], 0), size_of(c[0], 1)});
  const Tensor any = c.builder.list({-1});
  const auto input = [&](size_t index) {
    return ensure_shape(c.importer.widened(c[index]), concatenate({tokens, any}));
  };
  // Each becomes [batch, tokens, the state's heads, rows, columns].
  const Tensor count = c.builder.list({heads});
  const auto for_each_head = [&](Tensor x) {
    return heads == key_heads ? x : gather(x, count_to(count) / c.builder.list({heads / key_heads}), 2);
  };
  const Tensor by_head = split_heads(input(0), query_heads);
  const Tensor depth = size_of(by_head, 3);
  const Tensor queries = for_each_head(
      reshape(by_head, concatenate({tokens, c.builder.list({key_heads, query_heads / key_heads}), depth})));
  const Tensor keys = expand_dims(for_each_head(ensure_size(split_heads(input(1), key_heads), 3, depth)), {3});
  const Tensor values = expand_dims(split_heads(input(2), heads), {3});
  const Tensor decays = c[4] ? expand_dims(unary(xnn_unary_exp, split_heads(input(4), heads)), {4}) : Tensor();
  const Tensor rates = c[5] ? ensure_within(expand_dims(input(5), {3, 4}), values) : Tensor();

  const Tensor sizes = concatenate({size_of(c[0], 0), count, depth, size_of(values, 4)});
  const Tensor past = c[3] ? ensure_shape(c.importer.widened(c[3]), sizes) : filled(sizes, 0, values.element());
  const Tensors results = repeat(size_of(c[0], 1), {}, {past}, [&](Tensor number, const Tensors& carried) {
    const auto now = [&](Tensor x) { return gather(x, number, 1); };
    Tensor state = decays ? carried[0] * ensure_within(now(decays), carried[0]) : carried[0];
    const Tensor key = now(keys);
    const Tensor update = rates ? (now(values) - matrix_multiply(key, state)) * now(rates) : now(values);
    state = state + transpose_matrices(key) * update;
    Iteration iteration{{state}, {}, {matrix_multiply(now(queries), state)}};
    if (c.wants(2)) iteration.records.push_back(state);
    return iteration;
  });
  // Without tokens, only this tells the sizes.
  const auto by_batch = [&](Tensor record, Tensor rest) {
    return reshape(move_first_axis(record, 1), concatenate({tokens, rest}));
  };
  const Tensor y = by_batch(results[1], size_of(values, 4) * c.builder.list({std::max(query_heads, heads)}));
  const float scale = c.real("scale", 0);
  const Element kept = (c[3] ? c[3] : c[0]).element();
  return Tensors{
      c.importer.narrowed(scale != 0 ? y * scale : y / unary(xnn_unary_square_root, cast(depth, y.element())),
                          c[0].element()),
      cast(results[0], kept), c.wants(2) ? cast(by_batch(results[2], slice(sizes, 0, 1)), kept) : Tensor()};
}

Results causal_convolution(Call& c) {
  const Tensor x = ensure_rank(c[0], 3);
  const Tensor filter = ensure_shape(c[1], concatenate({size_of(x, 1), c.builder.list({1, -1})}));
  const int64_t dilation = c.integer("dilation", 1);
  if (dilation < 1 || dilation > INT32_MAX) refuse("its dilation is ", dilation);
  const Tensor offsets = count_to(size_of(filter, 2)) * static_cast<double>(dilation);
  const Tensor sizes = shape_with(x, 2, reach_of(size_of(filter, 2), {.dilation = dilation}) - 1);
  const Tensor whole = concatenate({c[3] ? ensure_shape(c[3], sizes) : filled(sizes, 0, x.element()), x}, 2);
  const Tensor windows = gather(whole, expand_dims(offsets, {1}) + count_to(size_of(x, 2)), 2);
  const Tensor y = add_bias(reduce(Reduction::kSum, windows * transpose(filter, {0, 2, 1}), {2}, false), c[2]);
  return Tensors{c.choice("activation", {"none", "silu", "swish"}) == 0 ? y : activate("Swish", y, 1, 0),
                 slice(whole, size_of(x, 2), size_of(whole, 2), c.builder.list({2}))};
}

constexpr Translation kTranslations[] = {
    {"CausalConvWithState", causal_convolution},
    {"LinearAttention", linear_attention, {}, Halves::kKept},
};

}  // namespace

Translations linear_attention_translations() { return kTranslations; }

}  // namespace weebill::formats::onnx
