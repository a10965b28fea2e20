// A kernel family is one constant table per instruction set. Dispatch, tests and benchmarks all walk the same list.
#pragma once

#include <span>

#include "dispatch/cpu.h"

namespace weebill {

template <class Table>
struct Family {
  struct Variant {
    Isa isa;
    const Table* table;
  };

  const char* name;
  /// Best first. The last is scalar.
  std::span<const Variant> variants;

  const Table& best() const {
    const Variant* variant = variants.data();
    while (!can_use(variant->isa)) ++variant;
    return *variant->table;
  }

  /// For tables with gaps: the first pick(table) that is not NULL among the sets in use, or NULL.
  template <class Pick>
  auto best(Pick pick) const -> decltype(pick(*variants[0].table)) {
    for (const Variant& variant : variants) {
      if (const auto kernel = pick(*variant.table); kernel != nullptr && can_use(variant.isa)) return kernel;
    }
    return nullptr;
  }
};

}  // namespace weebill

/// Defines the Family k<Name> from the tables k<Name><Isa> that src/amalgam exports. Each family gets an object file of
/// its own, so that a static link keeps only those that the app reaches.
#define WEEBILL_DEFINE_FAMILY(Table, Name, ISAS)                                                  \
  ISAS(WEEBILL_DECLARE_TABLE, Table, Name)                                                        \
  constexpr Family<Table>::Variant k##Name##Variants[] = {ISAS(WEEBILL_LIST_TABLE, Table, Name)}; \
  constinit const Family<Table> k##Name = {#Name, k##Name##Variants}

#define WEEBILL_DECLARE_TABLE(Set, Table, Name) extern const Table k##Name##Set;
#define WEEBILL_LIST_TABLE(Set, Table, Name) {Isa::k##Set, &k##Name##Set},

// The lists of sets that a family can choose from:
//   FLOAT   every register width
//   WIDE    sets that convert FP16 in hardware
//   VECTOR  sets with integer instructions of their full width
//   DOT     every way of multiplying 8-bit integers
//   LANE_DOT  those of them that differ in more than how they read a matrix's weights
//   BF16, FP16  sets that multiply such numbers
#if defined(__x86_64__)
#define WEEBILL_FLOAT_ISAS(X, ...) \
  X(Avx512, __VA_ARGS__) X(Avx2, __VA_ARGS__) X(Avx, __VA_ARGS__) X(Sse2, __VA_ARGS__) X(Scalar, __VA_ARGS__)
#define WEEBILL_WIDE_ISAS(X, ...) X(Avx512, __VA_ARGS__) X(Avx2, __VA_ARGS__) X(Scalar, __VA_ARGS__)
#define WEEBILL_VECTOR_ISAS(X, ...) \
  X(Avx512, __VA_ARGS__) X(Avx2, __VA_ARGS__) X(Sse2, __VA_ARGS__) X(Scalar, __VA_ARGS__)
#define WEEBILL_DOT_ISAS(X, ...) \
  X(Avx512Vnni, __VA_ARGS__)     \
  X(AvxVnni, __VA_ARGS__)        \
  X(Avx512, __VA_ARGS__) X(Avx2, __VA_ARGS__) X(Sse41, __VA_ARGS__) X(Sse2, __VA_ARGS__) X(Scalar, __VA_ARGS__)
#define WEEBILL_LANE_DOT_ISAS(X, ...) \
  X(Avx512Vnni, __VA_ARGS__)          \
  X(AvxVnni, __VA_ARGS__) X(Avx512, __VA_ARGS__) X(Avx2, __VA_ARGS__) X(Sse2, __VA_ARGS__) X(Scalar, __VA_ARGS__)
#define WEEBILL_BF16_ISAS(X, ...) X(Avx512Bf16, __VA_ARGS__) X(Scalar, __VA_ARGS__)
#define WEEBILL_FP16_ISAS(X, ...) X(Scalar, __VA_ARGS__)
#else
#define WEEBILL_FLOAT_ISAS(X, ...) X(Neon, __VA_ARGS__) X(Scalar, __VA_ARGS__)
#define WEEBILL_WIDE_ISAS WEEBILL_FLOAT_ISAS
#define WEEBILL_VECTOR_ISAS WEEBILL_FLOAT_ISAS
#if defined(__aarch64__)
#define WEEBILL_LANE_DOT_ISAS(X, ...) X(NeonDot, __VA_ARGS__) WEEBILL_FLOAT_ISAS(X, __VA_ARGS__)
#define WEEBILL_DOT_ISAS(X, ...) X(NeonI8mm, __VA_ARGS__) WEEBILL_LANE_DOT_ISAS(X, __VA_ARGS__)
#define WEEBILL_BF16_ISAS(X, ...) X(NeonBf16, __VA_ARGS__) X(Scalar, __VA_ARGS__)
#define WEEBILL_FP16_ISAS(X, ...) X(NeonFp16, __VA_ARGS__) X(Scalar, __VA_ARGS__)
#else
#define WEEBILL_LANE_DOT_ISAS WEEBILL_FLOAT_ISAS
#define WEEBILL_DOT_ISAS WEEBILL_FLOAT_ISAS
#define WEEBILL_BF16_ISAS(X, ...) X(Scalar, __VA_ARGS__)
#define WEEBILL_FP16_ISAS WEEBILL_BF16_ISAS
#endif
#endif
