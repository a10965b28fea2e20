#include "api/models/model.h"
#include "formats/importers.h"

void weebill::import_graphdef(Model& model, const weebill_source& source) {
  formats::import_graphdef(model);
  model.finish((source.flags & WEEBILL_FLAG_NO_OPTIMIZATION) == 0);
}

xnn_status weebill_load_graphdef(const weebill_source* source, const weebill_extras* extras,
                                 weebill_model_t* model_out) {
  return weebill::load(source, extras, {weebill::formats::Format::kGraphDef, weebill::import_graphdef}, model_out);
}
