#include "api/models/model.h"

using namespace weebill;

xnn_status weebill_load_model(const weebill_source* source, weebill_model_t* model_out) {
  const auto import = [](Model& model, const weebill_source& from) {
    const std::string_view bytes = model.files[0].bytes();
    if (is_native(bytes)) return import_native(model, from);
    return is_tflite(bytes) ? import_tflite(model, from) : import_onnx(model, from);
  };
  return load(source, import, model_out);
}
