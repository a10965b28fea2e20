#include "api/models/model.h"

const weebill_metadata* weebill_list_metadata(weebill_model_t model, size_t* count_out) {
  if (count_out != nullptr) *count_out = model == nullptr ? 0 : model->model->metadata.size();
  return model == nullptr ? nullptr : model->model->metadata.data();
}
