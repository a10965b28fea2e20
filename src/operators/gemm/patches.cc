#include "operators/gemm/patches.h"

#include <cstring>

namespace weebill {
namespace {

/// Stages runs of neighbouring pixels that have the same taps inside the image.
class Stager {
 public:
  Stager(const Patches& patches, const GemmKernels& kernels, Range depth, uint8_t padding)
      : patches_(patches), kernels_(kernels), depth_(depth) {
    std::memset(padding_, padding, sizeof(padding_));
  }

  void stage_run(const StageJob& run, const Position& first, Range tap_rows, Range tap_columns) const {
    const size_t width = patches_.columns.taps;
    const size_t together = patches_.has_whole_lines() ? tap_columns.size() : 1;
    const size_t source_stride = patches_.columns.stride * patches_.strides.pixel;
    size_t next_tap = 0;
    for (size_t i = tap_rows.begin; i < tap_rows.end; ++i) {
      for (size_t j = tap_columns.begin; j < tap_columns.end; j += together) {
        pad(run, {next_tap, i * width + j});
        next_tap = i * width + j + together;
        const Range wanted = within_depth({next_tap - together, next_tap});
        if (wanted.begin >= wanted.end) continue;
        const size_t skipped = (wanted.begin - (next_tap - together) * patches_.channels) * patches_.element_bytes;
        put(run, wanted, patches_.data + patches_.offset(first, i, j) + skipped, source_stride);
      }
    }
    pad(run, {next_tap, patches_.rows.taps * width});
  }

 private:
  Range within_depth(Range taps) const {
    return {greater(taps.begin * patches_.channels, depth_.begin), lesser(taps.end * patches_.channels, depth_.end)};
  }

  void put(StageJob job, Range elements, const std::byte* source, size_t source_stride) const {
    job.source = source;
    job.source_stride = source_stride;
    job.target += (elements.begin - depth_.begin) * kernels_.input_bytes;
    job.count = elements.size();
    kernels_.stage(job);
  }

  void pad(const StageJob& run, Range taps) const {
    const Range elements = within_depth(taps);
    for (size_t k = elements.begin; k < elements.end; k += kPaddingElements) {
      put(run, {k, lesser(k + kPaddingElements, elements.end)}, padding_, 0);
    }
  }

  static constexpr size_t kPaddingElements = 256;
  const Patches& patches_;
  const GemmKernels& kernels_;
  Range depth_;
  alignas(kCacheLineBytes) std::byte padding_[kPaddingElements * sizeof(float)];
};

}  // namespace

void Patches::point_at_taps(Position first, size_t count, Range taps, const std::byte** table) const {
  const Patches self = *this;  // Unlike the members, a copy can't alias the table.
  const size_t first_tap_row = taps.begin / columns.taps;
  const size_t first_tap_column = taps.begin % columns.taps;
  for (size_t r = 0; r < count; ++r, self.advance(first, 1)) {
    const std::byte** entry = table + r;
    size_t j = first_tap_column;
    for (size_t i = first_tap_row, left = taps.size(); left != 0; ++i, j = 0) {
      const size_t width = self.rows.input_index(first.y, i) < self.rows.input ? self.columns.input : 0;
      size_t x = self.columns.input_index(first.x, j);
      size_t distance = self.offset(first, i, j);
      for (; j < self.columns.taps && left != 0; ++j, --left, entry += kMaxTileRows) {
        *entry = x < width ? self.data + distance : self.zeros;
        x += self.columns.dilation;
        distance += self.columns.dilation * self.strides.pixel;
      }
    }
  }
}

void Patches::point_at_lines(Position first, size_t count, const std::byte** table, std::byte* spare) const {
  alignas(kCacheLineBytes) static constexpr std::byte kZeros[kShortLineBytes] = {};
  const Patches self = *this;
  for (size_t r = 0; r < count; ++r, self.advance(first, 1)) {
    const Range taps = self.columns.inside_taps(first.x);
    for (size_t i = 0; i < self.rows.taps; ++i) {
      const std::byte*& entry = table[i * kMaxTileRows + r];
      if (self.rows.input_index(first.y, i) >= self.rows.input || taps.begin >= taps.end) {
        entry = kZeros;
      } else if (taps.size() == self.columns.taps) {
        entry = self.data + self.offset(first, i, 0);
      } else {
        std::memset(spare, 0, self.columns.taps * self.strides.pixel);
        std::memcpy(spare + taps.begin * self.strides.pixel, self.data + self.offset(first, i, taps.begin),
                    taps.size() * self.strides.pixel);
        entry = spare;
        spare += kShortLineBytes;
      }
    }
  }
}

void Patches::stage(const GemmKernels& kernels, StageJob job, Position first, size_t count, Range depth,
                    uint8_t padding) const {
  const Stager stager(*this, kernels, depth, padding);
  const Range inside = columns.inside_outputs();
  while (count != 0) {
    job.rows = first.x >= inside.begin && first.x < inside.end ? lesser(count, inside.end - first.x) : 1;
    stager.stage_run(job, first, rows.inside_taps(first.y), columns.inside_taps(first.x));
    job.target += job.rows * job.target_stride;
    count -= job.rows;
    advance(first, job.rows);
  }
}

}  // namespace weebill
