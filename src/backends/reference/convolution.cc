#include "graph/primitives/convolution.h"

#include "backends/reference/products.h"
#include "backends/reference/window.h"

namespace weebill::backends::reference {

namespace {

void convolve(Call& node, bool is_transposed) {
  const auto& a = node.attributes<ConvolutionAttributes>();
  const Shape& in = node.input().shape;
  const Shape& out = node.output().shape;
  const size_t taps = a.window.taps();
  const size_t depth = a.group_input_channels;
  const size_t channels = out[3];
  const bool has_channels_last = a.has_channels_last();
  Products products(node);
  const auto add = [&](size_t source, size_t tap, size_t target) {
    const size_t first_input = source * in[3];
    for (size_t channel = 0; channel < channels; ++channel) {
      products.add(target * channels + channel, first_input + channel / a.group_output_channels * depth,
                   has_channels_last ? tap * channels + channel : (channel * taps + tap) * depth, depth);
    }
  };
  if (has_channels_last && depth != 1) refuse("a filter whose channels come last is for one input in each group");
  if (is_transposed) {
    Windows(a.window, 0, out, in).for_each_tap(add);
  } else {
    Windows(a.window, a.flags, in, out).for_each_tap([&](size_t target, size_t tap, size_t source) {
      add(source, tap, target);
    });
  }
  products.give(taps * depth);
}

}  // namespace

template <>
void formula<kConvolution>(Call& node) {
  convolve(node, false);
}

template <>
void formula<kDeconvolution>(Call& node) {
  convolve(node, true);
}

}  // namespace weebill::backends::reference
