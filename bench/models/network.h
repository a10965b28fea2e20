// A network's layers and shapes, apart from any element type, weights or library.
#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>
#include <vector>

namespace weebill::bench {

/// One image of an NHWC tensor.
struct Shape {
  size_t height;
  size_t width;
  size_t channels;

  size_t pixels() const { return height * width; }
  size_t elements() const { return pixels() * channels; }
};

struct Clamp {
  float min = -std::numeric_limits<float>::infinity();
  float max = std::numeric_limits<float>::infinity();
};

/// One operator. Tensor 0 is the network's input, and layer N writes tensor N + 1.
struct Layer {
  enum class Kind : uint8_t { kConvolution, kAdd, kMultiply, kMean, kHardSwish };

  Kind kind;
  /// Indexes of tensors. They are the same in a layer that has one input.
  size_t input;
  size_t second_input;
  Shape input_shape;
  Shape output_shape;

  // A convolution is square, and padded as SAME.
  uint32_t kernel = 1;
  uint32_t stride = 1;
  uint32_t groups = 1;
  Clamp clamp = {};

  /// The weights of one output channel.
  size_t filter_size() const { return input_shape.channels / groups * kernel * kernel; }
  /// For one image. Only convolutions count.
  double flops() const { return kind == Kind::kConvolution ? 2.0 * output_shape.elements() * filter_size() : 0; }
};

struct Network {
  Shape input_shape;
  std::vector<Layer> layers;

  size_t last_tensor() const { return layers.size(); }
  Shape shape(size_t tensor) const { return tensor == 0 ? input_shape : layers[tensor - 1].output_shape; }
};

// Each takes square RGB images and gives 1001 logits. `width` multiplies the channel counts.
Network mobilenet_v1(size_t resolution, double width);
Network mobilenet_v2(size_t resolution, double width);
Network mobilenet_v3_large(size_t resolution, double width);

}  // namespace weebill::bench
