#pragma once

#include <weebill.h>
#include <memory>
#include <new>
#include <vector>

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

/// Turns what `work` throws into a status.
template <class Work>
Status catching(Work work) {
  try {
    return work();
  } catch (const formats::Refusal& refusal) {
    return fail(refusal.status, "%s", refusal.sentence.c_str());
  } catch (const std::bad_alloc&) {
    return fail(xnn_status_out_of_memory, "could not allocate memory for a model");
  }
}

Status load(const weebill_source* source, void (*import)(formats::Model&, const weebill_source&),
            weebill_model_t* model_out);
void import_onnx(formats::Model& model, const weebill_source& source);
void import_tflite(formats::Model& model, const weebill_source& source);

/// It has no names.
weebill_tensor describe(const graph::Type& type, const graph::Shape& shape);
const char* type_name(weebill_type type);

}  // namespace weebill

struct weebill_model {
  std::shared_ptr<weebill::DescribedModel> model;
};
