// Calls the same function in Weebill or in XNNPACK, loaded side by side in one process.
#pragma once

#include <xnnpack.h>

#include <cstdint>

namespace weebill {

enum class Library : uint8_t { kWeebill, kXnnpack };

/// How many xnn_quantization_params XNNPACK may read past the last. Its tallest tiles overrun its own stated limit.
inline constexpr size_t kXnnpackExtraQuantizations = 32;

/// Loads and initializes the system's XNNPACK on the first call. False if there is none.
bool load_xnnpack();

/// Ends the program if XNNPACK can't be loaded or lacks the function.
void* xnnpack_symbol(const char* name);

template <auto* Own>
auto* entry_point(Library library, const char* name) {
  if (library == Library::kWeebill) return Own;
  static auto* const peer = reinterpret_cast<decltype(Own)>(xnnpack_symbol(name));
  return peer;
}

}  // namespace weebill

/// `library`'s version of a function: XNN(library, xnn_run_operator)(op, pool).
#define XNN(library, function) ::weebill::entry_point<&(function)>(library, #function)

/// An operator's create, reshape and setup, as three arguments: XNN_STAGES(library, softmax_nc_f32).
#define XNN_STAGES(library, name) \
  XNN(library, xnn_create_##name), XNN(library, xnn_reshape_##name), XNN(library, xnn_setup_##name)
