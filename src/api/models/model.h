#pragma once

#include <weebill.h>
#include <memory>
#include <vector>

#include "formats/description.h"
#include "formats/model.h"
#include "formats/refusal.h"

namespace weebill {

/// A model with the lists that the C API shows of it.
struct DescribedModel : formats::Model {
  std::vector<weebill_tensor> input_tensors;
  std::vector<weebill_tensor> output_tensors;
  std::vector<weebill_operator> operator_list;
  weebill_model_info info{};
};

using formats::catching;

Status load(const weebill_source* source, void (*import)(formats::Model&, const weebill_source&),
            weebill_model_t* model_out);
void import_onnx(formats::Model& model, const weebill_source& source);
void import_tflite(formats::Model& model, const weebill_source& source);
void import_native(formats::Model& model, const weebill_source& source);

/// Makes the lists of a model that is complete.
weebill_model_t publish(const std::shared_ptr<DescribedModel>& model);

inline bool is_given(const char* text) { return text != nullptr && *text != '\0'; }

}  // namespace weebill

struct weebill_model {
  std::shared_ptr<weebill::DescribedModel> model;
};
