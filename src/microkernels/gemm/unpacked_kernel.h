#pragma once

#include "microkernels/gemm/unpacked.h"
#include "microkernels/simd/lanes.h"

namespace weebill {
namespace {

/// A tile at the bottom edge repeats the last row.
template <class Simd, size_t Rows, size_t Vectors, bool Fetches = false, class Lanes>
WEEBILL_INLINE void multiply_unpacked_tile(const UnpackedProduct& p, size_t row, size_t column, Lanes lanes) {
  using Float = typename Simd::Float;
  Float sums[Rows][Vectors] = {};
  const float* rows[Rows];
  float* outputs[Rows];
  WEEBILL_UNROLL
  for (size_t r = 0; r < Rows; ++r) {
    rows[r] = p.a + lesser(row + r, p.rows - 1) * p.a_row_stride;
    outputs[r] = p.output + lesser(row + r, p.rows - 1) * p.output_row_stride + column;
  }
  if (p.accumulates) {
    WEEBILL_UNROLL
    for (size_t v = 0; v < Vectors; ++v) {
      const Float factor =
          p.factors == nullptr ? Simd::broadcast(1.0F) : lanes.load(p.factors + column + v * Simd::kLanes);
      WEEBILL_UNROLL
      for (size_t r = 0; r < Rows; ++r) sums[r][v] = lanes.load(outputs[r] + v * Simd::kLanes) * factor;
    }
  }
  const size_t a_stride = p.a_depth_stride;
  const size_t b_stride = p.b_stride;
  Prefetch prefetch = p.prefetch;
  for (size_t left = p.depth, a = 0, b = column; left != 0; --left, a += a_stride, b += b_stride) {
    if constexpr (Fetches) fetch_steps(prefetch, 1);
    Float line[Vectors];
    WEEBILL_UNROLL
    for (size_t v = 0; v < Vectors; ++v) line[v] = lanes.load(p.b + b + v * Simd::kLanes);
    WEEBILL_UNROLL
    for (size_t r = 0; r < Rows; ++r) {
      const Float input = Simd::broadcast(rows[r][a]);
      WEEBILL_UNROLL
      for (size_t v = 0; v < Vectors; ++v) sums[r][v] = Simd::fma(input, line[v], sums[r][v]);
    }
  }
  WEEBILL_UNROLL
  for (size_t i = 0; i < Rows * Vectors; ++i)
    lanes.store(outputs[i / Vectors] + i % Vectors * Simd::kLanes, sums[i / Vectors][i % Vectors]);
}

template <class Simd, size_t Vectors, class Lanes>
[[gnu::noinline]] void multiply_unpacked_strip(const UnpackedProduct& shared, size_t column, Lanes lanes) {
  constexpr size_t kRows = Simd::kMultipliesByLane ? 4 : 6;
  const UnpackedProduct p = shared;
  size_t row = 0;
  if (p.prefetch.step != 0 && column == 0 && p.rows != 0) {
    multiply_unpacked_tile<Simd, 4, Vectors, true>(p, row, column, lanes);
    row = 4;
  }
  for (; row + kRows <= p.rows; row += kRows) multiply_unpacked_tile<Simd, kRows, Vectors>(p, row, column, lanes);
  for (; row + 2 < p.rows; row += 4) multiply_unpacked_tile<Simd, 4, Vectors>(p, row, column, lanes);
  if (row < p.rows) multiply_unpacked_tile<Simd, 2, Vectors>(p, row, column, lanes);
}

template <class Simd>
void multiply_by_rows(const UnpackedProduct& p) {
  constexpr size_t kLanes = Simd::kLanes;
  size_t column = 0;
  const auto strips = [&]<size_t Vectors>() WEEBILL_INLINE_LAMBDA {
    for (; column + Vectors * kLanes <= p.columns; column += Vectors * kLanes)
      multiply_unpacked_strip<Simd, Vectors>(p, column, AllLanes<Simd>());
  };
  if constexpr (Simd::kRegisters == 32) {
    strips.template operator()<4>();
    strips.template operator()<3>();
  }
  strips.template operator()<2>();
  for (; column < p.columns; column += kLanes)
    multiply_unpacked_strip<Simd, 1>(p, column, FirstLanes<Simd>{lesser(p.columns - column, kLanes)});
}

template <class Simd>
void multiply_by_columns(const UnpackedProduct& shared) {
  using Float = typename Simd::Float;
  constexpr size_t kColumns = 4;
  const UnpackedProduct p = shared;
  Prefetch prefetch = p.prefetch;
  for (size_t column = 0; column < p.columns; column += kColumns) {
    fetch_steps(prefetch, kColumns);
    const float* lines[kColumns];
    WEEBILL_UNROLL
    for (size_t c = 0; c < kColumns; ++c) lines[c] = p.b + lesser(column + c, p.columns - 1) * p.b_stride;
    for (size_t row = 0; row < p.rows; ++row) {
      Float sums[kColumns] = {};
      for_each_vector<Simd>(p.depth, [&](size_t k, auto lanes) WEEBILL_INLINE_LAMBDA {
        const Float input = lanes.load(p.a + row * p.a_row_stride + k);
        WEEBILL_UNROLL
        for (size_t c = 0; c < kColumns; ++c) sums[c] = Simd::fma(input, lanes.load(lines[c] + k), sums[c]);
      });
      WEEBILL_UNROLL
      for (size_t c = 0; c < kColumns; ++c)
        p.output[row * p.output_row_stride + lesser(column + c, p.columns - 1) * p.output_column_stride] =
            Simd::sum_lanes(sums[c]);
    }
  }
}

template <class Simd>
constexpr UnpackedKernels unpacked_kernels() {
  return {multiply_by_rows<Simd>, multiply_by_columns<Simd>};
}

}  // namespace
}  // namespace weebill
