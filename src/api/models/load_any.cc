#include "api/models/model.h"

xnn_status weebill_load_model(const weebill_source* source, weebill_model_t* model_out) {
  const auto import = [](weebill::formats::Model& model, const weebill_source& from) {
    weebill::formats::is_tflite(model.files[0].bytes()) ? weebill::import_tflite(model, from)
                                                        : weebill::import_onnx(model, from);
  };
  return weebill::load(source, import, model_out);
}
