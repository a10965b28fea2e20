#pragma once

#include <cstddef>

#include "base/arithmetic.h"
#include "base/compiler.h"

namespace weebill {

/// How a window slides along one axis of an input of known length.
struct WindowAxis {
  size_t input;
  size_t output;
  size_t taps;
  size_t stride;
  size_t dilation;
  size_t pad_before;

  /// The input index that a tap reads for an output index. In the padding it wraps round, or is `input` or more.
  WEEBILL_INLINE constexpr size_t input_index(size_t output_index, size_t tap) const {
    return output_index * stride + tap * dilation - pad_before;
  }

  /// The taps of an output that fall inside the input. There may be none.
  WEEBILL_INLINE constexpr Range inside_taps(size_t output_index) const {
    const size_t start = output_index * stride;
    size_t begin = subtract_or_zero(pad_before, start);
    size_t end = subtract_or_zero(pad_before + input, start);
    if (dilation != 1) {
      begin = divide_up(begin, dilation);
      end = divide_up(end, dilation);
    }
    return {lesser(begin, taps), lesser(end, taps)};
  }

  /// The outputs whose taps all fall inside the input. There may be none.
  WEEBILL_INLINE constexpr Range inside_outputs() const {
    const size_t end = lesser(divide_up(subtract_or_zero(pad_before + input, (taps - 1) * dilation), stride), output);
    return {lesser(divide_up(pad_before, stride), end), end};
  }

  /// The inputs that some `outputs` read. There may be none.
  WEEBILL_INLINE constexpr Range inputs_of(Range outputs) const {
    const size_t end = (outputs.end - 1) * stride + (taps - 1) * dilation + 1;
    return {lesser(subtract_or_zero(outputs.begin * stride, pad_before), input),
            lesser(subtract_or_zero(end, pad_before), input)};
  }

  /// The axis with its outputs counted from `first`, and its inputs from the first that is then read.
  WEEBILL_INLINE constexpr WindowAxis from(size_t first) const {
    return {input - inputs_of({first, first + 1}).begin, output, taps, stride, dilation,
            subtract_or_zero(pad_before, first * stride)};
  }

  /// Whether output i reads input i and nothing else.
  WEEBILL_INLINE constexpr bool is_identity() const {
    return taps == 1 && stride == 1 && pad_before == 0 && output == input;
  }
};

}  // namespace weebill
