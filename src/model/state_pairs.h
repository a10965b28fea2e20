#pragma once

#include <memory>
#include <span>
#include <utility>
#include <vector>

#include "model/model.h"

namespace weebill {

/// The place of an output, and that of the input that it is fed back to.
using PortPair = std::pair<size_t, size_t>;

/// By the names that exporters give caches, as present.0.key and past_key_values.0.key. It refuses a model with none.
std::vector<PortPair> find_state_pairs(const Model& model);

/// Makes the empty `model` run as `source` does, on its weights, but with the `pairs` as state. It throws a Refusal.
void keep_state(Model& model, const std::shared_ptr<Model>& source, std::span<const PortPair> pairs);

}  // namespace weebill
