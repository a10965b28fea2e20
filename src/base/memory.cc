#include "base/memory.h"

#include "base/arithmetic.h"

namespace weebill {
namespace {

void* system_allocate(void* /*context*/, size_t alignment, size_t bytes) {
  const bool is_huge = bytes >= kHugePageBytes;
  void* const block = os::allocate_aligned(is_huge ? kHugePageBytes : alignment, bytes);
  if (is_huge && block != nullptr) os::prefer_huge_pages(block, round_down(bytes, kHugePageBytes), true);
  return block;
}

void system_deallocate(void* /*context*/, void* block) { os::free_aligned(block); }

constinit xnn_allocator installed = {nullptr, nullptr, nullptr, nullptr, system_allocate, system_deallocate};

}  // namespace

void install_allocator(const xnn_allocator* allocator) {
  if (allocator != nullptr) installed = *allocator;
}

void* allocate(size_t bytes, const char* purpose) {
  // Whole cache lines, because an allocator built on aligned_alloc needs a multiple of the alignment.
  const size_t whole_lines = round_up(greater<size_t>(bytes, 1), kCacheLineBytes);
  void* block = installed.aligned_allocate(installed.context, kCacheLineBytes, whole_lines);
  if (block == nullptr) (void)fail(xnn_status_out_of_memory, "could not allocate %zu bytes for %s", bytes, purpose);
  return block;
}

void deallocate(void* block) { installed.aligned_deallocate(installed.context, block); }

Status Buffer::reserve(CheckedSize bytes, const char* purpose) {
  if (!bytes.fits()) return invalid("the size of %s overflows", purpose);
  if (block_ != nullptr && bytes.value() <= capacity_) return kSuccess;
  void* block = allocate(bytes.value(), purpose);
  if (block == nullptr) return xnn_status_out_of_memory;
  block_.reset(static_cast<std::byte*>(block));
  capacity_ = bytes.value();
  return kSuccess;
}

}  // namespace weebill
