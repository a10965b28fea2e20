#include "operators/gemm/gemm.h"

#include <algorithm>
#include <numeric>

#include "base/hash.h"
#include "microkernels/gemm/gemm_packing.h"

namespace weebill {
namespace {

/// Longer blocks are cut to this, with their scale repeated, so that a long depth can be taken in pieces.
constexpr size_t kMaxBlockDepth = 256;

size_t array_count(const GemmType& type) {
  if (type.finish() != Epilogue::kNative) return 4;
  return is_integer(type.output) ? 2 : 1;
}

/// Σ (weight − its zero point), modulo 2^32.
uint32_t sum_column(const Gemm& gemm, const WeightMatrix& column, size_t depth) {
  uint32_t sum = 0;
  column.read_integers([&](auto read) {
    for (size_t k = 0; k < depth; ++k) sum += read(0, k);
  });
  return sum - static_cast<uint32_t>(depth) * gemm.weight_zero_point;
}

BFloat16 block_scale(const Gemm& gemm, const GemmArguments& arguments, size_t column, size_t k) {
  return at<BFloat16>(arguments.kernel_scale)[(column * gemm.depth + k) / arguments.block_size];
}

/// Fills in the arrays at `slot` for the first column of `weights`, which is `column` of the arguments.
void pack_column_values(const Gemm& gemm, const GemmArguments& arguments, const WeightMatrix& weights, size_t column,
                        std::byte* slot) {
  const auto put = [&](ColumnArray array, auto value) { store_unaligned(slot + gemm.array_offset(array), value); };
  const GemmType& type = *gemm.type;
  if (array_count(type) == 1) {
    put(ColumnArray::kInitial, arguments.float_bias(column));
    return;
  }
  put(ColumnArray::kScales, arguments.column_scale(column));
  // As in XNNPACK, the bias of a floating-point input is in the units of the quantized weights.
  if (!is_integer(type.output)) {
    put(type.is_dynamic() ? ColumnArray::kOffsets : ColumnArray::kInitial, arguments.float_bias(column));
  }
  if (gemm.block_depth != 0) {
    double sum = 0;
    for (size_t k = 0; k < gemm.depth; k += gemm.block_depth) {
      const auto block_sum = static_cast<int32_t>(sum_column(gemm, weights.from(0, k), gemm.block_depth));
      sum += double{to_float(block_scale(gemm, arguments, column, k))} * block_sum;
    }
    put(ColumnArray::kSums, static_cast<float>(sum));
  } else if (is_integer(type.input)) {
    const uint32_t sum = sum_column(gemm, weights, gemm.depth);
    const int32_t zero_point = arguments.flipped_zero_point(gemm.kernels->input_is_unsigned);
    put(ColumnArray::kInitial, arguments.integer_bias(column) - zero_point * sum);
    if (type.is_dynamic()) put(ColumnArray::kSums, sum);
  }
}

void pack_blocks(const Gemm& gemm, const GemmArguments& arguments, const WeightMatrix& weights, size_t first_column,
                 size_t columns, const TileShape& shape, std::byte* panel) {
  for (size_t k = 0; k < gemm.depth; k += gemm.block_depth) {
    pack_panel(shape, Encoding::kNibble, weights.from(0, k), columns, gemm.block_depth, panel);
    auto* scales = at<BFloat16>(panel, panel_bytes(shape, 4, 0, gemm.block_depth));
    for (size_t c = 0; c < shape.columns; ++c) {
      scales[c] = c < columns ? block_scale(gemm, arguments, first_column + c, k) : BFloat16{};
    }
    panel = at(scales + shape.columns);
  }
}

}  // namespace

Gemm Gemm::plan(const GemmArguments& arguments, size_t matrices, size_t columns, size_t taps, size_t channels) {
  const GemmType& type = *arguments.type;
  Gemm gemm{};
  gemm.type = &type;
  gemm.kernels = &type.kernels->best();
  gemm.matrices = matrices;
  gemm.channels = channels;
  gemm.depth = taps * channels;
  gemm.panels = Panels::choose(*gemm.kernels, columns, gemm.depth, type.is_staged() ? 0 : channels);
  gemm.block_depth = arguments.block_size == 0 ? 0 : std::gcd(arguments.block_size, kMaxBlockDepth);
  gemm.weight_zero_point = arguments.weight_zero_point();
  gemm.input_zero_point = arguments.input.zero_point;
  gemm.input_flip = arguments.input_flip(gemm.kernels->input_is_unsigned);
  gemm.stage = arguments.output_stage();
  gemm.finish_in_registers =
      type.finish() == Epilogue::kNative && arguments.scaled_sums_fit(matrices * columns, gemm.depth);
  // A tile reads whole vectors, and its width need not be a multiple of one.
  const size_t padded_columns = (gemm.panels.count - 1) * gemm.panels.main->columns + gemm.panels.last->columns;
  gemm.array_bytes = round_up(padded_columns * kSumBytes + kCacheLineBytes / 2, kCacheLineBytes);
  gemm.panels_offset = array_count(type) * gemm.array_bytes;
  gemm.panel_stride = panel_bytes(*gemm.panels.main, bits_of(type.weights), gemm.block_depth,
                                  round_up(gemm.depth, gemm.panels.main->step));
  gemm.matrix_bytes = round_up(gemm.weights_offset(gemm.panels.count - 1, gemm.depth), kCacheLineBytes);
  return gemm;
}

CheckedSize Gemm::bytes() const {
  const CheckedSize most = (CheckedSize(depth) + kMaxTileColumns) * (CheckedSize(panels.columns) + kMaxTileColumns) * 8;
  return most.fits() ? CheckedSize(matrix_bytes) * matrices : most;
}

uint64_t Gemm::layout() const {
  return hash_values(0, {panels.columns, panels.main->columns, panels.main->group, panels.main->step,
                         panels.last->columns, panels.last->group, panels.last->step, input_flip});
}

size_t Gemm::weights_offset(size_t panel, size_t k) const {
  const size_t start = panels_offset + panel * panel_stride;
  if (k == 0) return start;
  const TileShape& shape = panels.shape(panel);
  return start + panel_bytes(shape, bits_of(type->weights), block_depth, k < depth ? k : round_up(depth, shape.step));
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

    const bool has_values = arguments.bias != nullptr || array_count(*type) > 1;
    for (size_t column = columns.begin; has_values && column < columns.end; ++column) {
      pack_column_values(*this, arguments, weights.from(column), first_column + column, packed + column * kSumBytes);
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

void Gemm::pack_groups(const GemmArguments& arguments, const WeightMatrix& weights, std::byte* packed) const {
  for (size_t group = 0; group < matrices; ++group) {
    const size_t first = group * panels.columns;
    pack(arguments, weights.from(first), first, {0, panels.count}, packed + group * matrix_bytes);
  }
}

}  // namespace weebill
