// The speeds that Weebill is held to.
#pragma once

#include <string>

#include "bench/compare/options.h"

namespace weebill::bench {

/// Measures one section's bars, and prints each beside its figure. A missed bar is only marked, since a busy machine
/// can miss any. False or an exception means that a call failed or that the libraries' outputs differ.
bool show_bars(const std::string& section, const Options& options);

}  // namespace weebill::bench
