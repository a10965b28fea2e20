#include "operators/convolution/planar_convolution.h"

#include <utility>

#include "dispatch/families.h"
#include "operators/split_range.h"
#include "operators/validation.h"

namespace weebill {

Status PlanarConvolution::create(const ConvolutionShape& shape, const GemmArguments& arguments,
                                 const Family<DepthwiseKernels>* depthwise) {
  WEEBILL_TRY(shape.validate(arguments));
  transpose_ = families::kMove.best().transpose;
  element_bytes_ = arguments.type->input_bytes();
  input_is_planar_ = (arguments.flags & XNN_FLAG_INPUT_NHWC) == 0;
  input_side_.channels = shape.input_channels();
  input_side_.planes = shape.input_stride;
  output_side_.channels = shape.output_channels();
  output_side_.planes = shape.output_stride;
  ConvolutionShape dense = shape;
  if (input_is_planar_) dense.input_stride = shape.input_channels();
  dense.output_stride = shape.output_channels();
  return convolution_.create(dense, arguments, depthwise);
}

Status PlanarConvolution::resize(Side& side, const char* name, size_t height, size_t width) const {
  WEEBILL_TRY(require_addressable(name, {images_, side.planes, height, width, element_bytes_}));
  side.pixels = height * width;
  return side.copy.reserve(images_ * side.pixels * side.channels * element_bytes_, "a tensor in NHWC");
}

Status PlanarConvolution::reshape(size_t batch_size, size_t input_height, size_t input_width, size_t* output_height_out,
                                  size_t* output_width_out) {
  size_t height = 0;
  size_t width = 0;
  WEEBILL_TRY(convolution_.reshape(batch_size, input_height, input_width, &height, &width));
  images_ = batch_size;
  if (input_is_planar_) WEEBILL_TRY(resize(input_side_, "the input", input_height, input_width));
  WEEBILL_TRY(resize(output_side_, "the output", height, width));
  report_output_size(height, width, output_height_out, output_width_out);
  return kSuccess;
}

Status PlanarConvolution::setup(const void* input, void* output) {
  WEEBILL_TRY(convolution_.setup(input_is_planar_ ? input_side_.copy.data() : input, output_side_.copy.data()));
  WEEBILL_TRY(require_pointer("input", input));
  WEEBILL_TRY(require_pointer("output", output));
  input_ = at(input);
  output_ = at(output);
  return kSuccess;
}

void PlanarConvolution::run(const Threads& threads) const {
  if (input_is_planar_) transpose(threads, input_side_, input_, input_side_.copy.data());
  convolution_.run(threads);
  transpose(threads, output_side_, output_side_.copy.data(), output_);
}

void PlanarConvolution::transpose(const Threads& threads, const Side& side, const std::byte* source,
                                  std::byte* target) const {
  const size_t pixel_bytes = side.channels * element_bytes_;
  const size_t plane_bytes = side.pixels * element_bytes_;
  threads.for_ranges(images_ * side.pixels, divide_up(side.channels, 4), [&](Range all_pixels) {
    for_each_outer_index(all_pixels, side.pixels, [&](size_t image, Range pixels) {
      const size_t in_planes = image * side.planes * plane_bytes + pixels.begin * element_bytes_;
      const size_t in_copy = (image * side.pixels + pixels.begin) * pixel_bytes;
      if (target == side.copy.data()) {
        transpose_(matrix_transpose(side.channels, pixels.size(), plane_bytes, pixel_bytes, element_bytes_),
                   source + in_planes, target + in_copy);
      } else {
        transpose_(matrix_transpose(pixels.size(), side.channels, pixel_bytes, plane_bytes, element_bytes_),
                   source + in_copy, target + in_planes);
      }
    });
  });
}

}  // namespace weebill
