#include "bench/support/calls.h"

#include <weebill.h>

#include <string>

namespace weebill::bench {

CallFailed::CallFailed(Library library, const char* function, xnn_status failure)
    : std::runtime_error(std::string(function) + " gave status " + std::to_string(failure) +
                         (library == Library::kWeebill ? std::string(": ") + weebill_last_error() : " in XNNPACK")),
      status(failure) {}

std::shared_ptr<pthreadpool> make_pool(size_t threads) {
  if (threads <= 1) return nullptr;
  return {pthreadpool_create(threads), pthreadpool_destroy};
}

}  // namespace weebill::bench
