// The sums of products that convolutions and matrix products share.
#pragma once

#include "backends/reference/formula.h"

namespace weebill::backends::reference {

/// Of a node's input and filter. Those of quantized bytes are exact, since a double has 53 bits.
class Products {
 public:
  /// The sums start as the bias, if there is one.
  explicit Products(Call& node);

  /// Adds to an output's sum `count` neighbouring inputs, times weights that are `stride` apart.
  void add(size_t output, size_t first_input, size_t first_weight, size_t count, size_t stride = 1);
  /// Each sum has had at most `depth` terms.
  void give(size_t depth) const;

  Reals weights;

 private:
  Call& node_;
  Reals inputs_;
  Reals sums_;
  Reals magnitudes_;
};

}  // namespace weebill::backends::reference
