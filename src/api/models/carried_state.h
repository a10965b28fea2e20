#pragma once

#include <optional>
#include <vector>

#include "graph/runtime.h"
#include "model/model.h"

namespace weebill {

/// What a session holds of its model's state pairs. Only commit() changes what the next run sees, so a run that fails
/// leaves it as it was, and a fork waits while it changes.
class CarriedState {
 public:
  /// It starts empty. The model outlives it.
  void start(const Model& model);

  // A run calls these before its reshape, after it, and at its end.
  [[nodiscard]] Status give_shapes(graph::Runtime& runtime);
  [[nodiscard]] Status bind(graph::Runtime& runtime);
  [[nodiscard]] Status commit(const graph::Runtime& runtime);

  void clear();
  [[nodiscard]] Status copy_from(const CarriedState& other);
  /// How many tokens its longest cache has.
  size_t length() const;
  [[nodiscard]] Status cut(size_t length);

 private:
  struct Tensor {
    /// In the layout of the pair's values. It has none while it is empty.
    std::optional<graph::Shape> shape;
    Buffer current;
    /// Where a run writes, unless it works in place.
    Buffer next;
  };

  graph::Shape first_shape(const StatePair& pair, const graph::Runtime& runtime) const;
  size_t bytes_of(size_t index) const;

  const Model* model_ = nullptr;
  std::vector<Tensor> tensors_;
};

}  // namespace weebill
