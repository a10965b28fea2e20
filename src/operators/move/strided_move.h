#pragma once

#include <xnnpack.h>

#include <array>
#include <cstddef>
#include <span>

#include "microkernels/move/move.h"
#include "operators/operator.h"

namespace weebill {

/// An operator that moves each element to a place that is linear in its indices. A subclass only describes the axes.
class StridedMove : public Operator {
 public:
  [[nodiscard]] Status create(size_t element_bytes);
  [[nodiscard]] Status setup(const void* input, void* output);

  bool is_empty() const final { return bytes_ == 0; }
  void run(const Threads& threads) const final;

 protected:
  size_t element_bytes() const { return element_bytes_; }

  /// `axes` are at most kMaxRank, in the output's order. Here their strides count elements, as does the
  /// offset of the first element read. The caller has checked that both tensors are addressable.
  void plan(std::span<const MoveAxis> axes, size_t input_offset = 0);

  /// Plans the transposition of a dense tensor: the output's axis i is the input's axis `order[i]`. Refuses a size that
  /// overflows.
  [[nodiscard]] Status plan_transpose(std::span<const size_t> shape, const size_t* order);

  /// Gives the strides of a dense tensor, in elements. Refuses a size that overflows.
  [[nodiscard]] Status dense_strides(std::span<const size_t> shape, size_t* strides) const;

 private:
  /// Outermost first: plain loops, a MoveBlock's three axes, and the bytes of its element.
  using Axes = std::array<MoveAxis, kMaxRank + 1>;

  void move(const Axes& axes, const std::byte* input, std::byte* output) const;

  const MoveKernels* kernels_ = nullptr;
  size_t element_bytes_ = 0;

  Axes axes_{};
  MoveKernel kernel_ = nullptr;
  size_t bytes_ = 0;
  size_t input_offset_ = 0;

  const std::byte* input_ = nullptr;
  std::byte* output_ = nullptr;
};

}  // namespace weebill
