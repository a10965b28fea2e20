#pragma once

#include <cstddef>

#include "base/memory.h"
#include "base/threads.h"
#include "operators/gemm/gemm_loops.h"

namespace weebill {

/// Right-hand matrices of one shape, and room to pack them in: once at create, or anew in each run.
class PackedMatrices {
 public:
  enum class Order : uint8_t { kDepthThenColumns, kColumnsThenDepth };

  /// Takes the room, one slot for each matrix. `arguments` need no kernel yet.
  [[nodiscard]] Status plan(const GemmArguments& arguments, size_t count, size_t depth, size_t columns, Order order);

  /// The matrices lie end to end, and so do their biases.
  void point_at(const void* kernel, const void* bias = nullptr) {
    arguments_.kernel = kernel;
    arguments_.bias = bias;
  }

  /// A task that packs matrix after matrix into one slot finds that slot in its cache.
  void pack(size_t matrix, Range panels, size_t slot) const;
  /// Each matrix goes to the slot of its own number.
  void pack_all(const Threads& threads) const;

  const Gemm& gemm() const { return gemm_; }
  Range all_panels() const { return {0, gemm_.panels.count}; }
  const std::byte* slot(size_t index) const { return slots_.data() + index * gemm_.matrix_bytes; }

  /// `rows` of a dense input times the matrix in a slot, into a dense output, on the calling thread.
  void multiply_dense(const void* input, size_t rows, size_t index, void* output) const;

 private:
  GemmArguments arguments_{};
  Order order_ = Order::kDepthThenColumns;
  Gemm gemm_{};
  Buffer slots_;
};

}  // namespace weebill
