#include "api/models/model.h"
#include "model/state_pairs.h"
#include "operators/validation.h"

using namespace weebill;

xnn_status weebill_keep_state(weebill_model_t model, size_t count, const weebill_state_pair* pairs,
                              weebill_model_t* model_out) {
  WEEBILL_TRY(require_pointer("model", model));
  WEEBILL_TRY(require_pointer("model_out", static_cast<const void*>(model_out)));
  if (count != 0) WEEBILL_TRY(require_pointer("pairs", pairs));
  return catching([&] {
    std::vector<PortPair> places = count == 0 ? find_state_pairs(*model->model) : std::vector<PortPair>(count);
    for (size_t index = 0; index < count; ++index) {
      WEEBILL_TRY(weebill_find_output(model, pairs[index].output, &places[index].first));
      WEEBILL_TRY(weebill_find_input(model, pairs[index].input, &places[index].second));
    }
    const auto stateful = std::make_shared<DescribedModel>();
    keep_state(*stateful, model->model, places);
    *model_out = publish(stateful);
    return kSuccess;
  });
}
