// One call of a convolution, a deconvolution or a fully connected operator, which can be drawn at random, worked out
// plainly, and given to either library.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "operators/convolution/convolution_shape.h"
#include "test/support/weights.h"

namespace weebill::test {

/// A fully connected operator counts as a 1×1 convolution of images that have one pixel.
enum class GemmKind : uint8_t { kConvolution, kDeconvolution, kPlanar, kFullyConnected, kDynamicFullyConnected };

std::span<const GemmType* const> types_of(GemmKind kind);

/// The tensors of one run.
struct Trial {
  std::vector<double> values;
  Pixels input;
  Pixels output;
  Guarded<xnn_quantization_params> quantization;
};

struct GemmCase {
  GemmKind kind;
  const GemmType* type;
  ConvolutionShape shape;
  size_t batch = 1;
  size_t height = 1;
  size_t width = 1;
  uint32_t flags = 0;
  uint32_t adjustment_height = 0;
  uint32_t adjustment_width = 0;

  static GemmCase draw(Random& random, GemmKind kind, const GemmType* type);
  static GemmCase matrix(const GemmType* type, size_t rows, size_t depth, size_t columns);
  /// Gives it another batch of images, which the window fits.
  void draw_images(Random& random);
  /// Makes one argument invalid, here or in the weights.
  Refusal spoil(Random& random, Weights& w);
  std::string describe() const;

  size_t output_height() const { return vertical().output; }
  size_t output_width() const { return horizontal().output; }

  Weights draw_weights(Random& random, Library library = Library::kWeebill) const;
  Trial draw_trial(Random& random, const Weights& w, Library library = Library::kWeebill) const;
  std::vector<double> expected(const Weights& w, const Trial& trial) const;
  testing::AssertionResult is_right(const Weights& w, const Trial& trial) const;

  xnn_status create(Library library, const Weights& w, xnn_operator_t* op) const;
  /// Also checks the output size that it reports, and sizes the workspace that it asks for.
  xnn_status reshape(Library library, xnn_operator_t op, std::vector<std::byte>* workspace = nullptr) const;
  xnn_status setup(Library library, xnn_operator_t op, const Weights& w, const Trial& trial,
                   void* workspace = nullptr) const;
  /// Creates and reshapes.
  xnn_status prepare(Library library, const Weights& w, xnn_operator_t* op) const;

 private:
  struct Axis {
    size_t output;
    /// For each output and tap, the input that it reads, or SIZE_MAX.
    std::vector<size_t> sources;
  };

  bool is_matrix() const { return kind >= GemmKind::kFullyConnected; }
  bool has_planar_input() const { return kind == GemmKind::kPlanar && (flags & XNN_FLAG_INPUT_NHWC) == 0; }
  Axis axis(size_t input, size_t taps, size_t stride, size_t dilation, size_t before, size_t after,
            size_t adjustment) const;
  Axis vertical() const;
  Axis horizontal() const;
};

/// Checks a set-up operator, or a whole case from create to run, against plain loops.
void check_run(const GemmCase& c, xnn_operator_t op, const Weights& w, const Trial& trial, bool threaded = false);
void check_gemm(Random& random, const GemmCase& c, bool threaded = false);

/// Checks `count` random operators of each of the kind's types, each on several shapes in turn.
void check_random_gemms(GemmKind kind, size_t count);

/// Checks that each of the kind's types names its bad arguments, and survives each failed allocation.
void check_gemm_failures(GemmKind kind);

}  // namespace weebill::test
