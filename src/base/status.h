// Statuses, and the sentence that each failure leaves for weebill_last_error().
#pragma once

#include <xnnpack.h>

namespace weebill {

using Status = xnn_status;
inline constexpr Status kSuccess = xnn_status_success;
inline constexpr size_t kErrorCapacity = 2048;

/// Records the calling thread's error sentence and returns `status`.
[[nodiscard, gnu::cold, gnu::format(printf, 2, 3)]] Status fail(Status status, const char* format, ...);

/// fail() with `xnn_status_invalid_parameter`. The sentence names the argument and its value.
[[nodiscard, gnu::cold, gnu::format(printf, 1, 2)]] Status invalid(const char* format, ...);

/// Puts "`context`: " before the calling thread's error sentence.
[[gnu::cold]] void add_error_context(const char* context);

const char* last_error();

}  // namespace weebill

/// Returns the status from the enclosing function unless it is success.
#define WEEBILL_TRY(...)                                                                          \
  do {                                                                                            \
    if (const ::weebill::Status tried = (__VA_ARGS__); tried != ::weebill::kSuccess) [[unlikely]] \
      return tried;                                                                               \
  } while (false)
