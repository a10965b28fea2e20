// One call of a pooling operator, which can be drawn at random, worked out plainly, and given to either library.
#pragma once

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "operators/image/image_batch.h"
#include "operators/window.h"
#include "test/support/pixels.h"

namespace weebill::test {

/// In the order of PoolingKernels.
enum class PoolingKind : uint8_t {
  kMaxF32,
  kMaxF16,
  kMaxS8,
  kMaxU8,
  kAverageF32,
  kAverageF16,
  kAverageQu8,
  kArgmax,
  kUnpool,
};

inline constexpr size_t kPoolingKinds = 9;

/// Values without gaps. Only argmax pooling's output and unpooling's input have an index.
struct PoolingValues {
  std::vector<double> values;
  std::vector<double> index = {};
};

struct PoolingTensorSet {
  Pixels input;
  Pixels output;
  Pixels index;
};

struct PoolingCase {
  PoolingKind kind;
  Window window;
  ImageBatch batch;
  uint32_t flags = 0;
  float output_min = -INFINITY;
  float output_max = INFINITY;
  uint8_t input_zero_point = 0;
  float input_scale = 1;
  uint8_t output_zero_point = 0;
  float output_scale = 1;

  /// A `tame` case is one that XNNPACK takes, and in which every window meets the input.
  static PoolingCase draw(Random& random, PoolingKind kind, bool tame = false);
  /// Makes one argument invalid.
  Refusal spoil(Random& random);
  std::string describe() const;

  PixelType type() const;
  bool is_max() const { return kind <= PoolingKind::kMaxU8; }
  bool has_index() const { return kind >= PoolingKind::kArgmax; }
  /// As PoolingShape has them.
  WindowAxis rows() const;
  WindowAxis columns() const;
  size_t output_height() const { return kind == PoolingKind::kUnpool ? rows().input : rows().output; }
  size_t output_width() const { return kind == PoolingKind::kUnpool ? columns().input : columns().output; }

  PoolingValues draw_input(Random& random) const;
  PoolingValues expected(const PoolingValues& input) const;
  PoolingTensorSet tensors(const PoolingValues& input, Edge edge, Library library = Library::kWeebill) const;
  /// Within rounding, or within `tolerance` if that is more.
  testing::AssertionResult holds(const PoolingTensorSet& tensors, const PoolingValues& output,
                                 double tolerance = 0) const;

  /// What reshape reports.
  struct Plan {
    size_t height = 0;
    size_t width = 0;
    size_t workspace_size = 0;
    size_t workspace_alignment = 1;
  };

  xnn_status create(Library library, xnn_operator_t* op) const;
  xnn_status reshape(Library library, xnn_operator_t op, Plan& plan) const;
  xnn_status setup(Library library, xnn_operator_t op, void* workspace, const void* input, void* output,
                   uint32_t* index) const;
  /// Creates and reshapes.
  xnn_status prepare(Library library, xnn_operator_t* op, Plan& plan) const;
};

}  // namespace weebill::test
