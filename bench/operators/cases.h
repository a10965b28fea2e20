// The list of operator cases, which bench_operators times and bench_compare races. Each other file in this folder adds
// one family's:
//
//   void softmax_f32(Workload& w, size_t rows, size_t channels) {
//     XNN_CALL(w.library, xnn_create_softmax_nc_f32, 0, &w.op);
//     XNN_CALL(w.library, xnn_reshape_softmax_nc_f32, w.op, channels, channels, channels, rows, w.pool);
//     const float* input = w.input<float>(rows * channels);
//     XNN_CALL(w.library, xnn_setup_softmax_nc_f32, w.op, input, w.output<float>(rows * channels));
//   }
//
//   const Cases kSoftmax("softmax", {
//       {"f32/classifier", [](Workload& w) { softmax_f32(w, 1, 1001); }},
//       {"f32/attention", [](Workload& w) { softmax_f32(w, 1536, 128); }},
//   });
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "bench/support/workload.h"

namespace weebill::bench {

struct Case {
  std::string name;
  /// Creates, reshapes and sets up. It is not timed.
  std::function<void(Workload&)> prepare;
};

/// Constructing one adds a family to the list. A case's full name is "family/name".
struct Cases {
  Cases(const char* family, std::vector<Case> cases);
};

/// Under their full names, with each family's together.
const std::vector<Case>& all_cases();

}  // namespace weebill::bench
