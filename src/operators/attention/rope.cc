#include "operators/attention/rope.h"

#include "dispatch/families.h"
#include "operators/validation.h"

namespace weebill {

Status Rope::create(RopeKernel RopeKernels::* kernel, size_t element_bytes) {
  kernel_ = families::kRope.best().*kernel;
  element_bytes_ = element_bytes;
  return kSuccess;
}

Status Rope::reshape(size_t batch_size, size_t tokens, size_t heads, size_t channels) {
  WEEBILL_TRY(require_nonzero("tokens", tokens));
  WEEBILL_TRY(require_nonzero("heads", heads));
  WEEBILL_TRY(require_nonzero("channels", channels));
  if (channels % 2 != 0) return fail(xnn_status_unsupported_parameter, "channels is %zu, and must be even", channels);
  WEEBILL_TRY(require_addressable("the input", {batch_size, tokens, heads, channels, element_bytes_}));
  batch_size_ = batch_size;
  tokens_ = tokens;
  heads_ = heads;
  channels_ = channels;
  return kSuccess;
}

Status Rope::setup(const void* input, const void* weights, void* output) {
  WEEBILL_TRY(require_pointer("input", input));
  WEEBILL_TRY(require_pointer("weights", weights));
  WEEBILL_TRY(require_pointer("output", output));
  input_ = input;
  weights_ = weights;
  output_ = output;
  return kSuccess;
}

void Rope::run(const Threads& threads) const {
  constexpr size_t kElementsPerCycle = 4;
  const size_t head_bytes = channels_ * element_bytes_;
  threads.for_ranges(batch_size_ * tokens_, divide_up(heads_ * channels_, kElementsPerCycle), [&](Range rows) {
    for (size_t row = rows.begin; row < rows.end; ++row) {
      const size_t offset = row * heads_ * head_bytes;
      kernel_(heads_, channels_ / 2, at(input_, offset),
              joined_weights(at(weights_, row % tokens_ * head_bytes), head_bytes / 2), at(output_, offset));
    }
  });
}

}  // namespace weebill
