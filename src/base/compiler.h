// What the code asks of GCC and Clang beyond standard C++.
#pragma once

#define WEEBILL_INLINE inline __attribute__((always_inline))
#define WEEBILL_INLINE_LAMBDA __attribute__((always_inline))

/// Goes before a loop of constant length. Only a fully unrolled loop keeps the array that it indexes in registers.
#if defined(__clang__)
#define WEEBILL_UNROLL _Pragma("clang loop unroll(full)")
#else
#define WEEBILL_UNROLL _Pragma("GCC unroll 64")
#endif
