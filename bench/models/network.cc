#include "bench/models/network.h"

#include <algorithm>

namespace weebill::bench {
namespace {

constexpr size_t kClasses = 1001;
constexpr Clamp kRelu = {.min = 0};
constexpr Clamp kRelu6 = {0, 6};
// Converters fold the slope and offset of a hard sigmoid into the convolution before it, which leaves this.
constexpr Clamp kHardSigmoid = {0, 1};

/// The nearest multiple of 8 that loses no more than a tenth.
size_t round_channels(double channels) {
  const size_t nearest = std::max<size_t>(static_cast<size_t>(channels + 4) / 8 * 8, 8);
  return static_cast<double>(nearest) < 0.9 * channels ? nearest + 8 : nearest;
}

/// Each call adds a layer that reads the one before.
class Builder : public Network {
 public:
  explicit Builder(size_t resolution) : Network{{resolution, resolution, 3}, {}} {}

  size_t channels() const { return shape(last_tensor()).channels; }

  void convolution(size_t outputs, uint32_t kernel, uint32_t stride, Clamp clamp, uint32_t groups = 1) {
    const Shape in = shape(last_tensor());
    const Shape out = {(in.height + stride - 1) / stride, (in.width + stride - 1) / stride, outputs};
    layers.push_back({Layer::Kind::kConvolution, last_tensor(), last_tensor(), in, out, kernel, stride, groups, clamp});
  }
  void pointwise(size_t outputs, Clamp clamp = {}) { convolution(outputs, 1, 1, clamp); }
  void depthwise(uint32_t kernel, uint32_t stride, Clamp clamp) {
    convolution(channels(), kernel, stride, clamp, static_cast<uint32_t>(channels()));
  }

  void add_to(size_t tensor) { elementwise(Layer::Kind::kAdd, tensor); }
  void multiply_with(size_t tensor) { elementwise(Layer::Kind::kMultiply, tensor); }
  void hard_swish() { elementwise(Layer::Kind::kHardSwish, last_tensor()); }
  void mean() {
    layers.push_back({Layer::Kind::kMean, last_tensor(), last_tensor(), shape(last_tensor()), {1, 1, channels()}});
  }

  void squeeze_and_excite() {
    const size_t features = last_tensor();
    mean();
    pointwise(round_channels(static_cast<double>(channels()) / 4), kRelu);
    pointwise(shape(features).channels, kHardSigmoid);
    multiply_with(features);
  }

  Network with_classifier() {
    mean();
    pointwise(kClasses);
    return *this;
  }

 private:
  void elementwise(Layer::Kind kind, size_t tensor) {
    layers.push_back({kind, tensor, last_tensor(), shape(tensor), shape(tensor)});
  }
};

}  // namespace

Network mobilenet_v1(size_t resolution, double width) {
  struct Stage {
    uint32_t channels, blocks, stride;
  };
  constexpr Stage kStages[] = {{64, 1, 1}, {128, 2, 2}, {256, 2, 2}, {512, 6, 2}, {1024, 2, 2}};

  Builder net(resolution);
  net.convolution(round_channels(32 * width), 3, 2, kRelu6);
  for (const Stage& stage : kStages) {
    for (uint32_t block = 0; block < stage.blocks; ++block) {
      net.depthwise(3, block == 0 ? stage.stride : 1, kRelu6);
      net.pointwise(round_channels(stage.channels * width), kRelu6);
    }
  }
  return net.with_classifier();
}

Network mobilenet_v2(size_t resolution, double width) {
  struct Stage {
    uint32_t expansion, channels, blocks, stride;
  };
  constexpr Stage kStages[] = {{1, 16, 1, 1}, {6, 24, 2, 2},  {6, 32, 3, 2}, {6, 64, 4, 2},
                               {6, 96, 3, 1}, {6, 160, 3, 2}, {6, 320, 1, 1}};

  Builder net(resolution);
  net.convolution(round_channels(32 * width), 3, 2, kRelu6);
  for (const Stage& stage : kStages) {
    for (uint32_t block = 0; block < stage.blocks; ++block) {
      const size_t block_input = net.last_tensor();
      if (stage.expansion != 1) net.pointwise(net.channels() * stage.expansion, kRelu6);
      net.depthwise(3, block == 0 ? stage.stride : 1, kRelu6);
      net.pointwise(round_channels(stage.channels * width));
      if (block != 0) net.add_to(block_input);
    }
  }
  net.pointwise(round_channels(1280 * std::max(width, 1.0)), kRelu6);
  return net.with_classifier();
}

Network mobilenet_v3_large(size_t resolution, double width) {
  struct Block {
    uint32_t kernel, expanded, channels, stride;
    bool excites, swishes;
  };
  constexpr Block kBlocks[] = {
      {3, 16, 16, 1, false, false}, {3, 64, 24, 2, false, false}, {3, 72, 24, 1, false, false},
      {5, 72, 40, 2, true, false},  {5, 120, 40, 1, true, false}, {5, 120, 40, 1, true, false},
      {3, 240, 80, 2, false, true}, {3, 200, 80, 1, false, true}, {3, 184, 80, 1, false, true},
      {3, 184, 80, 1, false, true}, {3, 480, 112, 1, true, true}, {3, 672, 112, 1, true, true},
      {5, 672, 160, 2, true, true}, {5, 960, 160, 1, true, true}, {5, 960, 160, 1, true, true},
  };

  Builder net(resolution);
  net.convolution(round_channels(16 * width), 3, 2, {});
  net.hard_swish();
  for (const Block& block : kBlocks) {
    const size_t block_input = net.last_tensor();
    const Clamp clamp = block.swishes ? Clamp{} : kRelu;
    if (const size_t expanded = round_channels(block.expanded * width); expanded != net.channels()) {
      net.pointwise(expanded, clamp);
      if (block.swishes) net.hard_swish();
    }
    net.depthwise(block.kernel, block.stride, clamp);
    if (block.swishes) net.hard_swish();
    if (block.excites) net.squeeze_and_excite();
    net.pointwise(round_channels(block.channels * width));
    if (block.stride == 1 && net.channels() == net.shape(block_input).channels) net.add_to(block_input);
  }
  net.pointwise(net.channels() * 6);
  net.hard_swish();
  net.mean();
  net.pointwise(round_channels(1280 * std::max(width, 1.0)));
  net.hard_swish();
  net.pointwise(kClasses);
  return net;
}

}  // namespace weebill::bench
