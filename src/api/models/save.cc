#include "api/models/model.h"
#include "formats/native/native.h"
#include "operators/validation.h"

using namespace weebill;

xnn_status weebill_save_model(weebill_model_t model, const char* path, uint32_t flags) {
  WEEBILL_TRY(require_pointer("model", model));
  WEEBILL_TRY(require_pointer("path", path));
  WEEBILL_TRY(model->model->require_whole("saved"));
  return catching([&] {
    formats::native::write(*model->model, path, (flags & WEEBILL_FLAG_FP16) != 0);
    return kSuccess;
  });
}
