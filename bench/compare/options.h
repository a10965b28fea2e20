#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "bench/support/library.h"

namespace weebill::bench {

/// The command line, as --help describes it.
struct Options {
  std::vector<std::string> sections;
  std::vector<std::string> models;
  std::string filter;
  size_t threads = 1;
  std::optional<double> seconds;
  bool layers = false;
  bool list = false;
  /// What races against XNNPACK.
  Library subject = Library::kWeebill;
};

/// Ends the program after --help or an unknown option, and throws on a bad value.
Options parse_options(int argc, char** argv);

}  // namespace weebill::bench
