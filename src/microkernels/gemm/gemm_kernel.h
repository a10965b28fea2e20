// The one matrix-product tile. What it multiplies, and how, comes from a Product, which derives from ProductDefaults:
//
//   Simd, Element, Sum   the traits, an input element, and a vector of sums
//   kGroup               the depth that one multiply-add takes
//   kWeightBits          the size of a packed weight
//   load_weights<Phase>(address)
//
// and either  broadcast(const Element*)  and  multiply_add(sum, input, weights),
// or, if kByLane,  load_lanes(const Element*, const Element*)  and  multiply_add_lane<Phase>(sum, inputs, weights).
#pragma once

#include <cstddef>
#include <tuple>
#include <type_traits>
#include <utility>

#include "base/arithmetic.h"
#include "base/compiler.h"
#include "microkernels/gemm/gemm.h"
#include "microkernels/move/transpose_kernel.h"
#include "microkernels/prefetch.h"

namespace weebill {
namespace {

struct ProductDefaults {
  /// Multiply-adds per sum each time round the inner loop.
  static constexpr size_t kPhases = 1;
  /// Whether inputs wait in registers while weights pass by, not the other way round.
  static constexpr bool kByLane = false;
  /// Lanes that share a column, and rows that share a vector. With more than one of either, fold() sorts them out.
  static constexpr size_t kLanesPerColumn = 1;
  static constexpr size_t kRowsPerSum = 1;
  /// Whether an input row may be several segments. Staged rows never are.
  static constexpr bool kTakesSegments = true;
  /// Whether the product has an accumulate() of its own, for a whole segment.
  static constexpr bool kAccumulates = false;
  /// Whether it has finish(block, sums, row, column, columns), for sums that are still in registers.
  static constexpr bool kFinishes = false;
  /// A product of one phase, for a depth that is no multiple of the step. Without one, the rows must be padded.
  using Remainder = void;
};

/// How far ahead a tile that spans panels fetches each of them.
constexpr size_t kStreamAhead = 512;

template <class P>
constexpr size_t kColumnsPerSum = P::Simd::kLanes / P::kLanesPerColumn;

/// Two phases of 4-bit weights share their bytes.
template <class P>
constexpr size_t kPhasesPerLoad = P::kWeightBits == 4 ? 2 : 1;

template <class P>
constexpr size_t kWeightVectorBytes = kColumnsPerSum<P> * P::kGroup * P::kWeightBits * kPhasesPerLoad<P> / 8;

/// Where the inner loop has got to. Inputs are at rows[r] + offset. A tile may span several panels of PanelVectors.
template <size_t PanelVectors>
struct Cursor {
  static constexpr size_t kPanelVectors = PanelVectors;

  size_t offset;
  const std::byte* weights;
  size_t panel_stride;
  Prefetch prefetch;

  /// Vector v of the tile, `line` lines on, if each takes `bytes`.
  WEEBILL_INLINE const std::byte* vector(size_t line, size_t v, size_t bytes) const {
    return weights + v / PanelVectors * panel_stride + (line * PanelVectors + v % PanelVectors) * bytes;
  }
};

template <size_t Phase, class P>
WEEBILL_INLINE auto load_weights(const P& product, const auto& cursor, size_t v) {
  return product.template load_weights<Phase>(cursor.vector(Phase / kPhasesPerLoad<P>, v, kWeightVectorBytes<P>));
}

/// One step, in which a line of weights waits in registers while the inputs pass by.
template <size_t Phase = 0, class P, class Sum, size_t Rows, size_t Vectors>
WEEBILL_INLINE void multiply_phases(const P& product, Sum (&sums)[Rows][Vectors], const std::byte* const (&rows)[Rows],
                                    const auto& cursor) {
  decltype(load_weights<Phase>(product, cursor, 0)) weights[Vectors];
  WEEBILL_UNROLL
  for (size_t r = 0; r < Rows; ++r) {
    const auto input = P::broadcast(at<typename P::Element>(rows[r], cursor.offset) + Phase * P::kGroup);
    WEEBILL_UNROLL
    for (size_t v = 0; v < Vectors; ++v) {
      if (r == 0) weights[v] = load_weights<Phase>(product, cursor, v);
      sums[r][v] = P::multiply_add(sums[r][v], input, weights[v]);
    }
  }
  if constexpr (Phase + 1 < P::kPhases) multiply_phases<Phase + 1>(product, sums, rows, cursor);
}

/// One step of a single row. Nothing is used twice, so each vector goes through all its phases before the next is
/// loaded.
template <class P, class Sum, size_t Vectors, size_t... Phase>
WEEBILL_INLINE void multiply_row(const P& product, Sum (&sums)[Vectors], const std::byte* row, const auto& cursor,
                                 std::index_sequence<Phase...>) {
  const auto* inputs = at<typename P::Element>(row, cursor.offset);
  WEEBILL_UNROLL
  for (size_t v = 0; v < Vectors; ++v) {
    ((sums[v] =
          P::multiply_add(sums[v], P::broadcast(inputs + Phase * P::kGroup), load_weights<Phase>(product, cursor, v))),
     ...);
  }
}

/// One step, in which the inputs wait while the weights pass by. Each vector of them is loaded a turn before it is
/// needed, for cores that run in order.
template <size_t Stage = 0, class P, class Input, size_t Rows, size_t Vectors>
WEEBILL_INLINE void multiply_lanes(const P& product, typename P::Sum (&sums)[Rows][Vectors],
                                   const Input (&inputs)[Rows], const auto& cursor, auto weights) {
  constexpr size_t kNext = (Stage + 1) % (P::kPhases * Vectors);
  const auto next = kNext == 0 ? weights : load_weights<kNext / Vectors>(product, cursor, kNext % Vectors);
  keep_order();
  WEEBILL_UNROLL
  for (size_t r = 0; r < Rows; ++r) {
    auto& sum = sums[r][Stage % Vectors];
    sum = P::template multiply_add_lane<Stage / Vectors>(sum, inputs[r], weights);
  }
  if constexpr (kNext != 0) multiply_lanes<kNext>(product, sums, inputs, cursor, next);
}

/// Adds whole steps to `sums` until the cursor's offset reaches `end`, which it must not have done yet.
template <class P, class Sum, size_t Rows, size_t SumRows, size_t Vectors, size_t PanelVectors>
WEEBILL_INLINE void multiply_steps(const P& product, Sum (&sums)[SumRows][Vectors],
                                   const std::byte* const (&rows)[Rows], Cursor<PanelVectors>& cursor, size_t end) {
  using Element = typename P::Element;
  do {
    if constexpr (Vectors == PanelVectors) {
      __builtin_prefetch(bits_as<const void*>(cursor.prefetch.address), 0, 2);
      cursor.prefetch.address += cursor.prefetch.step;
    } else {
      WEEBILL_UNROLL
      for (size_t v = 0; v < Vectors; v += PanelVectors) prefetch_to_read(cursor.vector(0, v, 0), kStreamAhead);
    }
    if constexpr (P::kByLane) {
      const auto first_weights = load_weights<0>(product, cursor, 0);
      const auto input = [&](size_t r)
                             WEEBILL_INLINE_LAMBDA { return at<Element>(rows[lesser(r, Rows - 1)], cursor.offset); };
      decltype(P::load_lanes(input(0), input(0))) inputs[SumRows];
      WEEBILL_UNROLL
      for (size_t r = 0; r < SumRows; ++r) {
        inputs[r] = P::load_lanes(input(r * P::kRowsPerSum), input((r + 1) * P::kRowsPerSum - 1));
      }
      multiply_lanes(product, sums, inputs, cursor, first_weights);
    } else if constexpr (Rows == 1) {
      multiply_row(product, sums[0], rows[0], cursor, std::make_index_sequence<P::kPhases>());
    } else {
      multiply_phases(product, sums, rows, cursor);
    }
    cursor.weights += divide_up(P::kPhases, kPhasesPerLoad<P>) * PanelVectors * kWeightVectorBytes<P>;
    cursor.offset += P::kPhases * P::kGroup * sizeof(Element);
  } while (cursor.offset < end);
  if constexpr (!std::is_same_v<Sum, typename P::Simd::Float>) pin_all(sums);
}

/// Adds the products of the tile whose first row is `row`.
template <class P, size_t Rows, size_t SumRows, size_t Vectors>
WEEBILL_INLINE void multiply_segments(const GemmBlock& block, typename P::Sum (&sums)[SumRows][Vectors], size_t row,
                                      auto& cursor) {
  const P product(block);
  const size_t begin = row * block.input_stride;
  const size_t end = begin + block.depth * sizeof(typename P::Element);
  const std::byte* const* table = block.inputs;
  size_t segments = block.segments;
  do {
    const std::byte* rows[Rows];
    WEEBILL_UNROLL
    for (size_t r = 0; r < Rows; ++r) rows[r] = table[r];
    cursor.offset = begin;
    if constexpr (P::kAccumulates) {
      product.accumulate(sums, rows, cursor, end);
    } else if constexpr (P::kPhases == 1 || std::is_void_v<typename P::Remainder>) {
      multiply_steps(product, sums, rows, cursor, end);
    } else {
      const size_t whole_steps = begin + round_down(block.depth, P::kPhases) * sizeof(typename P::Element);
      if (cursor.offset < whole_steps) multiply_steps(product, sums, rows, cursor, whole_steps);
      if (cursor.offset < end) multiply_steps(typename P::Remainder(block), sums, rows, cursor, end);
    }
    table += kMaxTileRows;
  } while (P::kTakesSegments && --segments != 0);
}

constexpr size_t kSpilledStride = kMaxTileColumns * kSumBytes;

/// This goes through memory because a branch that changed the sums in their registers would have GCC spill them.
template <class Simd, size_t Vectors>
[[gnu::noinline]] void add_corrections(const std::byte* initial, size_t stride, const uint32_t* corrections,
                                       size_t rows, std::byte* corrected) {
  for (size_t r = 0; r < rows; ++r, initial += stride, corrected += kSpilledStride) {
    WEEBILL_UNROLL
    for (size_t c = 0; c < Vectors * Simd::kLanes; c += Simd::kLanes) {
      Simd::store(at<uint32_t>(corrected) + c, Simd::load(at<uint32_t>(initial) + c) + corrections[r]);
    }
  }
}

template <class P, size_t Rows, size_t Vectors>
WEEBILL_INLINE void multiply_tile(const GemmBlock& block, size_t row, size_t column, auto& cursor) {
  using Sum = typename P::Sum;
  constexpr size_t kLanes = P::Simd::kLanes;
  constexpr size_t kColumns = Vectors * kColumnsPerSum<P>;
  constexpr size_t kWidth = divide_up(kColumns, kLanes);
  static_assert(Rows <= kMaxTileRows && kColumns <= kMaxTileColumns);

  Sum sums[Rows][kWidth];
  alignas(kCacheLineBytes) std::byte spilled[Rows * kSpilledStride];
  const std::byte* initial = block.initial + row * block.initial_stride + column * kSumBytes;
  size_t initial_stride = block.initial_stride;
  if constexpr (std::is_same_v<Sum, typename P::Simd::Uint>) {
    if (block.corrections != nullptr) {
      add_corrections<typename P::Simd, kWidth>(initial, initial_stride, block.corrections + row, Rows, spilled);
      initial = spilled;
      initial_stride = kSpilledStride;
    }
  }
  const auto start_from_initial = [&](auto start) WEEBILL_INLINE_LAMBDA {
    WEEBILL_UNROLL
    for (size_t r = 0; r < Rows; ++r, initial += initial_stride) {
      WEEBILL_UNROLL
      for (size_t v = 0; v < kWidth; ++v) sums[r][v] = start(load_unaligned<Sum>(initial + v * sizeof(Sum)), r, v);
    }
  };
  if constexpr (P::kLanesPerColumn == 1) {
    start_from_initial([](Sum first, size_t, size_t) WEEBILL_INLINE_LAMBDA { return first; });
    multiply_segments<P, Rows>(block, sums, row, cursor);
  } else {
    Sum unfolded[divide_up(Rows, P::kRowsPerSum)][Vectors] = {};
    multiply_segments<P, Rows>(block, unfolded, row, cursor);
    start_from_initial([&](Sum first, size_t r, size_t v) WEEBILL_INLINE_LAMBDA {
      const auto& line = unfolded[r / P::kRowsPerSum];
      return first + P::fold(line[2 * v], 2 * v + 1 < Vectors ? line[(2 * v + 1) % Vectors] : Sum{}, r);
    });
  }

  const size_t columns = lesser(block.columns - column, kColumns);
  if constexpr (P::kFinishes && kWidth <= 4) {
    constexpr size_t kFewestColumns = P::Simd::kPartialIsFree ? (kWidth - 1) * kLanes + 1 : kColumns;
    if (block.finish_in_registers && columns >= kFewestColumns) [[likely]] {
      P::finish(block, sums, row, column, columns);
      return;
    }
  }
  const bool is_partial = block.partial != nullptr;
  const size_t stride = is_partial ? block.partial_stride : kSpilledStride;
  std::byte* target = is_partial ? block.partial + row * stride + column * kSumBytes : spilled;
  WEEBILL_UNROLL
  for (size_t r = 0; r < Rows; ++r, target += stride) {
    WEEBILL_UNROLL
    for (size_t v = 0; v < kWidth; ++v) store_unaligned(target + v * sizeof(Sum), sums[r][v]);
  }
  if (!is_partial) block.finish(block, {spilled, row, Rows, column, columns});
}

template <class P, size_t Rows, size_t Vectors>
void multiply_block(const GemmBlock& block) {
  constexpr size_t kColumns = Vectors * kColumnsPerSum<P>;
  // One row takes several panels abreast: its few sums would wait on each other, and memory serves several streams
  // faster than one.
  constexpr bool kCanSpan = Rows == 1 && P::kLanesPerColumn == 1 && P::Simd::kLanes > 1 && Vectors > 1;
  constexpr size_t kMostVectors = 8 / kPhasesPerLoad<P>;
  constexpr size_t kAbreast = kCanSpan ? lesser(kMaxTileColumns / kColumns, kMostVectors / Vectors) : 1;
  Cursor<Vectors> cursor{0, nullptr, block.panel_stride, block.prefetch};
  for (size_t row = 0; row < block.rows; row += Rows) {
    const std::byte* panel = block.weights;
    size_t column = 0;
    if constexpr (kAbreast > 1) {
      for (; column + kAbreast * kColumns <= block.columns; column += kAbreast * kColumns) {
        cursor.weights = panel;
        multiply_tile<P, Rows, kAbreast * Vectors>(block, row, column, cursor);
        panel += kAbreast * block.panel_stride;
      }
    }
    for (; column < block.columns; column += kColumns, panel += block.panel_stride) {
      cursor.weights = panel;
      multiply_tile<P, Rows, Vectors>(block, row, column, cursor);
    }
  }
}

template <class P>
consteval MoveKernel group_transposer() {
  if constexpr (P::Simd::kLanes == 1 || P::kWeightBits == 4) {
    return nullptr;
  } else {
    constexpr size_t kIndex = __builtin_ctzl(P::kGroup * P::kWeightBits / 8);
    using Group = std::tuple_element_t<kIndex, std::tuple<uint8_t, uint16_t, uint32_t, uint64_t>>;
    return transpose_tiles<Group, sizeof(typename P::Sum)>;
  }
}

/// The kernels for tiles of `Vectors` sums across, and of every height up to `Rows`.
template <class P, size_t Rows, size_t Vectors>
consteval TileShape tile() {
  return []<size_t... Less>(std::index_sequence<Less...>) {
    return TileShape{Vectors * kColumnsPerSum<P>,
                     Rows,
                     Vectors / P::kRowsPerSum,
                     P::kGroup,
                     P::kGroup * P::kPhases,
                     group_transposer<P>(),
                     {multiply_block<P, Less + 1, Vectors>...}};
  }(std::make_index_sequence<Rows>());
}

/// For narrow outputs. Two neighbouring groups of the input are broadcast as one 64-bit element, and each column takes
/// two lanes, so that 8, 24 or 40 columns leave no lane empty and 16 need half the broadcasts.
template <class P>
struct Paired : P {
  static_assert(!P::kAccumulates, "its accumulate() would take single groups");
  using P::P;
  using typename P::Sum;
  static constexpr size_t kPhases = 1;
  static constexpr size_t kGroup = 2 * P::kGroup;
  static constexpr size_t kLanesPerColumn = 2;

  static WEEBILL_INLINE auto broadcast(const typename P::Element* input) {
    using Pairs = Vector<uint64_t, P::Simd::kLanes / 2>;
    return bits_as<decltype(P::broadcast(input))>(load_unaligned<uint64_t>(input) + Pairs{});
  }

  static WEEBILL_INLINE Sum fold(Sum low, Sum high, size_t /*row*/) {
    return [&]<size_t... Lane>(std::index_sequence<Lane...>) WEEBILL_INLINE_LAMBDA {
      return __builtin_shufflevector(low, high, 2 * Lane...) + __builtin_shufflevector(low, high, 2 * Lane + 1 ...);
    }(std::make_index_sequence<P::Simd::kLanes>());
  }
};

/// Epilogue::kScaledToFloat and kScaledToHalf, from sums of type T. It fuses nothing, so every set gives the same bits.
template <class Simd, class T, class Output>
void finish_scaled(const GemmBlock& block, const TileSums& tile) {
  const auto low = Simd::broadcast(block.stage.min);
  const auto high = Simd::broadcast(block.stage.max);
  for (size_t r = 0; r < tile.rows; ++r) {
    const auto terms = block.quantization == nullptr ? xnn_quantization_params{0, 1} : block.quantization[tile.row + r];
    const T* sums = at<T>(tile.sums) + r * kMaxTileColumns;
    Output* output = at<Output>(block.output, (tile.row + r) * block.output_stride) + tile.column;
    for_each_vector<Simd>(tile.columns, [&](size_t c, auto lanes) WEEBILL_INLINE_LAMBDA {
      const size_t column = tile.column + c;
      auto sum = Simd::load(sums + c);
      sum -= static_cast<T>(terms.zero_point) * Simd::load(at<T>(block.column_sums) + column);
      typename Simd::Float value;
      if constexpr (std::is_integral_v<T>) {
        value = Simd::to_float(bits_as<typename Simd::Int>(sum));
      } else {
        value = sum;
      }
      value = value * terms.scale * Simd::load(block.scales + column) + Simd::load(block.offsets + column);
      lanes.store(output + c, Simd::clamp(value, low, high));
    });
  }
}

}  // namespace
}  // namespace weebill
