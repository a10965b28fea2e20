#pragma once

#include <cstddef>

#include "microkernels/move/move.h"
#include "operators/convolution/convolution.h"

namespace weebill {

/// NCHW convolution: the NHWC operator between two transpositions, through memory that reshape takes.
class PlanarConvolution final : public Operator {
 public:
  /// The shape's strides count the planes from one image to the next.
  Status create(const ConvolutionShape& shape, const GemmArguments& arguments,
                const Family<DepthwiseKernels>* depthwise);
  Status reshape(size_t batch_size, size_t input_height, size_t input_width, size_t* output_height_out,
                 size_t* output_width_out);
  Status setup(const void* input, void* output);

  bool is_empty() const override { return images_ == 0; }
  void run(const Threads& threads) const override;

 private:
  /// A tensor of the caller's, and its NHWC copy.
  struct Side {
    size_t channels = 0;
    size_t planes = 0;
    size_t pixels = 0;
    Buffer copy;
  };

  Status resize(Side& side, const char* name, size_t height, size_t width) const;
  void transpose(const Threads& threads, const Side& side, const std::byte* source, std::byte* target) const;

  Convolution convolution_;
  MoveKernel transpose_ = nullptr;
  size_t element_bytes_ = 0;
  bool input_is_planar_ = true;
  size_t images_ = 0;
  Side input_side_;
  Side output_side_;
  const std::byte* input_ = nullptr;
  std::byte* output_ = nullptr;
};

}  // namespace weebill
