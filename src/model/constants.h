// Frees the constants of a model that it no longer needs, in storage of their own or in its copies of files.
#pragma once

#include "model/model.h"

namespace weebill {

void free_unread_constants(Model& model);

/// Packs the weights for the cpu backend, and frees each as soon as only its packed form will be read. The constants
/// keep their addresses, by which sessions find that form.
void keep_only_packed_weights(Model& model);

}  // namespace weebill
