#pragma once

#include <xnnpack.h>

#include <cstddef>
#include <cstdint>

#include "base/array.h"
#include "base/spin_lock.h"
#include "base/status.h"

namespace weebill {

/// The library's own store of packed weights. It tells them apart by content, never by the address that they came
/// from, which the caller may have freed and used again. Entries never move, and several threads may add them at once.
class WeightsCache {
 public:
  WeightsCache();
  WeightsCache(const WeightsCache&) = delete;
  WeightsCache& operator=(const WeightsCache&) = delete;
  ~WeightsCache();

  xnn_weights_cache_t provider() { return &provider_; }
  /// NULL if the provider is a caller's own.
  static WeightsCache* behind(xnn_weights_cache_t provider);

  /// For weights that stay where they are as long as the cache lives. It then finds them by address, which spares
  /// packing them again, and takes new ones at any time.
  void trust_addresses() { state_ = State::kByAddress; }

  struct Packed {
    xnn_weights_cache_look_up_key key;
    const void* data;
    size_t bytes;
  };

  /// For a cache that trusts addresses: takes in weights that were packed earlier and outlive it, and lists all that it
  /// has.
  [[nodiscard]] Status adopt(const Packed& packed);
  [[nodiscard]] Status list(Array<Packed>& all);
  /// For such a cache, while one thread has it: how often it has been asked for weights, and that it must take no more,
  /// because what they would be packed from is gone.
  size_t look_ups() const { return look_ups_; }
  void seal() { is_sealed_ = true; }

  [[nodiscard]] Status finalize(xnn_weights_cache_finalization_kind kind);

 private:
  struct Entry;
  enum class State : uint8_t { kOpen, kSoftFinal, kHardFinal, kByAddress };

  static size_t look_up(void* context, const xnn_weights_cache_look_up_key* key);
  static void* reserve_space(void* context, size_t bytes);
  static size_t look_up_or_insert(void* context, const xnn_weights_cache_look_up_key* key, void* packed, size_t bytes);
  static bool is_finalized(void* context);
  Entry*& bucket(const xnn_weights_cache_look_up_key& key);
  void* carve(size_t bytes);
  void file(void* place, const Packed& packed);

  xnn_weights_cache_provider provider_;
  SpinLock lock_;
  State state_ = State::kOpen;
  bool is_sealed_ = false;
  size_t look_ups_ = 0;
  Entry* entries_ = nullptr;
  /// Of the entries that are found by address.
  Entry* buckets_[512] = {};
  /// Those are never freed singly, so they are cut from slabs that grow to be worth huge pages.
  std::span<std::byte> spare_;
  size_t carved_bytes_ = 0;
};

}  // namespace weebill
