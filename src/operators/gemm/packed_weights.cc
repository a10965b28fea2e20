#include "operators/gemm/packed_weights.h"
#include "base/arithmetic.h"

#include <algorithm>

namespace weebill {
namespace {

constexpr size_t kNotFound = SIZE_MAX;

Status refusal(xnn_weights_cache_t cache, size_t bytes) {
  return fail(xnn_status_out_of_memory, "could not allocate %zu bytes in the weights cache%s", bytes,
              cache->is_finalized(cache->context) ? ", which is finalized" : "");
}

}  // namespace

Status PackedWeights::create(const xnn_weights_cache_look_up_key& key, xnn_weights_cache_t cache, CheckedSize bytes,
                             const void* pack, void (*call)(const void* pack, std::byte* packed)) {
  if (!(bytes + kCacheLineBytes).fits()) return invalid("the size of the packed kernel overflows");
  if (cache == nullptr) {
    WEEBILL_TRY(own_.reserve(bytes, "packed weights"));
    call(pack, own_.data());
    data_ = own_.data();
    return kSuccess;
  }
  cache_ = cache;
  offset_ = cache->look_up(cache->context, &key);
  if (offset_ != kNotFound) return kSuccess;
  // Whole cache lines keep the next entry aligned in a cache that simply appends.
  const size_t size = round_up(bytes.value(), kCacheLineBytes);
  auto* space = static_cast<std::byte*>(cache->reserve_space(cache->context, size));
  if (space == nullptr) return refusal(cache, size);
  call(pack, space);
  std::fill(space + bytes.value(), space + size, std::byte{0});
  offset_ = cache->look_up_or_insert(cache->context, &key, space, size);
  return offset_ != kNotFound ? kSuccess : refusal(cache, size);
}

void PackedWeights::locate() {
  if (cache_ != nullptr) data_ = static_cast<const std::byte*>(cache_->offset_to_addr(cache_->context, offset_));
}

Status PackedWeights::require_final() {
  if (cache_ != nullptr && !cache_->is_finalized(cache_->context)) {
    return fail(xnn_status_invalid_state, "the weights cache has not been finalized");
  }
  locate();
  return kSuccess;
}

}  // namespace weebill
