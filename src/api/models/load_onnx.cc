#include "api/models/model.h"
#include "formats/importers.h"

void weebill::import_onnx(Model& model, const weebill_source& source) {
  const bool optimizes = (source.flags & WEEBILL_FLAG_NO_OPTIMIZATION) == 0;
  formats::import_onnx(model, source.path == nullptr ? "" : source.path, optimizes);
  model.finish(optimizes);
}

xnn_status weebill_load_onnx(const weebill_source* source, weebill_model_t* model_out) {
  return weebill::load(source, nullptr, {weebill::formats::Format::kOnnx, weebill::import_onnx}, model_out);
}
