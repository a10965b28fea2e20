#include "graph/primitives/non_max_suppression.h"

#include <map>

#include "backends/reference/formula.h"

namespace weebill::backends::reference {

namespace {

struct Detection {
  double score;
  size_t label;
  size_t box;
};
using Detections = std::vector<Detection>;

/// Of equal scores, the earlier stays ahead.
Detections best_of(const Detections& detections, size_t most) {
  std::multimap<double, Detection> ranked;
  for (const Detection& detection : detections) ranked.emplace(-detection.score, detection);
  Detections best;
  for (const auto& [rank, detection] : ranked) best.push_back(detection);
  best.resize(std::min(best.size(), most));
  return best;
}

/// In FP32, since an overlap of 7/10 is not above a threshold of 0.7.
float intersection_over_union(const double* a, const double* b) {
  const auto extent = [](const double* first, const double* second, size_t axis) {
    const double start = std::max(std::min(first[axis], first[axis + 2]), std::min(second[axis], second[axis + 2]));
    const double end = std::min(std::max(first[axis], first[axis + 2]), std::max(second[axis], second[axis + 2]));
    return end > start ? static_cast<float>(end - start) : 0;
  };
  const auto area = [&](const double* first, const double* second) {
    return extent(first, second, 0) * extent(first, second, 1);
  };
  return area(a, b) > 0 ? area(a, b) / (area(a, a) + area(b, b) - area(a, b)) : 0;
}

Detections survivors(const Detections& candidates, const double* boxes, size_t most, float most_overlap) {
  Detections kept;
  for (const Detection& candidate : best_of(candidates, SIZE_MAX)) {
    const auto overlaps = [&](const Detection& better) {
      return intersection_over_union(boxes + 4 * better.box, boxes + 4 * candidate.box) > most_overlap;
    };
    if (kept.size() < most && std::ranges::none_of(kept, overlaps)) kept.push_back(candidate);
  }
  return kept;
}

}  // namespace

template <>
void formula<kSuppress>(Call& node) {
  const Shape& shape = node.input(1).shape;
  if (shape.rank != 3 || node.input().shape != Shape{shape[0], shape[2], 4}) refuse("its boxes and scores don't fit");
  const auto scalar = [&](size_t input, double usual) {
    return node.reals(input).empty() ? usual : stored_numbers<double>(node.input(input))[0];
  };
  const auto most = static_cast<size_t>(std::fmin(std::fmax(scalar(2, 0), 0), static_cast<double>(shape[2])));
  const double least_score = scalar(4, -INFINITY);
  const Reals boxes = node.reals(0);
  const Reals scores = node.reals(1);
  Integers triples;
  for (size_t first = 0; first < scores.size(); first += shape[2]) {
    const size_t image = first / shape[2] / shape[1];
    Detections candidates;
    for (size_t box = 0; box < shape[2]; ++box) {
      if (scores[first + box] > least_score)
        candidates.push_back({scores[first + box], first / shape[2] % shape[1], box});
    }
    for (const Detection& kept :
         survivors(candidates, &boxes[image * shape[2] * 4], most, static_cast<float>(scalar(3, 0)))) {
      for (const size_t index : {image, kept.label, kept.box}) triples.push_back(static_cast<int64_t>(index));
    }
  }
  node.unsized_output().shape = {triples.size() / 3, 3};
  require(node.unsized_output().allocate());
  node.give_exactly(triples);
}

template <>
void formula<kDetect>(Call& node) {
  const auto& a = node.attributes<DetectAttributes>();
  const Shape& shape = node.input(1).shape;
  const bool is_by_class = a.detections_per_class != 0;
  const Reals boxes = node.reals(0);
  const Reals scores = node.reals(1);
  const auto classes_of = [&](size_t box) {
    Detections classes;
    for (size_t label = 0; label < a.classes; ++label)
      classes.push_back({std::fmax(scores[box * shape[2] + shape[2] - a.classes + label], -INFINITY), label, box});
    return classes;
  };
  std::vector<Detections> lists(is_by_class ? a.classes : 1);
  for (size_t box = 0; box < shape[1]; ++box) {
    for (const Detection& candidate : is_by_class ? classes_of(box) : best_of(classes_of(box), 1)) {
      if (candidate.score >= a.least_score) lists[is_by_class ? candidate.label : 0].push_back(candidate);
    }
  }
  Detections found;
  for (const Detections& list : lists) {
    std::ranges::copy(
        survivors(list, boxes.data(), is_by_class ? a.detections_per_class : a.max_detections, a.most_overlap),
        std::back_inserter(found));
  }
  found = best_of(found, a.max_detections);
  Reals outputs[4] = {{}, {}, {}, Reals(1, static_cast<double>(found.size()))};
  for (const Detection& detection : found) {
    for (const auto [score, label, box] :
         is_by_class ? Detections{detection} : best_of(classes_of(detection.box), a.classes_per_detection)) {
      std::copy_n(&boxes[4 * box], 4, std::back_inserter(outputs[0]));
      outputs[1].push_back(static_cast<double>(label));
      outputs[2].push_back(score);
    }
    // A box has room for more classes than there may be.
    for (size_t index = 0; index < 3 && !is_by_class; ++index)
      outputs[index].resize(round_up(outputs[index].size(), size_t{a.classes_per_detection} * (index == 0 ? 4 : 1)));
  }
  for (size_t index = 0; index < 4; ++index) {
    outputs[index].resize(node.output(index).shape.elements());
    node.give_exactly(outputs[index], index);
  }
}

}  // namespace weebill::backends::reference
