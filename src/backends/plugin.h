#pragma once

#include <weebill_backend.h>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "common/system/files.h"

namespace weebill::backends {

/// A shared library that is a backend, or should have been.
class Plugin {
 public:
  /// A failure only leaves a `problem`.
  Plugin(std::string of_name, std::string at_path);
  Plugin(const Plugin&) = delete;
  ~Plugin();

  const std::string name;
  const std::string path;
  /// Why it is skipped, or nothing.
  std::string problem;
  weebill_backend backend{};

 private:
  std::string open();

  os::SharedLibrary library_;
};

using Plugins = std::vector<std::shared_ptr<const Plugin>>;

/// Those named <vendor>_<name>_backend.so, folder by folder in order of name. Refuses a folder that can't be read.
Plugins find_plugins(std::span<const char* const> folders);

}  // namespace weebill::backends
