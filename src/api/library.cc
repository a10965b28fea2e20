// Initialization, and what the library says about itself.
#include <weebill.h>
#include <xnnpack.h>

#include <atomic>
#include <cstdlib>
#include <cstring>
#include <mutex>

#include "api/life_cycle.h"
#include "base/memory.h"
#include "base/spin_lock.h"
#include "dispatch/cpu.h"

namespace weebill {

/// A SHA-256 of the library's sources, which the build defines.
extern const unsigned char kSourceDigest[32];

namespace {

constinit std::atomic<bool> initialized = false;
constinit SpinLock initializing;

Status initialize_once(const xnn_allocator* allocator) {
  if (initialized) return kSuccess;
  if (allocator != nullptr && (allocator->aligned_allocate == nullptr || allocator->aligned_deallocate == nullptr)) {
    return invalid("the allocator's aligned_allocate or aligned_deallocate is NULL");
  }
  WEEBILL_TRY(detect_cpu(std::getenv("WEEBILL_ISA")));
  install_allocator(allocator);
  initialized = true;
  return kSuccess;
}

}  // namespace

Status require_initialized() {
  return initialized ? kSuccess : fail(xnn_status_uninitialized, "xnn_initialize has not been called, or has failed");
}

}  // namespace weebill

using namespace weebill;

xnn_status xnn_initialize(const xnn_allocator* allocator) {
  const std::lock_guard guard(initializing);
  return initialize_once(allocator);
}

xnn_status xnn_deinitialize() { return kSuccess; }

const void* xnn_experimental_get_build_identifier_data() { return kSourceDigest; }
size_t xnn_experimental_get_build_identifier_size() { return sizeof(kSourceDigest); }

bool xnn_experimental_check_build_identifier(const void* data, size_t size) {
  return data != nullptr && size == sizeof(kSourceDigest) && std::memcmp(data, kSourceDigest, size) == 0;
}

const char* weebill_version() { return WEEBILL_VERSION; }
const char* weebill_last_error() { return last_error(); }
const char* weebill_isa() { return initialized ? isa_name(best_isa()) : "uninitialized"; }
