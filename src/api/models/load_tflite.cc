#include "api/models/model.h"
#include "formats/importers.h"
#include "operators/validation.h"

void weebill::import_tflite(Model& model, const weebill_source& source) {
  formats::import_tflite(model, source.signature == nullptr ? "" : source.signature);
  model.finish((source.flags & WEEBILL_FLAG_NO_OPTIMIZATION) == 0);
}

xnn_status weebill_open_signature(weebill_model_t model, const char* key, weebill_model_t* model_out) {
  using namespace weebill;
  WEEBILL_TRY(require_pointer("model", model));
  WEEBILL_TRY(require_pointer("key", key));
  WEEBILL_TRY(require_pointer("model_out", static_cast<const void*>(model_out)));
  return catching([&] {
    *model_out = open_signature(model->model, key);
    return kSuccess;
  });
}

xnn_status weebill_load_tflite(const weebill_source* source, weebill_model_t* model_out) {
  return weebill::load(source, nullptr, {weebill::formats::Format::kTflite, weebill::import_tflite}, model_out);
}
