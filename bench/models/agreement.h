#pragma once

#include "bench/models/model.h"

namespace weebill::bench {

/// Runs two models that share their buffers. Throws, naming the first layer that differs, unless their results agree.
void check_results(const Model& ours, const Model& peer);

}  // namespace weebill::bench
