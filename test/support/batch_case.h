// Calls of the operators that take a batch of matrices: batch matrix multiply and attention. Each can be drawn at
// random, worked out plainly, and given to either library.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "operators/attention/attention.h"
#include "test/support/weights.h"

namespace weebill::test {

/// What came of taking a case from create to run.
struct Outcome {
  xnn_status status;
  std::vector<double> actual = {};
  std::vector<double> expected = {};
  double tolerance = 0;

  /// `actual` lies within `slack` beyond the tolerance of `reference`.
  testing::AssertionResult agrees_with(const std::vector<double>& reference, double slack = 0) const;
  testing::AssertionResult is_right() const { return agrees_with(expected); }
};

struct MultiplyCase {
  const GemmType* type;
  bool is_constant;
  std::vector<size_t> dims_a;
  std::vector<size_t> dims_b;
  size_t m;
  size_t k;
  size_t n;
  uint32_t flags = 0;
  /// What reshape is told, if a test wants it to differ.
  size_t reshape_k = k;
  size_t reshape_n = n;

  static MultiplyCase draw(Random& random);
  /// The same seed gives the same tensors in both libraries. A NULL `op` has one created.
  Outcome run(Library library, uint64_t seed, bool threaded = false, xnn_operator_t op = nullptr) const;
};

struct AttentionCase {
  bool is_half;
  AttentionShape shape;
  bool is_capped = false;
  float cap = 0;

  static AttentionCase draw(Random& random);
  Outcome run(Library library, uint64_t seed, bool threaded = false, xnn_operator_t op = nullptr) const;
};

}  // namespace weebill::test
