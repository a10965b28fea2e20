// The loop nest of every convolution and matrix product.
#pragma once

#include <xnnpack.h>

#include <cstddef>

#include "base/threads.h"
#include "operators/gemm.h"
#include "operators/gemm_blocking.h"
#include "operators/patches.h"

namespace weebill {

struct GemmOperands {
  Patches input;
  /// One matrix, as Gemm::pack() left it.
  const std::byte* weights;
  /// An output pixel for each of the input's rows.
  std::byte* output;
  ImageStrides output_strides;
  /// One for each image, if the input is dynamically quantized.
  const xnn_quantization_params* quantization;
};

/// Computes some rows of some panels on the calling thread, with about 64 KB of its stack.
void multiply(const Gemm& gemm, const GemmOperands& operands, Range rows, Range panels);

/// Computes `matrices` products of `rows` each. operands(index) gives a GemmOperands.
template <class Operands>
void multiply(const Threads& threads, const Gemm& gemm, size_t matrices, size_t rows, const Operands& operands) {
  const GemmTasks tasks(threads, gemm, matrices, rows);
  threads.for_each(tasks.count(), [&](size_t index) {
    const GemmTasks::Task task = tasks[index];
    for (size_t matrix = task.matrices.begin; matrix < task.matrices.end; ++matrix) {
      multiply(gemm, operands(matrix), task.rows, task.panels);
    }
  });
}

}  // namespace weebill
