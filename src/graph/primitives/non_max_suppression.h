#pragma once

#include <cstdint>

#include "graph/graph.h"

namespace weebill::graph {

/// Takes boxes [batch, boxes, 4] as two opposite corners, scores [batch, classes, boxes], and optional scalars: the
/// most boxes for each class, the overlap above which a box is dropped, and the score at or below which it is. It gives
/// [kept, 3] of INT64: the batch, the class and the box.
extern const Primitive<"suppress"> kSuppress;

struct DetectAttributes {
  uint32_t classes;
  uint32_t max_detections;
  /// Above 0, each class is suppressed by itself, and keeps this many. Otherwise a box has its best class's score.
  uint32_t detections_per_class;
  /// How many of a box's classes are listed, when they are suppressed together.
  uint32_t classes_per_detection;
  float least_score;
  float most_overlap;
};

void name_fields(auto& f, DetectAttributes& a) {
  f("classes", a.classes);
  f("max_detections", a.max_detections);
  f("detections_per_class", a.detections_per_class);
  f("classes_per_detection", a.classes_per_detection);
  f("least_score", a.least_score);
  f("most_overlap", a.most_overlap);
}

/// Takes boxes [1, boxes, 4] as corners, and scores [1, boxes, classes], which may begin with a background. It gives
/// the best boxes, their classes, their scores and their count, all in FP32 and filled up with zeros.
extern const Primitive<"detect", DetectAttributes> kDetect;

}  // namespace weebill::graph
