// What an attention operator is given. Every operand is read where it lies.
#pragma once

#include <cstddef>
#include <cstdint>

#include "common/element.h"

namespace weebill {

/// What a query gives whose weights are no numbers.
enum class BlindQueries : uint8_t {
  kNan,
  /// Zeros if every key is masked, and NaN if a logit is.
  kZeroIfMasked,
  kZero,
};

struct AttentionProblem {
  /// In elements. 0 broadcasts.
  struct Strides {
    size_t image;
    size_t head;
    size_t token;
    size_t channel;
  };

  /// FP32 or FP16, of all but the sinks and the positions.
  Element element = Element::kFloat;
  float scale = 1;
  /// 0 is none.
  float cap = 0;
  /// How many keys a query sees up to its own position, and from it on. 0 is all.
  size_t keys_behind = 0;
  size_t keys_ahead = 0;
  BlindQueries blind_queries = BlindQueries::kNan;

  size_t images = 0;
  size_t key_heads = 0;
  /// How many neighbouring query heads share a key head.
  size_t group = 0;
  size_t queries = 0;
  size_t keys = 0;
  size_t channels = 0;
  size_t value_channels = 0;

  /// A mask's channels are the keys. Only it and the key may have channels that are not adjacent.
  Strides query{}, key{}, value{}, mask{}, output{};

  /// The rows of a key head go through its group for each token in turn.
  size_t rows() const { return queries * group; }
};

struct AttentionOperands {
  const void* query = nullptr;
  const void* key = nullptr;
  const void* value = nullptr;
  void* output = nullptr;

  // These may be NULL.
  const void* mask = nullptr;
  /// For each channel of the query.
  const void* scales = nullptr;
  /// For each image, where its first query lies among the keys. Without them, the last query lies at the last key.
  const int64_t* positions = nullptr;
  /// For each query head, a logit that takes part in the softmax and has no value.
  const float* sinks = nullptr;
};

}  // namespace weebill
