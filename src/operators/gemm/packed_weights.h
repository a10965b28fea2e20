#pragma once

#include <cstddef>
#include <cstdint>
#include <initializer_list>

#include "base/checked_size.h"
#include "base/hash.h"
#include "base/memory.h"
#include "operators/gemm/gemm_arguments.h"

namespace weebill {

/// An operator's packed weights, in its own memory or in a weights cache.
class PackedWeights {
 public:
  /// Calls pack(std::byte*) to fill `bytes`, unless the cache already has them. The weights are `columns` × `depth` in
  /// all, and `layout` holds whatever else the packed bytes depend on.
  template <class Pack>
  [[nodiscard]] Status create(const GemmArguments& arguments, size_t columns, size_t depth,
                              std::initializer_list<uint64_t> layout, CheckedSize bytes, const Pack& pack) {
    const uint32_t seed =
        arguments.weights_cache == nullptr ? 0 : hash_values(arguments.fingerprint(columns, depth), layout);
    return create({seed, arguments.kernel, arguments.bias}, arguments.weights_cache, bytes, &pack,
                  [](const void* erased, std::byte* packed) { (*static_cast<const Pack*>(erased))(packed); });
  }

  /// Reshape calls this.
  void locate();

  /// Setup calls this. A cache must be final by then, for until it is, it may move its contents.
  [[nodiscard]] Status require_final();

  const std::byte* data() const { return data_; }

 private:
  Status create(const xnn_weights_cache_look_up_key& key, xnn_weights_cache_t cache, CheckedSize bytes,
                const void* pack, void (*call)(const void* pack, std::byte* packed));

  Buffer own_;
  xnn_weights_cache_t cache_ = nullptr;
  size_t offset_ = 0;
  const std::byte* data_ = nullptr;
};

}  // namespace weebill
