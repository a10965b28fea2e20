#include "dispatch/cpu.h"

#include <cpuinfo.h>
#include <sched.h>

#include <algorithm>
#include <bit>
#include <cstring>
#include <iterator>

#if defined(__x86_64__)
#include <cpuid.h>
#elif defined(__linux__)
#include <sys/auxv.h>
#endif

namespace weebill {
namespace {

using amalgam::Architecture;
using amalgam::IsaRow;
using amalgam::kIsaRows;

using IsaSet = uint32_t;
constexpr IsaSet kBuilt = WEEBILL_BUILT_ISAS;
constexpr IsaSet set_of(Isa isa, bool present = true) { return present ? IsaSet{1} << static_cast<int>(isa) : 0; }

#if defined(__x86_64__)

constexpr IsaSet kBaseline = set_of(Isa::kScalar) | set_of(Isa::kSse2);
constexpr Architecture kArchitecture = Architecture::kX86_64;

// Older cpuinfo has no query for it. It needs no state beyond AVX's.
bool has_avx_vnni() {
  unsigned eax = 0;
  unsigned unused = 0;
  return __get_cpuid_count(7, 1, &eax, &unused, &unused, &unused) != 0 && (eax & bit_AVXVNNI) != 0;
}

// cpuinfo reports AVX and AVX-512 only when the OS saves their registers.
IsaSet detect_extensions() {
  const bool avx2 = cpuinfo_has_x86_avx2() && cpuinfo_has_x86_fma3() && cpuinfo_has_x86_f16c();
  const bool avx512 = avx2 && cpuinfo_has_x86_avx512f() && cpuinfo_has_x86_avx512bw() && cpuinfo_has_x86_avx512dq() &&
                      cpuinfo_has_x86_avx512vl();
  return set_of(Isa::kSse41, cpuinfo_has_x86_sse4_1()) | set_of(Isa::kAvx, cpuinfo_has_x86_avx()) |
         set_of(Isa::kAvx2, avx2) | set_of(Isa::kAvxVnni, avx2 && has_avx_vnni()) | set_of(Isa::kAvx512, avx512) |
         set_of(Isa::kAvx512Vnni, avx512 && cpuinfo_has_x86_avx512vnni()) |
         set_of(Isa::kAvx512Bf16, avx512 && cpuinfo_has_x86_avx512bf16());
}

#elif defined(__aarch64__)

constexpr Architecture kArchitecture = Architecture::kAarch64;
constexpr IsaSet kBaseline = set_of(Isa::kScalar) | set_of(Isa::kNeon);

// Older cpuinfo doesn't ask Linux for these two.
bool has_bf16() {
#if defined(HWCAP2_BF16)
  return (getauxval(AT_HWCAP2) & HWCAP2_BF16) != 0;
#else
  return cpuinfo_has_arm_bf16();
#endif
}

bool has_i8mm() {
#if defined(WEEBILL_CPUINFO_HAS_I8MM)
  return cpuinfo_has_arm_i8mm();
#elif defined(HWCAP2_I8MM)
  return (getauxval(AT_HWCAP2) & HWCAP2_I8MM) != 0;
#else
  return false;
#endif
}

IsaSet detect_extensions() {
  const bool dot = cpuinfo_has_arm_neon_dot();
  return set_of(Isa::kNeonFp16, cpuinfo_has_arm_neon_fp16_arith()) | set_of(Isa::kNeonDot, dot) |
         set_of(Isa::kNeonI8mm, dot && has_i8mm()) | set_of(Isa::kNeonBf16, has_bf16());
}

#elif defined(__arm__)

constexpr IsaSet kBaseline = set_of(Isa::kScalar);
constexpr Architecture kArchitecture = Architecture::kArm;

IsaSet detect_extensions() { return set_of(Isa::kNeon, cpuinfo_has_arm_neon()); }

#else

constexpr IsaSet kBaseline = set_of(Isa::kScalar);
constexpr Architecture kArchitecture = Architecture::kAny;

IsaSet detect_extensions() { return 0; }

#endif

constexpr bool is_foreign(const IsaRow& row) {
  return row.architecture != Architecture::kAny && row.architecture != kArchitecture &&
         (row.architecture != Architecture::kArm || kArchitecture != Architecture::kAarch64);
}

constinit IsaSet usable = kBaseline & kBuilt;
constinit size_t l2_bytes = size_t{512} << 10;

void detect_caches() {
  const cpuinfo_cache* l2 = cpuinfo_get_l2_caches_count() == 0 ? nullptr : cpuinfo_get_l2_cache(0);
  if (l2 == nullptr) return;
  const size_t threads_per_core = std::max(cpuinfo_get_core(0)->processor_count, 1U);
  const size_t sharing_cores = std::max<size_t>(l2->processor_count / threads_per_core, 1);
  // Hypervisors and emulators report implausible sizes.
  l2_bytes = std::clamp(l2->size / sharing_cores, size_t{128} << 10, size_t{2} << 20);
}

}  // namespace

const char* isa_name(Isa isa) { return amalgam::row_of(isa).name; }
bool is_built(Isa isa) { return (kBuilt & set_of(isa)) != 0; }

Status detect_cpu(const char* cap) {
  IsaSet allowed = ~IsaSet{0};
  if (cap != nullptr && *cap != '\0') {
    const auto* found =
        std::ranges::find_if(kIsaRows, [&](const IsaRow& row) { return std::strcmp(row.name, cap) == 0; });
    if (found == std::end(kIsaRows)) {
#define WEEBILL_NAME(Id, name, ...) " " #name
      return invalid("WEEBILL_ISA is \"%.64s\", which is none of:" WEEBILL_ISAS(WEEBILL_NAME), cap);
    }
    if (!is_foreign(*found)) allowed = set_of(static_cast<Isa>(found - kIsaRows)) * 2 - 1;
  }
  IsaSet present = kBaseline;
  if (cpuinfo_initialize()) {
    present |= detect_extensions();
    detect_caches();
  }
  usable = present & allowed & kBuilt;
  return kSuccess;
}

bool can_use(Isa isa) { return (usable & set_of(isa)) != 0; }
Isa best_isa() { return static_cast<Isa>(std::bit_width(usable) - 1); }
size_t usable_cores() {
#if defined(__linux__)
  cpu_set_t allowed;
  if (sched_getaffinity(0, sizeof(allowed), &allowed) == 0) return CPU_COUNT(&allowed);
#endif
  return SIZE_MAX;
}

size_t l2_cache_bytes() { return l2_bytes; }

}  // namespace weebill
