#pragma once

#include "base/arithmetic.h"
#include "base/checked_size.h"
#include "microkernels/attention/attention.h"
#include "microkernels/gemm/unpacked.h"
#include "microkernels/move/move.h"
#include "operators/attention/attention_problem.h"

namespace weebill {

/// Takes some rows of one key head through a running softmax, a chunk of keys at a time, on the calling thread.
///
/// Each row is a column of the logits, so the softmax needs no sums across lanes, and the keys and the values are
/// only ever broadcast, or multiplied as they lie.
class AttentionRows {
 public:
  static constexpr size_t kChunkKeys = 96;
  static constexpr size_t kMostRows = 64;

  static CheckedSize scratch_floats(const AttentionProblem& problem);
  /// What attend_chunk() leaves for each row: the unscaled output, the total of the weights, and the top logit.
  static size_t partial_floats(const AttentionProblem& problem) { return problem.value_channels + 2; }

  AttentionRows(const AttentionProblem& problem, const AttentionOperands& operands, float* scratch, size_t image,
                size_t key_head, Range rows);

  /// Writes the rows' outputs.
  void attend();

  // For rows too few to fill a vector, whose keys have adjacent channels. The chunks are independent.
  /// Each fetches its head's share of the next. Unless it `follows` one, it first fetches its own.
  void attend_chunk(size_t chunk, bool follows, float* partials);
  void merge_chunks(size_t chunks, float* partials) const;

 private:
  struct Matrix {
    const float* data;
    size_t token_stride;
    size_t channel_stride;
  };

  size_t offset_of(const AttentionProblem::Strides& strides, size_t row) const;
  Range visible_keys(size_t row) const;
  Matrix floats_of(const void* data, const AttentionProblem::Strides& strides, size_t channels, Range keys) const;
  Prefetch share_of_chunk(const void* data, const AttentionProblem::Strides& strides, size_t channels, size_t chunk,
                          size_t steps) const;
  void start();
  /// False if the keys can add nothing.
  bool stage_mask(Range keys);
  void weigh(Range keys);
  void finish(size_t row, const float* sums, float total, float top) const;

  const AttentionProblem& problem_;
  const AttentionOperands& operands_;
  const AttentionKernels& kernels_;
  const AttentionRowKernels& typed_;
  const UnpackedKernels& multiply_;
  const MoveKernel transpose_;
  const size_t element_bytes_;
  const size_t image_;
  const size_t key_head_;
  const Range rows_;
  const size_t columns_;
  /// Whether the rows all have the same mask.
  const bool shares_mask_;

  // In the scratch memory.
  float* const logits_;
  float* const mask_;
  float* const queries_;
  float* const sums_;
  float* const staged_;

  float tops_[kMostRows];
  float totals_[kMostRows];
  float factors_[kMostRows];
};

}  // namespace weebill
