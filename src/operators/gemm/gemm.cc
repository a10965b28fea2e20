#include "operators/gemm/gemm.h"

#include <algorithm>
#include <numeric>

#include "base/hash.h"
#include "microkernels/gemm/gemm_packing.h"

namespace weebill {
namespace {

/// Longer blocks are cut to this, with their scale repeated, so that a long depth can be taken in pieces.
constexpr size_t kMaxBlockDepth = 256;

size_t array_count(const Gemm& gemm) {
  if (gemm.type->epilogue() != Epilogue::kNative) return gemm.has_zero_points ? 5 : 4;
  return gemm.type->requantizes() ? 2 : 1;
}

/// Σ weight for each of up to kMaxTileColumns columns, modulo 2^32.
void sum_columns(const WeightMatrix& weights, size_t columns, size_t depth, uint32_t* sums) {
  constexpr size_t kLanes = 16;
  // So many bytes can't overflow 16 bits.
  constexpr size_t kRun = 256;
  using Bytes = int8_t __attribute__((vector_size(kLanes)));
  using Words = int16_t __attribute__((vector_size(2 * kLanes)));
  const auto sum_vectors = [&](const WeightMatrix& first, size_t stride, size_t count, auto add) {
    for (size_t begin = 0; begin < count; begin += kRun) {
      Words words{};
      for (size_t index = begin; index < std::min(begin + kRun, count); ++index) {
        const auto bytes = load_unaligned<Bytes>(at(first.data, first.first + index * stride));
        words += __builtin_convertvector(bytes ^ static_cast<int8_t>(first.flip), Words);
      }
      for (size_t lane = 0; lane < kLanes; ++lane) add(lane, words[lane]);
    }
  };
  const bool has_bytes = weights.element != Element::kInt4;
  const size_t whole_columns = has_bytes && weights.column_stride == 1 ? round_down(columns, kLanes) : 0;
  const size_t whole_depth = has_bytes && weights.depth_stride == 1 ? round_down(depth, kLanes) : 0;
  std::fill_n(sums, columns, 0);
  for (size_t c = 0; c < whole_columns; c += kLanes)
    sum_vectors(weights.from(c), weights.depth_stride, depth, [&](size_t lane, int sum) { sums[c + lane] += sum; });
  for (size_t c = whole_columns; c < columns; ++c) {
    sum_vectors(weights.from(c), kLanes, whole_depth / kLanes, [&](size_t, int sum) { sums[c] += sum; });
    weights.read_integers([&](auto read) {
      for (size_t k = whole_depth; k < depth; ++k) sums[c] += read(c, k);
    });
  }
}

bool stages_input(const GemmType& type, const GemmKernels& kernels) {
  return type.is_staged() || kernels.pack_input != nullptr;
}

/// The bytes of a panel that come before depth `k`, a multiple of the group and of the block.
size_t bytes_before(const Gemm& gemm, const TileShape& shape, size_t k) {
  const size_t scales = gemm.block_depth == 0 ? 0 : k / gemm.block_depth * shape.columns;
  return panel_bytes(shape, bits_of(gemm.type->weights), k) +
         scales * (gemm.block_scale_bytes + (gemm.has_zero_points ? 1 : 0));
}

/// Fills in the arrays at `slot` for the first column of `weights`, which is `column` of the arguments. Beside an
/// integer input, whole columns come with the `sum` of their weights.
void pack_column_values(const Gemm& gemm, const GemmArguments& arguments, const WeightMatrix& weights, size_t column,
                        uint32_t sum, std::byte* slot) {
  const auto put = [&](ColumnArray array, auto value) { store_unaligned(slot + gemm.array_offset(array), value); };
  const GemmType& type = *gemm.type;
  if (array_count(gemm) == 1) {
    put(ColumnArray::kInitial, arguments.float_bias(column));
    return;
  }
  put(ColumnArray::kScales, arguments.column_scale(column));
  // As in XNNPACK, the bias of a floating-point input is in the units of the quantized weights.
  if (!type.requantizes() && !type.is_exact()) {
    put(type.is_dynamic() ? ColumnArray::kOffsets : ColumnArray::kInitial, arguments.float_bias(column));
  }
  if (gemm.block_depth != 0) {
    double scaled_sum = 0;
    for (size_t k = 0; k < gemm.depth; k += gemm.block_depth) {
      sum_columns(weights.from(0, k), 1, gemm.block_depth, &sum);
      scaled_sum += double{arguments.scale_at((column * gemm.depth + k) / arguments.block_size)} *
                    static_cast<int32_t>(sum - gemm.block_depth * gemm.weight_zero_point);
    }
    put(ColumnArray::kSums, static_cast<float>(scaled_sum));
  } else if (type.has_integer_input()) {
    sum -= static_cast<uint32_t>(gemm.depth) * arguments.weight_zero_point(column);
    if (gemm.has_zero_points) put(ColumnArray::kZeroPoints, arguments.weight_zero_point(column));
    const int32_t zero_point = arguments.flipped_zero_point(gemm.kernels->input_is_unsigned);
    put(ColumnArray::kInitial, arguments.integer_bias(column) - zero_point * sum);
    if (!type.requantizes()) put(ColumnArray::kSums, sum);
  }
}

void pack_blocks(const Gemm& gemm, const GemmArguments& arguments, const WeightMatrix& weights, size_t first_column,
                 size_t columns, const TileShape& shape, std::byte* panel) {
  const size_t blocks = gemm.depth / arguments.block_size;
  for (size_t k = 0; k < gemm.depth; k += gemm.block_depth) {
    pack_panel(shape, gemm.type->weights, weights.from(0, k), columns, gemm.block_depth, panel);
    std::byte* const scales = panel + panel_bytes(shape, bits_of(gemm.type->weights), gemm.block_depth);
    std::byte* const zero_points = scales + shape.columns * gemm.block_scale_bytes;
    panel = zero_points + (gemm.has_zero_points ? shape.columns : 0);
    if (columns < shape.columns) std::fill(scales, panel, std::byte{0});
    for (size_t c = 0, index = first_column * blocks + k / arguments.block_size; c < columns; ++c, index += blocks) {
      if (gemm.block_scale_bytes == sizeof(float)) {
        store_unaligned(scales + c * sizeof(float), arguments.scale_at(index));
      } else {
        store_unaligned(scales + c * sizeof(BFloat16), at<BFloat16>(arguments.kernel_scale)[index]);
      }
      if (gemm.has_zero_points) zero_points[c] = static_cast<std::byte>(arguments.weight_zero_point(index));
    }
  }
}

}  // namespace

Gemm Gemm::plan(const GemmArguments& arguments, size_t matrices, size_t columns, size_t taps, size_t channels) {
  const GemmKernels& kernels = arguments.type->kernels->best();
  const size_t whole_depth = stages_input(*arguments.type, kernels) ? 0 : channels;
  return plan(arguments, kernels, Panels::choose(kernels, columns, taps * channels, whole_depth), matrices, taps,
              channels);
}

Gemm Gemm::plan(const GemmArguments& arguments, const GemmKernels& kernels, const Panels& panels, size_t matrices,
                size_t taps, size_t channels) {
  const GemmType& type = *arguments.type;
  Gemm gemm{};
  gemm.type = &type;
  gemm.kernels = &kernels;
  gemm.matrices = matrices;
  gemm.channels = channels;
  gemm.depth = taps * channels;
  gemm.panels = panels;
  gemm.is_staged = stages_input(type, kernels);
  gemm.block_depth = arguments.block_size == 0 ? 0 : std::gcd(arguments.block_size, kMaxBlockDepth);
  gemm.block_scale_bytes = arguments.block_scale_element == Element::kBFloat16 ? sizeof(BFloat16) : sizeof(float);
  gemm.has_zero_points = arguments.kernel_zero_points != nullptr;
  gemm.weight_zero_point = arguments.weight_zero_point();
  gemm.codebook = arguments.codebook;
  gemm.input_zero_point = arguments.input.zero_point;
  gemm.input_flip = arguments.input_flip(gemm.kernels->input_is_unsigned);
  gemm.weight_flip = arguments.weights(0, 0).flip;
  gemm.stage = arguments.output_stage();
  gemm.epilogue_in_registers =
      type.epilogue() == Epilogue::kNative && arguments.scaled_sums_fit(matrices * panels.columns, gemm.depth);
  // A tile reads whole vectors, and its width need not be a multiple of one.
  const size_t padded_columns = (gemm.panels.count - 1) * gemm.panels.main.columns + gemm.panels.last.columns;
  gemm.array_bytes = round_up(padded_columns * kSumBytes + kCacheLineBytes / 2, kCacheLineBytes);
  gemm.panels_offset = array_count(gemm) * gemm.array_bytes;
  gemm.panel_stride = bytes_before(gemm, panels.main, round_up(gemm.depth, gemm.panels.main.step));
  gemm.matrix_bytes = round_up(gemm.weights_offset(gemm.panels.count - 1, gemm.depth), kCacheLineBytes);
  return gemm;
}

CheckedSize Gemm::bytes() const {
  const CheckedSize most = (CheckedSize(depth) + kMaxTileColumns) * (CheckedSize(panels.columns) + kMaxTileColumns) * 8;
  return most.fits() ? CheckedSize(matrix_bytes) * matrices : most;
}

uint64_t Gemm::layout() const {
  return hash_values(0, {panels.columns, panels.main.columns, panels.main.group, panels.main.step, panels.last.columns,
                         panels.last.group, panels.last.step, input_flip});
}

size_t Gemm::weights_offset(size_t panel, size_t k) const {
  const size_t start = panels_offset + panel * panel_stride;
  if (k == 0) return start;
  const TileShape& shape = panels.shape(panel);
  return start + bytes_before(*this, shape, k < depth ? k : round_up(depth, shape.step));
}

void Gemm::pack(const GemmArguments& arguments, const WeightMatrix& weights, size_t first_column, Range some_panels,
                std::byte* packed) const {
  for (size_t panel = some_panels.begin; panel < some_panels.end; ++panel) {
    const Range columns = panels.columns_of({panel, panel + 1});
    const bool is_last = panel + 1 == panels.count;
    // No byte is left unwritten, since a weights cache compares them all.
    const size_t values_end = is_last ? array_bytes : columns.end * kSumBytes;
    for (size_t array = 0; array < panels_offset; array += array_bytes) {
      std::fill(packed + array + columns.begin * kSumBytes, packed + array + values_end, std::byte{0});
    }
    if (is_last) std::fill(packed + weights_offset(panel, depth), packed + matrix_bytes, std::byte{0});

    const bool has_values = arguments.bias != nullptr || array_count(*this) > 1;
    uint32_t sums[kMaxTileColumns] = {};
    if (type->has_integer_input() && block_depth == 0)
      sum_columns(weights.from(columns.begin), columns.size(), depth, sums);
    for (size_t column = columns.begin; has_values && column < columns.end; ++column) {
      pack_column_values(*this, arguments, weights.from(column), first_column + column, sums[column - columns.begin],
                         packed + column * kSumBytes);
    }
    const TileShape& shape = panels.shape(panel);
    std::byte* target = packed + weights_offset(panel, 0);
    if (block_depth == 0) {
      pack_panel(shape, type->weights, weights.from(columns.begin), columns.size(), depth, target);
    } else {
      pack_blocks(*this, arguments, weights.from(columns.begin), first_column + columns.begin, columns.size(), shape,
                  target);
    }
  }
}

void Gemm::unpack_column(const std::byte* packed, size_t column, float* numbers) const {
  const size_t panel = column / panels.main.columns;
  const size_t piece = block_depth == 0 ? depth : block_depth;
  for (size_t k = 0; k < depth; k += piece) {
    weebill::unpack_column(panels.shape(panel), type->weights, weight_flip, packed + weights_offset(panel, k),
                           column % panels.main.columns, piece, numbers + k);
  }
}

void Gemm::pack_groups(const GemmArguments& arguments, const WeightMatrix& weights, std::byte* packed) const {
  for (size_t group = 0; group < matrices; ++group) {
    const size_t first = group * panels.columns;
    pack(arguments, weights.from(first), first, {0, panels.count}, packed + group * matrix_bytes);
  }
}

}  // namespace weebill
