#include "formats/onnx/microsoft/microsoft.h"

namespace weebill::formats::onnx {

const Registry<Translation>& registry() {
  constexpr Domain kDefault = {"", kKnownOpsets};
  constexpr Domain kMicrosoft = {"com.microsoft", {1, 1}};
  // It is never destroyed, since another thread may be loading a model as the process exits.
  static const auto& all = *new Registry<Translation>{
      {kDefault, activation_translations()},
      {kDefault, arithmetic_translations()},
      {kDefault, attention_translations()},
      {kDefault, constant_translations()},
      {kDefault, control_flow_translations()},
      {kDefault, convolution_translations()},
      {kDefault, gather_translations()},
      {kDefault, gemm_translations()},
      {kDefault, integer_gemm_translations()},
      {kDefault, normalization_translations()},
      {kDefault, pooling_translations()},
      {kDefault, quantization_translations()},
      {kDefault, recurrent_translations()},
      {kDefault, reduce_translations()},
      {kDefault, reshape_translations()},
      {kDefault, resize_translations()},
      {kDefault, slice_translations()},
      {kDefault, top_k_translations()},
      {kDefault, fourier_translations()},
      {kDefault, random_translations()},
      {kDefault, dequantize_packed_translations()},
      {kDefault, linear_attention_translations()},
      {kDefault, loss_translations()},
      {kDefault, ngram_translations()},
      {kDefault, packing_translations()},
      {kDefault, sampling_translations()},
      {kDefault, sequence_translations()},
      {kMicrosoft, microsoft::attention_translations()},
      {kMicrosoft, microsoft::blockwise_translations()},
      {kMicrosoft, microsoft::fused_translations()},
      {kMicrosoft, microsoft::qlinear_translations()},
  };
  return all;
}

}  // namespace weebill::formats::onnx
