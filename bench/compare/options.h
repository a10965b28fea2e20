#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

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

  /// Whether `filter` matches a part of `name`.
  bool selects(const std::string& name) const;
};

/// Ends the program after --help or an unknown option, and throws on a bad value.
Options parse_options(int argc, char** argv);

}  // namespace weebill::bench
