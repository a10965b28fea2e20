#include "api/models/model.h"
#include "formats/native/native.h"

void weebill::import_native(Model& model, const weebill_source& source) {
  const bool checks_weights = (source.flags & WEEBILL_FLAG_NO_CHECKSUM) == 0;
  if (is_given(source.cache_folder))
    return formats::native::read_with_cache(model, source.cache_folder, checks_weights);
  formats::native::read(model, checks_weights);
}

xnn_status weebill_load_native(const weebill_source* source, weebill_model_t* model_out) {
  return weebill::load(source, weebill::import_native, model_out);
}
