#include "operators/convolution/winograd.h"

#include <algorithm>

#include "dispatch/gemm.h"
#include "dispatch/winograd.h"
#include "microkernels/gemm/gemm_packing.h"
#include "operators/validation.h"

namespace weebill {
namespace {

/// A block is at least this large, to repay reading all the weights.
constexpr size_t kFewestBlockTiles = 24;

size_t count_tiles(const WinogradTransforms& transforms, size_t height, size_t width) {
  return divide_up(height, transforms.outputs) * divide_up(width, transforms.outputs);
}

}  // namespace

const WinogradTransforms* Winograd::choose(const ConvolutionShape& shape, size_t height, size_t width) {
  const Window& w = shape.window;
  if (w.height != 3 || w.width != 3 || shape.groups != 1 ||
      (w.stride_height | w.stride_width | w.dilation_height | w.dilation_width) != 1)
    return nullptr;
  // Costs count multiply-adds. Weights that come from memory take as long as some rows do: more, the wider the vectors.
  constexpr double kTransformCost = 8;
  constexpr double kCachedWeights = 1 << 20;
  const TileShape& tile = kF32Gemm.best().shapes[0];
  const double memory_rows = tile.columns / tile.vectors > 8 ? 32 : 8;
  constexpr double kLeastGain = 1.25;
  const auto inputs = static_cast<double>(shape.group_input_channels);
  const auto outputs = static_cast<double>(round_up(shape.group_output_channels, kLine));
  const auto transformed = static_cast<double>(round_up(shape.group_input_channels, kLine)) + outputs;
  const auto product_cost = [&](double rows, double weights) {
    return weights * (rows + (weights > kCachedWeights ? memory_rows : 2));
  };
  const double pixels = static_cast<double>(height) * static_cast<double>(width);
  double least = product_cost(pixels, 9 * inputs * static_cast<double>(shape.group_output_channels)) / kLeastGain;
  const WinogradTransforms* best = nullptr;
  for (const WinogradTransforms* transforms : {&kWinograd.best().small, &kWinograd.best().large}) {
    const auto tiles = static_cast<double>(count_tiles(*transforms, height, width));
    const auto points = static_cast<double>(transforms->points());
    const double cost = product_cost(tiles, points * inputs * outputs) + kTransformCost * tiles * points * transformed;
    if (cost < least) {
      least = cost;
      best = transforms;
    }
  }
  return best;
}

Status Winograd::create(const ConvolutionShape& shape, const GemmArguments& arguments,
                        const WinogradTransforms& transforms) {
  WEEBILL_TRY(shape.validate(arguments));
  shape_ = shape;
  flags_ = arguments.flags;
  transforms_ = &transforms;
  panels_ = Panels::choose(kF32Gemm.best(), shape.group_output_channels, channels(), 1);
  stage_ = arguments.output_stage();
  WEEBILL_TRY(require_addressable("the transformed weights", {channels() + kLine, panels_.columns + kMaxTileColumns,
                                                              kMaxWinogradPoints, sizeof(float)}));
  const size_t zeros = std::max(channels(), kMaxTileColumns);
  WEEBILL_TRY(zeros_.reserve(zeros * sizeof(float), "the padding"));
  std::fill_n(zeros_.data<float>(), zeros, 0.0F);
  const size_t last = panels_.count - 1;
  return weights_.create(arguments, panels_.columns, shape.depth(),
                         {transforms.points(), panels_.main->columns, panels_.last->columns},
                         (panel_offset(last) + transforms.points() * plane_size(last)) * sizeof(float),
                         [&](std::byte* packed) { pack(arguments, at<float>(packed)); });
}

void Winograd::pack(const GemmArguments& arguments, float* packed) const {
  for (size_t column = 0; column < bias_size(); ++column)
    packed[column] = column < panels_.columns ? arguments.float_bias(column) : 0;
  const WeightMatrix weights = arguments.weights(shape_.depth(), 1);
  for (size_t panel = 0; panel < panels_.count; ++panel) {
    TileShape unpadded = panels_.shape(panel);
    unpadded.step = 1;
    const Range columns = panels_.columns_of({panel, panel + 1});
    const size_t stride = plane_size(panel);
    const size_t used = channels() * unpadded.columns;
    float* planes = packed + panel_offset(panel);
    for (size_t tap = 0; tap < shape_.window.taps(); ++tap) {
      pack_panel(unpadded, Encoding::kFloat, weights.from(columns.begin, tap * channels()), columns.size(), channels(),
                 at(planes + tap * stride));
      std::fill(planes + tap * stride + used, planes + (tap + 1) * stride, 0.0F);
    }
    transforms_->filter(stride, planes, stride);
  }
}

Status Winograd::reshape(size_t batch_size, size_t input_height, size_t input_width, size_t threads, Buffer& scratch) {
  WEEBILL_TRY(shape_.window.slide(flags_, input_height, input_width, rows_, columns_));
  WEEBILL_TRY(require_addressable("the output", {batch_size, rows_.output, columns_.output, panels_.columns}));
  output_stride_ = shape_.output_stride;
  tiles_down_ = divide_up(rows_.output, transforms_->outputs);
  tiles_across_ = divide_up(columns_.output, transforms_->outputs);
  tiles_ = batch_size * tiles_down_ * tiles_across_;
  // A block shares the second-level cache with the weights. Those that can't stay there want larger blocks.
  const size_t cache = l2_cache_bytes() / sizeof(float);
  const size_t room = panel_offset(panels_.count) <= cache / 2 ? cache / 16 : cache;
  const size_t most = std::max(room / (input_tile_size() + sum_tile_size()), kFewestBlockTiles);
  block_tiles_ = std::min(round_up(most, panels_.main->max_rows), tiles_);
  slots_ = threads;
  scratch_ = &scratch;
  weights_.locate();
  return scratch.reserve(CheckedSize(slot_size()) * slots_ * sizeof(float), "transformed tiles");
}

Status Winograd::setup(const void* input, void* output) {
  WEEBILL_TRY(weights_.require_final());
  input_ = at<float>(input);
  output_ = at<float>(output);
  return kSuccess;
}

void Winograd::run(const Threads& threads) const {
  const size_t cycles = tiles_ * panel_offset(panels_.count) / (2 * kLine);
  const size_t tasks = std::min({threads.tasks_for(cycles), threads.count(), slots_});
  // Where there are few tiles and many weights, each thread transforms all the inputs and reads some of the weights.
  const bool splits_panels = tiles_ < 2 * tasks * kFewestBlockTiles && panels_.count >= 2 * tasks;
  threads.for_each(tasks, [&](size_t task) {
    const Range tiles = splits_panels ? Range{0, tiles_} : even_part(tiles_, tasks, task);
    const Range panels = splits_panels ? even_part(panels_.count, tasks, task) : Range{0, panels_.count};
    float* points = scratch_->data<float>() + task * slot_size();
    float* sums = points + block_tiles_ * input_tile_size();
    const size_t blocks = divide_up(tiles.size(), block_tiles_);
    for (size_t index = 0; index < blocks; ++index) {
      const Range part = even_part(tiles.size(), blocks, index);
      const Range block{tiles.begin + part.begin, tiles.begin + part.end};
      transform_inputs(block, points);
      for (size_t panel = panels.begin; panel < panels.end; ++panel) {
        multiply(block.size(), panel, points, sums);
        transform_outputs(block, panel, sums);
      }
    }
  });
}

Position Winograd::corner(size_t tile) const {
  const size_t line = tile / tiles_across_;
  return {line / tiles_down_, line % tiles_down_ * transforms_->outputs, tile % tiles_across_ * transforms_->outputs};
}

void Winograd::transform_inputs(Range tiles, float* points) const {
  const size_t side = transforms_->inputs();
  const size_t stride = shape_.input_stride;
  for (size_t tile = tiles.begin; tile < tiles.end; ++tile, points += input_tile_size()) {
    const Position first = corner(tile);
    const float* pixels[kMaxWinogradPoints];
    for (size_t i = 0; i < side; ++i) {
      const size_t y = rows_.input_index(first.y, i);
      const size_t width = y < rows_.input ? columns_.input : 0;
      const size_t line = (first.image * rows_.input + y) * width;
      for (size_t j = 0, x = first.x - columns_.pad_before; j < side; ++j, ++x)
        pixels[i * side + j] = x < width ? input_ + (line + x) * stride : zeros_.data<float>();
    }
    transforms_->input(channels(), pixels, points, input_point_size());
  }
}

void Winograd::multiply(size_t tiles, size_t panel, const float* points, float* sums) const {
  const TileShape& shape = panels_.shape(panel);
  const size_t turns = divide_up(tiles, shape.max_rows);
  const size_t height = tiles / turns;
  const size_t in_taller_turns = (tiles - turns * height) * (height + 1);
  const size_t plane_bytes = plane_size(panel) * sizeof(float);
  const size_t steps = divide_up(channels(), shape.step);
  const std::byte* rows[kMaxTileRows];
  GemmBlock block{};
  block.columns = shape.columns;
  block.inputs = rows;
  block.segments = 1;
  block.depth = channels();
  block.input_stride = input_tile_size() * sizeof(float);
  block.weights = weights_.data() + panel_offset(panel) * sizeof(float);
  block.initial = zeros_.data();
  block.partial_stride = sum_tile_size() * sizeof(float);
  block.prefetch.step = divide_up(plane_bytes, turns * steps);
  for (size_t point = 0; point < transforms_->points(); ++point, block.weights += plane_bytes) {
    block.prefetch.address = bits_as<uintptr_t>(block.weights) + plane_bytes;
    const auto launch = [&](Range some, size_t its_height) {
      for (size_t r = 0; r < its_height; ++r)
        rows[r] = at(points + (some.begin + r) * input_tile_size() + point * input_point_size());
      block.rows = some.size();
      block.partial = at(sums + some.begin * sum_tile_size() + point * sum_point_size());
      shape.kernels[its_height - 1](block);
      block.prefetch.address += block.prefetch.step * steps * (some.size() / its_height);
    };
    if (in_taller_turns != 0) launch({0, in_taller_turns}, height + 1);
    launch({in_taller_turns, tiles}, height);
  }
}

void Winograd::transform_outputs(Range tiles, size_t panel, const float* sums) const {
  const size_t side = transforms_->outputs;
  const size_t stride = output_stride_;
  const Range columns = panels_.columns_of({panel, panel + 1});
  float discarded[kMaxTileColumns];
  for (size_t tile = tiles.begin; tile < tiles.end; ++tile, sums += sum_tile_size()) {
    const Position first = corner(tile);
    float* pixels[kMaxWinogradPoints];
    for (size_t i = 0, y = first.y; i < side; ++i, ++y) {
      const size_t width = y < rows_.output ? columns_.output : 0;
      const size_t line = (first.image * rows_.output + y) * width;
      for (size_t j = 0, x = first.x; j < side; ++j, ++x)
        pixels[i * side + j] = x < width ? output_ + (line + x) * stride + columns.begin : discarded;
    }
    transforms_->output(columns.size(), sums, sum_point_size(), at<float>(weights_.data()) + columns.begin, stage_,
                        pixels);
  }
}

}  // namespace weebill
