#include "api/models/model.h"
#include "formats/importers.h"

void weebill::import_tflite(Model& model, const weebill_source& source) {
  formats::import_tflite(model, source.signature == nullptr ? "" : source.signature);
  model.finish((source.flags & WEEBILL_FLAG_NO_OPTIMIZATION) == 0);
}

xnn_status weebill_load_tflite(const weebill_source* source, weebill_model_t* model_out) {
  return weebill::load(source, weebill::import_tflite, model_out);
}
