#include "bench/support/limits.h"

#include <cstdint>
#include <memory>

#include "base/arithmetic.h"
#include "base/threads.h"
#include "bench/support/tensor.h"
#include "dispatch/cpu.h"
#include "microkernels/simd/defaults.h"

namespace weebill::bench {
namespace {

// Reads and copies move whole blocks of four of the widest vectors.
constexpr size_t kBlockBytes = 256;

/// The loops return a value that depends on all their work, so that the compiler can drop none of it.
template <size_t Lanes, size_t Chains, bool Fused>
struct Loops {
  using Float = Vector<float, Lanes>;
  using Bits = Vector<uint32_t, Lanes>;

  static WEEBILL_INLINE float compute(size_t flops, float one) {
    // A step leaves a chain's value as it is, which so stays clear of denormals and infinity.
    const Float tiny = one * 1e-9F - Float{};
    const Float unit = one - Float{};
    Float chains[Chains];
    WEEBILL_UNROLL
    for (size_t chain = 0; chain < Chains; ++chain) chains[chain] = (one + static_cast<float>(chain)) - Float{};
    for (size_t steps = flops / (Chains * Lanes * (Fused ? 2 : 1)); steps != 0; --steps) {
      WEEBILL_UNROLL
      for (size_t chain = 0; chain < Chains; ++chain) {
        if constexpr (Fused) {
          chains[chain] += chains[chain] * tiny;
        } else {
          chains[chain] = chain % 2 == 0 ? chains[chain] * unit : chains[chain] + tiny;
        }
      }
    }
    WEEBILL_UNROLL
    for (size_t chain = 1; chain < Chains; ++chain) chains[0] += chains[chain];
    return sum_of<float>(chains[0]);
  }

  static WEEBILL_INLINE uint32_t read(const void* source, size_t bytes) {
    Bits seen[4] = {};
    for (size_t offset = 0; offset < bytes; offset += sizeof(seen)) {
      WEEBILL_UNROLL
      for (size_t part = 0; part < 4; ++part) seen[part] ^= at<Bits>(source, offset)[part];
    }
    seen[0] ^= seen[1] ^ seen[2] ^ seen[3];
    return sum_of<uint32_t>(seen[0]);
  }

  static WEEBILL_INLINE void copy(void* target, const void* source, size_t bytes) {
    for (size_t offset = 0; offset < bytes; offset += 4 * sizeof(Bits)) {
      WEEBILL_UNROLL
      for (size_t part = 0; part < 4; ++part) at<Bits>(target, offset)[part] = at<Bits>(source, offset)[part];
    }
  }

  template <class T, class V>
  static WEEBILL_INLINE T sum_of(const V& vector) {
    T sum = 0;
    for (size_t lane = 0; lane < Lanes; ++lane) sum += load_unaligned<T>(at(&vector, lane * sizeof(T)));
    return sum;
  }
};

struct LimitKernels {
  float (*compute)(size_t flops, float one);
  uint32_t (*read)(const void* source, size_t bytes);
  void (*copy)(void* target, const void* source, size_t bytes);

  LimitKernels with(decltype(compute) faster) const { return {faster, read, copy}; }
};

#define WEEBILL_LIMIT_KERNELS(ATTRIBUTE, ...)                                                                 \
  LimitKernels {                                                                                              \
    [](size_t flops, float one) ATTRIBUTE { return Loops<__VA_ARGS__>::compute(flops, one); },                \
        [](const void* source, size_t bytes) ATTRIBUTE { return Loops<__VA_ARGS__>::read(source, bytes); },   \
        [](void* to, const void* from, size_t bytes) ATTRIBUTE { Loops<__VA_ARGS__>::copy(to, from, bytes); } \
  }

#if defined(__x86_64__)
// Without FMA the multiply and add pipes stay full only if the two kinds of instruction alternate. Compilers reorder
// them, which costs a seventh of the rate on Zen 5. Fourteen chains of zeros each take a multiply and an add per step.
#define WEEBILL_UNFUSED_LOOP(LANES, ZERO, PAIR, FINISH)                                                                \
  [](size_t flops, float one) {                                                                                        \
    size_t steps = flops / (14 * 2 * (LANES));                                                                         \
    asm volatile(ZERO "1:" PAIR(0, 7) PAIR(1, 8) PAIR(2, 9) PAIR(3, 10) PAIR(4, 11) PAIR(5, 12) PAIR(6, 13) PAIR(7, 0) \
                     PAIR(8, 1) PAIR(9, 2) PAIR(10, 3) PAIR(11, 4) PAIR(12, 5) PAIR(13, 6) "dec %0; jg 1b;" FINISH     \
                 : "+r"(steps)                                                                                         \
                 :                                                                                                     \
                 : "cc", "xmm0", "xmm1", "xmm2", "xmm3", "xmm4", "xmm5", "xmm6", "xmm7", "xmm8", "xmm9", "xmm10",      \
                   "xmm11", "xmm12", "xmm13", "xmm14", "xmm15");                                                       \
    return one;                                                                                                        \
  }
#define WEEBILL_SSE_ZERO ".irp n, 0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15\n xorps %%xmm\\n, %%xmm\\n\n .endr\n"
#define WEEBILL_SSE_PAIR(M, A) "mulps %%xmm14, %%xmm" #M "; addps %%xmm15, %%xmm" #A ";"
#define WEEBILL_AVX_PAIR(M, A) "vmulps %%ymm14, %%ymm" #M ", %%ymm" #M "; vaddps %%ymm15, %%ymm" #A ", %%ymm" #A ";"
constexpr auto kSsePeak = WEEBILL_UNFUSED_LOOP(4, WEEBILL_SSE_ZERO, WEEBILL_SSE_PAIR, "");
constexpr auto kAvxPeak = WEEBILL_UNFUSED_LOOP(8, "vzeroall;", WEEBILL_AVX_PAIR, "vzeroupper");
#endif

// There are enough chains to cover the latency of every pipe, and few enough to stay in registers.
LimitKernels best_kernels() {
#if defined(__x86_64__)
  if (can_use(Isa::kAvx512)) return WEEBILL_LIMIT_KERNELS(__attribute__((target("avx512f"))), 16, 16, true);
  if (can_use(Isa::kAvx2)) return WEEBILL_LIMIT_KERNELS(__attribute__((target("avx2,fma"))), 8, 14, true);
  if (can_use(Isa::kAvx)) return WEEBILL_LIMIT_KERNELS(__attribute__((target("avx"))), 8, 14, false).with(kAvxPeak);
  if (can_use(Isa::kSse2)) return WEEBILL_LIMIT_KERNELS(, 4, 14, false).with(kSsePeak);
#else
  if (can_use(Isa::kNeon)) return WEEBILL_LIMIT_KERNELS(, 4, 24, true);
#endif
  return WEEBILL_LIMIT_KERNELS(, 1, 14, false);
}

template <class T>
void keep(T value) {
  asm volatile("" : : "g"(value));
}

/// Work that cuts `count` items evenly among the pool's threads, and calls part(kernels, Range) on each.
template <class Part>
std::function<void()> shared_among(pthreadpool_t pool, size_t count, Part part) {
  return [=, kernels = best_kernels(), threads = Threads(pool)] {
    threads.for_each(threads.count(), [&](size_t index) { part(kernels, even_part(count, threads.count(), index)); });
  };
}

std::shared_ptr<Tensor> random_blocks(size_t blocks) {
  auto tensor = std::make_shared<Tensor>(Element::kFloat, blocks * kBlockBytes / sizeof(float));
  tensor->randomize(0);
  return tensor;
}

}  // namespace

std::function<void()> peak_arithmetic(pthreadpool_t pool) {
  return shared_among(pool, static_cast<size_t>(kPeakFlops), [](const LimitKernels& kernels, Range flops) {
    const volatile float one = 1;
    keep(kernels.compute(flops.size(), one));
  });
}

std::function<void()> plain_read(size_t bytes, pthreadpool_t pool) {
  const size_t count = divide_up(bytes, kBlockBytes);
  return shared_among(pool, count, [source = random_blocks(count)](const LimitKernels& kernels, Range blocks) {
    keep(kernels.read(at(source->data(), blocks.begin * kBlockBytes), blocks.size() * kBlockBytes));
  });
}

std::function<void()> plain_copy(size_t bytes, pthreadpool_t pool) {
  const size_t count = divide_up(bytes, kBlockBytes);
  const auto source = random_blocks(count);
  const auto target = random_blocks(count);
  return shared_among(pool, count, [=](const LimitKernels& kernels, Range blocks) {
    const size_t offset = blocks.begin * kBlockBytes;
    kernels.copy(at(target->data(), offset), at(source->data(), offset), blocks.size() * kBlockBytes);
  });
}

}  // namespace weebill::bench
