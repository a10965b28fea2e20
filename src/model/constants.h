// Frees the constants of a model that it no longer needs, in storage of their own or in its copies of files.
#pragma once

#include <unordered_set>

#include "model/model.h"

namespace weebill {

using HeldValues = std::unordered_set<const graph::Value*>;

/// An importer may hold some that no node reads yet.
void free_unread_constants(Model& model, const HeldValues& held = {});

/// Packs the weights for the cpu backend, and frees each as soon as only its packed form will be read. The constants
/// keep their addresses, by which sessions find that form.
void keep_only_packed_weights(Model& model);

}  // namespace weebill
