#pragma once

#include <cstddef>
#include <string>

#include "bench/models/model.h"
#include "bench/support/race.h"

namespace weebill::bench {

/// One model in both libraries.
struct ModelPair {
  /// Throws unless their results agree.
  ModelPair(const std::string& name, size_t threads, Library subject);

  const ModelSpec spec;
  const Parameters parameters;
  Model ours;
  Model peer;
};

std::string describe_times(double seconds, double peer_seconds);

struct ModelResult {
  double seconds;
  double peer_seconds;
  double ratio;
  /// The FP32 peak in FLOP/s, and each library's share of it.
  double peak;
  double share;
  double peer_share;

  std::string times() const { return describe_times(seconds, peer_seconds); }
  std::string peak_and_peer() const;
};

ModelResult race_models(const ModelPair& models, const RaceRules& rules);

}  // namespace weebill::bench
