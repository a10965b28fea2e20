// The loop nest of every convolution and GEMM.
#pragma once

#include <xnnpack.h>

#include <cstddef>

#include "base/threads.h"
#include "operators/gemm/gemm.h"
#include "operators/gemm/gemm_blocking.h"
#include "operators/gemm/patches.h"

namespace weebill {

struct GemmOperands {
  Patches input;
  /// One matrix, as Gemm::pack() left it.
  const std::byte* weights;
  /// An output pixel for each of the input's rows.
  std::byte* output;
  ImageStrides output_strides;
  /// One for each image, if the input is dynamically quantized, or else NULL. An exact type may have them too, and adds
  /// their zero points to the one in its arguments.
  const xnn_quantization_params* quantization;

  /// For plain matrices, whose strides count elements. The addresses are left to bind().
  static GemmOperands matrices(const GemmType& type, size_t rows, size_t depth, size_t input_stride,
                               size_t output_stride);

  /// Takes the addresses that setup was given, and refuses NULL.
  [[nodiscard]] Status bind(const GemmType& type, const void* inputs, const std::byte* packed, void* outputs,
                            const xnn_quantization_params* quantization_params);
};

/// Computes some rows of some panels on the calling thread, with about 64 KB of its stack, or 96 to pack the input.
void multiply(const Gemm& gemm, const GemmOperands& operands, Range rows, Range panels);

/// Computes all the matrices, whose inputs lie side by side within a pixel, as do their outputs.
void multiply_groups(const Threads& threads, const Gemm& gemm, const GemmOperands& first_group);
/// One task of that, on the calling thread.
void multiply_groups(const Gemm& gemm, const GemmOperands& first_group, const GemmTasks::Task& task);

}  // namespace weebill
