#pragma once

#include <string_view>

#include "formats/tflite/vectors.h"

namespace weebill::formats::tflite {

/// Fills `dense` with the `stored` elements of a sparse tensor, and with zeros. It gives the number of indices it read.
size_t densify(const schema::Sparsity& sparsity, std::string_view stored, const graph::Value& dense);

}  // namespace weebill::formats::tflite
