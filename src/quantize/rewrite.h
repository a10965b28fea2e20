#pragma once

#include <map>
#include <set>
#include <string>

#include "model/model.h"
#include "quantize/statistics.h"

namespace weebill::quantize {

struct Options {
  Element element = Element::kInt8;
  /// 100 takes the whole range.
  double percentile = 100;
  /// The names of nodes that stay FP32.
  std::set<std::string, std::less<>> kept_float;

  /// Short Fourier transforms are written as products, and rounding those would drown a spectrum's quiet bins.
  bool keeps_float(const graph::Origin& origin) const {
    const std::string_view type = origin.type;
    return kept_float.contains(origin.name) || type == "DFT" || type == "STFT" || type == "RFFT2D";
  }
};

/// How a rewrite turned out. The keys are values of the FP32 graph.
struct Rewrite {
  /// For the output of each node that now computes on integers, that node's index.
  std::map<graph::ValueId, size_t> layers;
  /// What each channel of a tensor is multiplied by before it is quantized, where that isn't 1.
  std::map<graph::ValueId, std::vector<float>> gains;
  /// The range of a tensor whose reader has no use for what lies outside it.
  std::map<graph::ValueId, graph::Clamp> borrowed_ranges;
};

/// Gives `target` the graph of `source` with integer nodes wherever they can be. It has yet to go through
/// fuse_blocks().
Rewrite rewrite(graph::Graph& source, const std::vector<Statistics>& statistics, const Options& options, Model& target);

}  // namespace weebill::quantize
