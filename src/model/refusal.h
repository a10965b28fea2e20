#pragma once

#include <new>
#include <string>
#include <string_view>

#include "base/status.h"

namespace weebill {

/// Why a model can't be loaded. The loaders throw it, and the C API turns it into a status.
struct Refusal {
  Status status;
  std::string sentence;
  /// Whether the sentence names its node.
  bool is_named = false;
};

inline void append(std::string& text, std::string_view piece) { text += piece; }
inline void append(std::string& text, std::integral auto number) { text += std::to_string(number); }

template <class... Pieces>
std::string joined(const Pieces&... pieces) {
  std::string text;
  (append(text, pieces), ...);
  return text;
}

/// For a model that is damaged, or breaks its format's rules.
template <class... Pieces>
[[noreturn]] void refuse(const Pieces&... pieces) {
  throw Refusal{xnn_status_invalid_parameter, joined(pieces...)};
}

/// For a valid model that asks for more than the library has.
template <class... Pieces>
[[noreturn]] void unsupported(const Pieces&... pieces) {
  throw Refusal{xnn_status_unsupported_parameter, joined(pieces...)};
}

inline void require(Status status, bool is_named = false) {
  if (status != kSuccess) throw Refusal{status, last_error(), is_named};
}

/// Turns what `work` throws into a status.
template <class Work>
Status catching(Work work) {
  try {
    return work();
  } catch (const Refusal& refusal) {
    return fail(refusal.status, "%s", refusal.sentence.c_str());
  } catch (const std::bad_alloc&) {
    return fail(xnn_status_out_of_memory, "could not allocate memory for a model");
  }
}

}  // namespace weebill
