// What Weebill adds to the API of xnnpack.h. SPDX-License-Identifier: BSD-3-Clause
#pragma once

#define WEEBILL_VERSION "0.1.0"

/// For xnn_create_runtime: runs the nodes as they were defined, with no folding or fusion.
#define WEEBILL_FLAG_NO_OPTIMIZATION 0x80000000

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

/// The version of the library that is running, as "major.minor.patch". WEEBILL_VERSION is that of this header.
const char* weebill_version(void);

/// Why the calling thread's latest failed call failed, or "" if none has. A successful call leaves it alone. The text
/// is valid until this thread's next failure.
const char* weebill_last_error(void);

/// The highest instruction set in use, such as "avx2" or "neon", or "uninitialized" before xnn_initialize succeeds.
///
/// The environment variable WEEBILL_ISA caps it. In rising order, its values are scalar, sse2, sse41, avx, avx2,
/// avxvnni, avx512, avx512vnni and avx512bf16 on x86-64, and scalar, neon, neonfp16, neondot, neoni8mm and neonbf16 on
/// AArch64. A name from the other architecture caps nothing. Any other name makes xnn_initialize fail.
const char* weebill_isa(void);

#pragma GCC visibility pop
#ifdef __cplusplus
}  // extern "C"
#endif
