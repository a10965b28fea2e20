#include "graph/primitives/pooling.h"

#include "backends/reference/window.h"

namespace weebill::backends::reference {

namespace {

Windows pooling_windows(const Call& node) {
  const auto& [window, flags] = node.attributes<PoolingAttributes>();
  return {window, flags, node.input().shape, node.output().shape};
}

}  // namespace

template <>
void formula<kMaxPooling>(Call& node) {
  const Windows windows = pooling_windows(node);
  const size_t channels = node.output().shape[3];
  const Reals input = node.reals();
  Reals maxima(node.output().shape.elements(), -INFINITY);
  // Along an axis where a window meets only padding, it takes the line nearest to its first tap.
  const auto without_padding = [&](Integers lines, bool (Windows::*has)(int64_t) const) {
    const int64_t first = lines[0];
    std::erase_if(lines, [&](int64_t line) { return !(windows.*has)(line); });
    return lines.empty() ? Integers{first} : lines;
  };
  for (size_t pixel = 0; pixel < maxima.size() / channels && !input.empty(); ++pixel) {
    const Integers columns = without_padding(windows.columns(pixel), &Windows::has_column);
    for (const int64_t row : without_padding(windows.rows(pixel), &Windows::has_row)) {
      for (const int64_t column : columns) {
        const double* const source = &input[windows.pixel_at(pixel, row, column) * channels];
        double* const target = &maxima[pixel * channels];
        for (size_t channel = 0; channel < channels; ++channel)
          target[channel] = greatest(target[channel], source[channel]);
      }
    }
  }
  write_reals(maxima, node.output(), node->clamp);
}

template <>
void formula<kAveragePooling>(Call& node) {
  const size_t channels = node.output().shape[3];
  const Reals input = node.reals();
  Reals means(node.output().shape.elements());
  Reals magnitudes(means.size());
  Reals counts(means.size() / channels);
  pooling_windows(node).for_each_tap([&](size_t target, size_t /*tap*/, size_t source) {
    ++counts[target];
    for (size_t channel = 0; channel < channels; ++channel) {
      means[target * channels + channel] += input[source * channels + channel];
      magnitudes[target * channels + channel] += std::fabs(input[source * channels + channel]);
    }
  });
  // Only a quantized average counts its padding.
  if (!node.output().type.is_real()) std::ranges::fill(counts, node.attributes<PoolingAttributes>().window.taps());
  for (size_t index = 0; index < means.size(); ++index) {
    means[index] /= std::fmax(counts[index / channels], 1);
    magnitudes[index] /= std::fmax(counts[index / channels], 1);
  }
  node.give(means, magnitudes);
}

// These two number taps column by column, and let one in the padding stand for the nearest pixel.

template <>
void formula<kArgmaxPooling>(Call& node) {
  const Windows windows = pooling_windows(node);
  const size_t channels = node.output().shape[3];
  const Reals input = node.reals();
  if (input.empty()) refuse("its input is empty");
  Reals maxima(node.output().shape.elements());
  for (size_t position = 0; position < maxima.size(); ++position) {
    const size_t pixel = position / channels;
    Reals taps;
    for (const int64_t column : windows.columns(pixel)) {
      for (const int64_t row : windows.rows(pixel))
        taps.push_back(input[windows.pixel_at(pixel, row, column) * channels + position % channels]);
    }
    auto best = std::ranges::find_if(taps, [](double x) { return std::isnan(x); });
    if (best == taps.end()) best = std::ranges::max_element(taps);
    maxima[position] = *best;
    at<uint32_t>(node.output(1).data)[position] = static_cast<uint32_t>(best - taps.begin());
  }
  node.give_exactly(maxima);
}

template <>
void formula<kUnpooling>(Call& node) {
  const Windows windows(node.attributes<PoolingAttributes>().window, 0, node.output().shape, node.input().shape);
  const size_t channels = node.output().shape[3];
  const Reals maxima = node.reals();
  Reals image(node.output().shape.elements());
  for (size_t position = 0; position < maxima.size(); ++position) {
    const size_t pixel = position / channels;
    const Integers rows = windows.rows(pixel);
    const Integers columns = windows.columns(pixel);
    const size_t tap = at<uint32_t>(node.input(1).data)[position];
    if (tap >= rows.size() * columns.size() ||
        std::ranges::none_of(rows, [&](int64_t y) { return windows.has_row(y); }) ||
        std::ranges::none_of(columns, [&](int64_t x) { return windows.has_column(x); }))
      continue;
    const size_t target = windows.pixel_at(pixel, rows[tap % rows.size()], columns[tap / rows.size()]);
    image[target * channels + position % channels] = maxima[position];
  }
  node.give_exactly(image);
}

}  // namespace weebill::backends::reference
