#include "bench/compare/libraries.h"

#include <cpuinfo.h>
#include <dlfcn.h>

#include <algorithm>
#include <atomic>
#include <cstdlib>
#include <cstring>

#include "bench/support/calls.h"
#include "dispatch/cpu.h"

namespace weebill::bench {
namespace {

std::atomic<size_t> allocations;
std::atomic<size_t> last_bytes;

void* reallocate(void* /*context*/, void* block, size_t size) {
  ++allocations;
  return std::realloc(block, size);
}

void* allocate(void* context, size_t size) { return reallocate(context, nullptr, size); }

void* allocate_aligned(void* /*context*/, size_t alignment, size_t size) {
  ++allocations;
  last_bytes = size;
  void* block = nullptr;
  return posix_memalign(&block, std::max(alignment, sizeof(void*)), size) == 0 ? block : nullptr;
}

void deallocate(void* /*context*/, void* block) { std::free(block); }

constexpr xnn_allocator kCountingAllocator = {nullptr, allocate, reallocate, deallocate, allocate_aligned, deallocate};

#if defined(__x86_64__)
/// A template, because older versions of cpuinfo lack a flag.
template <class Flags>
void hide_unused_extensions(Flags& flags) {
  if (!can_use(Isa::kAvx512)) {
    // From here to `hle` lie AVX-512 and everything newer.
    std::memset(&flags.avx512f, 0, offsetof(Flags, hle) - offsetof(Flags, avx512f));
  }
  if (!can_use(Isa::kAvx512Vnni)) flags.avx512vnni = false;
  if constexpr (requires { flags.avxvnni; }) flags.avxvnni = flags.avxvnni && can_use(Isa::kAvxVnni);
  if (!can_use(Isa::kAvx2)) flags.avx2 = flags.fma3 = flags.f16c = false;
  if (!can_use(Isa::kAvx)) flags.avx = false;
  if (!can_use(Isa::kSse41)) flags.sse4_1 = flags.ssse3 = false;
}
#endif

/// XNNPACK has no cap of its own, but it chooses its kernels by cpuinfo's flags, which this process shares with it.
void cap_xnnpack() {
#if defined(__x86_64__)
  // Naming the variable would have the linker move it into this program, where XNNPACK doesn't look.
  auto* const flags = static_cast<cpuinfo_x86_isa*>(dlsym(RTLD_DEFAULT, "cpuinfo_isa"));
  if (flags == nullptr) throw std::runtime_error("capping XNNPACK needs cpuinfo as a shared library");
  hide_unused_extensions(*flags);
#endif
}

}  // namespace

void start_libraries() {
  XNN_CALL(Library::kWeebill, xnn_initialize, &kCountingAllocator);
  const char* const cap = std::getenv("WEEBILL_ISA");
  if (cap != nullptr && *cap != '\0') cap_xnnpack();
  if (!load_xnnpack()) throw std::runtime_error("Debian 13's XNNPACK is missing: run this through scripts/debian13");
}

size_t allocation_count() { return allocations; }
size_t last_allocation_bytes() { return last_bytes; }

}  // namespace weebill::bench
