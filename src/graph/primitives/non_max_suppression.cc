#include "graph/primitives/non_max_suppression.h"

#include <algorithm>
#include <tuple>

#include "graph/primitives/support/checks.h"
#include "graph/primitives/support/numbers.h"
#include "graph/step.h"

namespace weebill::graph {
namespace {

struct Candidate {
  float score;
  size_t label;
  size_t box;

  /// The best comes first.
  bool operator<(const Candidate& other) const {
    return std::tie(other.score, label, box) < std::tie(score, other.label, other.box);
  }
};

/// Intersection over union.
float overlap(const float* a, const float* b) {
  float shared = 1;
  float areas[] = {1, 1};
  for (size_t axis = 0; axis < 2; ++axis) {
    const auto [a_low, a_high] = std::minmax(a[axis], a[axis + 2]);
    const auto [b_low, b_high] = std::minmax(b[axis], b[axis + 2]);
    shared *= std::max(std::min(a_high, b_high) - std::max(a_low, b_low), 0.0F);
    areas[0] *= a_high - a_low;
    areas[1] *= b_high - b_low;
  }
  return shared > 0 ? shared / (areas[0] + areas[1] - shared) : 0;
}

/// Of the candidates from `first` on, keeps the best `most` that overlap no better one by too much. No score is NaN.
void suppress(Array<Candidate>& candidates, size_t first, const float* boxes, size_t most, float most_overlap) {
  // Few are usually looked at, so they are sorted in batches that grow.
  constexpr size_t kFirstBatch = 64;
  size_t end = first;
  for (size_t next = first, sorted = first; next < candidates.size() && end - first < most; ++next) {
    if (next == sorted) {
      sorted = std::min(next + 4 * (next - first) + kFirstBatch, candidates.size());
      std::partial_sort(candidates.begin() + next, candidates.begin() + sorted, candidates.end());
    }
    const auto hides = [&](const Candidate& kept) {
      return overlap(boxes + 4 * kept.box, boxes + 4 * candidates[next].box) > most_overlap;
    };
    if (std::none_of(candidates.begin() + first, candidates.begin() + end, hides)) candidates[end++] = candidates[next];
  }
  candidates.truncate(end);
}

Status check(NodeRef node) {
  bool fits = node.input(0).type == Type{Element::kFloat} && node.input(1).type == Type{Element::kFloat};
  node.for_each_input([&](size_t index, ValueId) { fits &= has_numbers(node.input(index).type); });
  const Type wanted{node->output_count == 1 ? Element::kInt64 : Element::kFloat};
  for (size_t index = 0; index < node->output_count; ++index) fits &= node.output(index).type == wanted;
  return fits ? kSuccess : refuse_types(node);
}

Status infer_suppress(NodeRef node) {
  node.output().shape = {kUnknown, 3};
  return kSuccess;
}

class SuppressStep final : public Step {
  Status run(ShapedNode node, const Threads& /*threads*/) override {
    const Shape& shape = node.input(1).shape;
    WEEBILL_TRY(require_shape("the tensor of scores", shape, Shape::unknown(3)));
    WEEBILL_TRY(require_shape("the tensor of boxes", node.input(0).shape, {shape[0], shape[2], 4}));
    const auto scalar = [&]<class Wide>(size_t index, Wide fallback) {
      return node.has_input(index) && node.input(index).shape.elements() != 0 ? number_at<Wide>(node.input(index))
                                                                              : fallback;
    };
    const float least_score = scalar(4, -INFINITY);
    kept_.truncate(0);
    for (size_t list = 0; list < shape.product(0, 2) && shape[2] != 0; ++list) {
      const size_t first = kept_.size();
      for (size_t box = 0; box < shape[2]; ++box) {
        const float score = at<float>(node.input(1).data)[list * shape[2] + box];
        if (score > least_score) WEEBILL_TRY(kept_.push({score, list, box}));
      }
      suppress(kept_, first, at<float>(node.input(0).data) + list / shape[1] * shape[2] * 4,
               std::max<int64_t>(scalar(2, int64_t{0}), 0), scalar(3, 0.0F));
    }
    node.unsized_output().shape = {kept_.size(), 3};
    WEEBILL_TRY(node.unsized_output().allocate());
    for (size_t place = 0; const Candidate& kept : kept_) {
      for (const size_t index : {kept.label / shape[1], kept.label % shape[1], kept.box})
        set_number(node.output(), place++, static_cast<int64_t>(index));
    }
    return kSuccess;
  }

  Array<Candidate> kept_;
};

Status infer_detect(RankedNode node) {
  const auto& a = node.attributes<DetectAttributes>();
  const Shape& scores = node.input(1).shape;
  WEEBILL_TRY(require_shape("the tensor of scores", scores,
                            {1, kUnknown, scores.from_end(0) == a.classes ? a.classes : size_t{a.classes} + 1}));
  const size_t count = size_t{a.max_detections} * a.classes_per_detection;
  node.output(0).shape = {1, count, 4};
  node.output(1).shape = node.output(2).shape = {1, count};
  node.output(3).shape = {1};
  if (count == 0 || a.classes == 0) return invalid("it is to find no boxes or no classes");
  return require_shape("the tensor of boxes", node.input(0).shape, {1, scores[1], 4});
}

class DetectStep final : public Step {
  Status reshape(ShapedNode node) override {
    WEEBILL_TRY(labels_.reserve(node.attributes<DetectAttributes>().classes));
    return kept_.reserve(node.input(1).shape.elements());
  }

  Status run(ShapedNode node, const Threads& /*threads*/) override {
    const auto& a = node.attributes<DetectAttributes>();
    const Shape& shape = node.input(1).shape;
    const float* boxes = at<float>(node.input(0).data);
    const auto candidate = [&](size_t box, size_t label) {
      const float score = at<float>(node.input(1).data)[(box + 1) * shape[2] - a.classes + label];
      return Candidate{std::isnan(score) ? -INFINITY : score, label, box};
    };
    const bool by_class = a.detections_per_class != 0;
    kept_.truncate(0);
    for (size_t label = 0; label < (by_class ? a.classes : 1); ++label) {
      const size_t first = kept_.size();
      for (size_t box = 0; box < shape[1]; ++box) {
        float score = candidate(box, label).score;
        for (size_t other = 1; !by_class && other < a.classes; ++other)
          score = std::max(score, candidate(box, other).score);
        if (score >= a.least_score) WEEBILL_TRY(kept_.push({score, label, box}));
      }
      suppress(kept_, first, boxes, by_class ? a.detections_per_class : a.max_detections, a.most_overlap);
    }
    std::ranges::sort(kept_, std::less{});
    kept_.truncate(a.max_detections);

    for (size_t index = 0; index < 3; ++index)
      std::fill_n(at<float>(node.output(index).data), node.output(index).shape.elements(), 0.0F);
    *at<float>(node.output(3).data) = static_cast<float>(kept_.size());
    for (size_t index = 0; index < kept_.size(); ++index) {
      labels_.truncate(0);
      for (size_t label = 0; label < a.classes; ++label) {
        if (!by_class || label == kept_[index].label) WEEBILL_TRY(labels_.push(candidate(kept_[index].box, label)));
      }
      std::ranges::sort(labels_, std::less{});
      labels_.truncate(a.classes_per_detection);
      for (size_t place = index * (by_class ? 1 : a.classes_per_detection); const Candidate& found : labels_) {
        std::copy_n(boxes + 4 * found.box, 4, at<float>(node.output(0).data) + 4 * place);
        at<float>(node.output(1).data)[place] = static_cast<float>(found.label);
        at<float>(node.output(2).data)[place++] = found.score;
      }
    }
    return kSuccess;
  }

  Array<Candidate> kept_;
  Array<Candidate> labels_;
};

}  // namespace

constinit decltype(kSuppress) kSuppress({
    .inputs = {kData, kData, kOptional, kOptional, kOptional},
    .traits = kSizesOutputsInRun,
    .check = check,
    .infer = infer_suppress,
    .lower = lower_to<SuppressStep>,
});

constinit decltype(kDetect) kDetect({
    .inputs = {kData, kData},
    .outputs = 4,
    .check = check,
    .infer = infer_detect,
    .lower = lower_to<DetectStep>,
});

}  // namespace weebill::graph
