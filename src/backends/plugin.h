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

  /// Whether it keeps its tensors to itself, and takes the nodes that version 1.1 of the interface adds.
  bool has_own_memory() const { return backend.reshape != nullptr; }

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
/// Adds those that are installed with Weebill and whose names are new to `plugins`: all, or the one that has `name`.
void add_installed_plugins(Plugins& plugins, const char* name);

}  // namespace weebill::backends
