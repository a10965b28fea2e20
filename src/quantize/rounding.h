// Rounds weights to the integers that stand for them best. Each function gives the sum of the squared errors.
#pragma once

#include <cstdint>
#include <span>

#include "common/half.h"

namespace weebill::quantize {

/// To the integers from −127 to 127.
double round_to_bytes(std::span<const float> weights, int8_t* bytes, float& scale);

/// A multiple of 16 weights, to the integers from 0 to 15. It searches for the scale and the zero point, since clipping
/// the extremes often pays.
double round_to_nibbles(std::span<const float> weights, uint8_t* nibbles, BFloat16& scale, uint8_t& zero_point);

}  // namespace weebill::quantize
