#pragma once

#include <string>

#include "bench/models/model.h"
#include "bench/support/race.h"

namespace weebill::bench {

/// Such as "depthwise 3x3/2 112x112x96 -> 56x56x96".
std::string describe(const Layer& layer);

/// Times each layer in place, within whole runs, and prints it beside the FP32 peak and beside `peer` unless that is
/// NULL. The sums for each kind of layer follow.
void report_layers(const Model& model, const Model* peer, const RaceRules& rules);

}  // namespace weebill::bench
