#include "operators/gemm/weights_cache.h"

#include "api/life_cycle.h"
#include "operators/validation.h"

using namespace weebill;

xnn_status xnn_create_weights_cache(xnn_weights_cache_t* cache_out) {
  WEEBILL_TRY(require_initialized());
  WEEBILL_TRY(require_pointer("weights_cache_out", static_cast<const void*>(cache_out)));
  Owned<WeightsCache> cache = make_owned<WeightsCache>("a weights cache");
  if (cache == nullptr) return xnn_status_out_of_memory;
  *cache_out = cache.release()->provider();
  return kSuccess;
}

xnn_status xnn_create_weights_cache_with_size(size_t /*size*/, xnn_weights_cache_t* cache_out) {
  return xnn_create_weights_cache(cache_out);
}

xnn_status xnn_finalize_weights_cache(xnn_weights_cache_t cache, xnn_weights_cache_finalization_kind kind) {
  WEEBILL_TRY(require_pointer("weights_cache", cache));
  WeightsCache* own = WeightsCache::behind(cache);
  return own != nullptr ? own->finalize(kind) : invalid("weights_cache is the caller's own, and so is finalizing it");
}

bool xnn_weights_cache_is_finalized(xnn_weights_cache_t cache) {
  return cache != nullptr && cache->is_finalized(cache->context);
}

xnn_status xnn_delete_weights_cache(xnn_weights_cache_t cache) {
  return cache == nullptr || cache->delete_cache == nullptr ? kSuccess : cache->delete_cache(cache->context);
}
