#pragma once

#include <cstddef>
#include <cstdint>

#include "base/memory.h"
#include "microkernels/image/resize.h"
#include "operators/image/image_batch.h"
#include "operators/operator.h"

namespace weebill {

struct ResizeType {
  ResizeKernel ResizeKernels::* kernel;
  size_t element_bytes;
  /// NCHW. Its pixel strides count the planes from one image to the next.
  bool is_planar = false;
};

class ResizeBilinear final : public Operator {
 public:
  [[nodiscard]] Status create(ResizeType type, size_t output_height, size_t output_width, uint32_t flags);
  [[nodiscard]] Status reshape(const ImageBatch& batch);
  [[nodiscard]] Status setup(const void* input, void* output);

  bool is_empty() const override { return batch_.size == 0; }
  void run(const Threads& threads) const override;

 private:
  ResizeType type_{};
  ResizeKernel kernel_ = nullptr;
  size_t output_height_ = 0;
  size_t output_width_ = 0;
  uint32_t flags_ = 0;

  ImageBatch batch_{};
  /// The rows' taps and then the columns', for batch_'s height and width.
  Buffer taps_;

  const void* input_ = nullptr;
  void* output_ = nullptr;
};

}  // namespace weebill
