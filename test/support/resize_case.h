// One call of a bilinear resize, which can be drawn at random, worked out plainly, and given to either library.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "operators/image/image_batch.h"
#include "test/support/pixels.h"

namespace weebill::test {

enum class ResizeKind : uint8_t { kF32, kF16, kS8, kU8, kNchwF32, kNchwF16 };

inline constexpr size_t kResizeKinds = 6;

struct ResizeCase {
  ResizeKind kind;
  ImageBatch batch;
  size_t output_height;
  size_t output_width;
  uint32_t flags = 0;

  static ResizeCase draw(Random& random, ResizeKind kind);
  /// Makes one argument invalid.
  Refusal spoil(Random& random);
  std::string describe() const;

  PixelType type() const { return static_cast<PixelType>(static_cast<size_t>(kind) % 4); }
  bool is_planar() const { return kind >= ResizeKind::kNchwF32; }

  /// Values are in NHWC order here, whatever the kind, and to_layout() puts them in the kind's own.
  std::vector<double> draw_input(Random& random) const;
  std::vector<double> expected(const std::vector<double>& input) const;
  std::vector<double> to_layout(const std::vector<double>& values) const;

  Pixels input_tensor(const std::vector<double>& input, Edge edge, Library library = Library::kWeebill) const;
  Pixels output_tensor(Edge edge) const;

  xnn_status create(Library library, xnn_operator_t* op) const;
  xnn_status reshape(Library library, xnn_operator_t op) const;
  xnn_status setup(Library library, xnn_operator_t op, const void* input, void* output) const;
  /// Creates and reshapes.
  xnn_status prepare(Library library, xnn_operator_t* op) const;
};

}  // namespace weebill::test
