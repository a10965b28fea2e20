// The composites that have an op of their own. Any other runs its subgraph.
#include "builder/attention.h"
#include "formats/tflite/call.h"
#include "formats/tflite/flexible_options.h"
#include "graph/primitives/normalize.h"

namespace weebill::formats::tflite {
namespace {

Tensor rms_norm(Call& c, const FlexibleOptions& options) {
  const bool fits = c.inputs.size() == 2 && c[1].shape().has_rank(1) && c[1].shape().is_known() &&
                    c[1].shape().size(0) == c[0].shape().size(-1) && options.has_only({"epsilon"}) &&
                    options.has("epsilon");
  return fits ? apply(graph::kNormalize, {-1, static_cast<float>(options.number("epsilon")), 0}, {c[0], c[1], {}})
              : Tensor();
}

/// Its operands are [batch, tokens, heads, channels].
Tensor attention(Call& c, const FlexibleOptions& options) {
  if (c.inputs.size() < 3 || c.inputs.size() > 4 || !options.has_only({"scale", "logit_cap"})) return {};
  for (size_t index = 0; index < 3; ++index) {
    if (!c[index].shape().has_rank(4)) return {};
  }
  Attention a{swap_heads(c[0]), swap_heads(c[1]), swap_heads(c[2]), c.stored(3)};
  if (options.has("scale")) a.scale = static_cast<float>(options.number("scale"));
  a.attributes.cap = std::max(static_cast<float>(options.number("logit_cap")), 0.0F);
  return swap_heads(a.output());
}

}  // namespace

Tensor fuse_composite(Call& c, const schema::Composite& composite) {
  const auto is_float = [](const Call::Input& input) {
    return input.stored && input.stored.element() == Element::kFloat;
  };
  if (c.outputs.size() != 1 || c.outputs[0].element != Element::kFloat || !std::ranges::all_of(c.inputs, is_float) ||
      count_of(composite.attributes()) == 0)
    return {};
  const std::span attributes(composite.attributes()->data(), composite.attributes()->size());
  if (text_of(composite.name()) == "odml.rms_norm") return rms_norm(c, FlexibleOptions(attributes));
  if (text_of(composite.name()) == "odml.scaled_dot_product_attention")
    return attention(c, FlexibleOptions(attributes));
  return {};
}

}  // namespace weebill::formats::tflite
