// The losses of a classifier.
#include "formats/onnx/operators/operators.h"

namespace weebill::formats::onnx {
namespace {

Tensor negative_log_likelihood(Call& c, Tensor logarithms) {
  const Tensor labels = ensure_shape(cast(c[1], Element::kInt64), shape_with(logarithms, 1, c.builder.list({})));
  const Tensor is_ignored = c.find("ignore_index") != nullptr
                                ? equal(labels, as_scalar(c.builder.list({c.integer("ignore_index", 0)})))
                                : less(labels, labels);
  Tensor classes = where(is_ignored, 0, labels);
  classes = provided(classes, less(-1, classes), "a label is negative");
  const Tensor picked = squeeze(apply(graph::kGatherElements, {1, 0}, {logarithms, expand_dims(classes, {1})}), {1});
  const Tensor weights = c[2] ? gather(ensure_shape(c[2], size_of(logarithms, 1)), classes) : Operand(1).beside(picked);
  const Tensor losses = where(is_ignored, 0, picked * weights * -1);
  const auto total = [](Tensor terms) { return reduce(Reduction::kSum, terms, {}, false, true); };
  const size_t reduction = c.choice("reduction", {"mean", "sum", "none"});
  return reduction == 0   ? total(losses) / total(where(is_ignored, 0, weights))
         : reduction == 1 ? total(losses)
                          : losses;
}

Results cross_entropy(Call& c) {
  const Tensor logarithms = log_softmax(c[0], 1);
  return Tensors{negative_log_likelihood(c, logarithms), logarithms};
}

constexpr Translation kTranslations[] = {
    {"NegativeLogLikelihoodLoss", [](Call& c) -> Results { return negative_log_likelihood(c, c[0]); }},
    {"SoftmaxCrossEntropyLoss", cross_entropy},
};

}  // namespace

Translations loss_translations() { return kTranslations; }

}  // namespace weebill::formats::onnx
