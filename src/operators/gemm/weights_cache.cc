#include "operators/gemm/weights_cache.h"

#include <cstring>
#include <mutex>
#include <utility>

#include "base/arithmetic.h"
#include "base/hash.h"
#include "base/memory.h"

namespace weebill {

/// The packed bytes follow it. An entry's offset is simply their address.
struct alignas(kCacheLineBytes) WeightsCache::Entry {
  Entry* next;
  size_t bytes;
  /// False while its bytes are being packed.
  bool is_inserted;
  Packed packed = {};
  Entry* next_in_bucket = nullptr;

  void* data() { return this + 1; }
};

WeightsCache::WeightsCache()
    : provider_{this,
                look_up,
                reserve_space,
                look_up_or_insert,
                is_finalized,
                [](void*, size_t offset) { return bits_as<void*>(offset); },
                [](void* context) {
                  Destroy()(static_cast<WeightsCache*>(context));
                  return kSuccess;
                }} {}

WeightsCache::~WeightsCache() {
  while (entries_ != nullptr) deallocate(std::exchange(entries_, entries_->next));
}

WeightsCache* WeightsCache::behind(xnn_weights_cache_t provider) {
  return provider->reserve_space == reserve_space ? static_cast<WeightsCache*>(provider->context) : nullptr;
}

Status WeightsCache::finalize(xnn_weights_cache_finalization_kind kind) {
  const std::lock_guard guard(lock_);
  if (state_ != State::kOpen) return fail(xnn_status_invalid_state, "the weights cache is already finalized");
  state_ = kind == xnn_weights_cache_finalization_kind_hard ? State::kHardFinal : State::kSoftFinal;
  return kSuccess;
}

WeightsCache::Entry*& WeightsCache::bucket(const xnn_weights_cache_look_up_key& key) {
  return buckets_[hash_values(key.seed, {bits_as<uintptr_t>(key.kernel), bits_as<uintptr_t>(key.bias)}) %
                  std::size(buckets_)];
}

void* WeightsCache::carve(size_t bytes) {
  if (bytes > spare_.size()) {
    constexpr size_t kLargestSlab = size_t{32} << 20;
    const size_t slab =
        bytes + sizeof(Entry) +
        (carved_bytes_ < kHugePageBytes / 4 ? 0 : std::clamp(2 * carved_bytes_, kHugePageBytes, kLargestSlab));
    void* block = allocate(slab, "the weights cache");
    if (block == nullptr) return nullptr;
    entries_ = ::new (block) Entry{entries_, 0, false};
    spare_ = {at(entries_->data()), slab - sizeof(Entry)};
  }
  carved_bytes_ += bytes;
  return std::exchange(spare_, spare_.subspan(bytes)).data();
}

void WeightsCache::file(void* place, const Packed& packed) {
  bucket(packed.key) = ::new (place) Entry{nullptr, 0, true, packed, bucket(packed.key)};
}

Status WeightsCache::adopt(const Packed& packed) {
  const std::lock_guard guard(lock_);
  void* const place = carve(sizeof(Entry));
  if (place == nullptr) return xnn_status_out_of_memory;
  file(place, packed);
  return kSuccess;
}

Status WeightsCache::list(Array<Packed>& all) {
  const std::lock_guard guard(lock_);
  for (const Entry* entry : buckets_) {
    for (; entry != nullptr; entry = entry->next_in_bucket) WEEBILL_TRY(all.push(entry->packed));
  }
  return kSuccess;
}

size_t WeightsCache::look_up(void* context, const xnn_weights_cache_look_up_key* key) {
  auto& cache = *static_cast<WeightsCache*>(context);
  const std::lock_guard guard(cache.lock_);
  ++cache.look_ups_;
  for (Entry* entry = cache.bucket(*key); entry != nullptr; entry = entry->next_in_bucket) {
    const auto [seed, kernel, bias] = entry->packed.key;
    if (seed == key->seed && kernel == key->kernel && bias == key->bias) return bits_as<size_t>(entry->packed.data);
  }
  return SIZE_MAX;
}

void* WeightsCache::reserve_space(void* context, size_t bytes) {
  auto& cache = *static_cast<WeightsCache*>(context);
  const std::lock_guard guard(cache.lock_);
  const CheckedSize with_entry = CheckedSize(bytes) + sizeof(Entry);
  if (cache.state_ == State::kHardFinal || cache.is_sealed_ || !with_entry.fits()) return nullptr;
  const bool is_carved = cache.state_ == State::kByAddress;
  void* block = is_carved ? cache.carve(with_entry.value()) : allocate(with_entry.value(), "the weights cache");
  if (block == nullptr) return nullptr;
  if (is_carved) return at(block, sizeof(Entry));
  cache.entries_ = ::new (block) Entry{cache.entries_, bytes, false};
  return cache.entries_->data();
}

size_t WeightsCache::look_up_or_insert(void* context, const xnn_weights_cache_look_up_key* key, void* packed,
                                       size_t bytes) {
  auto& cache = *static_cast<WeightsCache*>(context);
  const std::lock_guard guard(cache.lock_);
  if (cache.state_ == State::kByAddress) {
    cache.file(static_cast<Entry*>(packed) - 1, {*key, packed, bytes});
    return bits_as<size_t>(packed);
  }
  Entry** reserved = nullptr;
  size_t offset = SIZE_MAX;
  for (Entry** link = &cache.entries_; *link != nullptr; link = &(*link)->next) {
    Entry& entry = **link;
    if (!entry.is_inserted) {
      if (entry.data() == packed) reserved = link;
    } else if (offset == SIZE_MAX && entry.bytes == bytes && std::memcmp(entry.data(), packed, bytes) == 0) {
      offset = bits_as<size_t>(entry.data());
    }
  }
  if (reserved == nullptr) return offset;
  if (offset != SIZE_MAX || cache.state_ != State::kOpen) {
    deallocate(std::exchange(*reserved, (*reserved)->next));
    return offset;
  }
  (*reserved)->bytes = bytes;
  (*reserved)->is_inserted = true;
  return bits_as<size_t>(packed);
}

bool WeightsCache::is_finalized(void* context) {
  auto& cache = *static_cast<WeightsCache*>(context);
  const std::lock_guard guard(cache.lock_);
  return cache.state_ != State::kOpen;
}

}  // namespace weebill
