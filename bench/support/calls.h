// Calling either library from a program that stops at the first failure.
#pragma once

#include <xnnpack.h>

#include <cstddef>
#include <memory>
#include <stdexcept>

#include "bench/support/library.h"

namespace weebill::bench {

/// A call into `library` gave `status`.
struct CallFailed : std::runtime_error {
  CallFailed(Library library, const char* function, xnn_status failure);
  xnn_status status;
};

inline void check(Library library, const char* function, xnn_status status) {
  if (status != xnn_status_success) throw CallFailed(library, function, status);
}

/// NULL for one thread.
std::shared_ptr<pthreadpool> make_pool(size_t threads);

}  // namespace weebill::bench

/// Calls `library`'s version of a function, and throws CallFailed unless it succeeds.
#define XNN_CALL(library, function, ...) \
  ::weebill::bench::check(library, #function, XNN(library, function)(__VA_ARGS__))
