#include "backends/plugin.h"

#include <dlfcn.h>
#include <algorithm>
#include <filesystem>

#include "model/refusal.h"

namespace weebill::backends {

namespace {

namespace fs = std::filesystem;

/// Empty unless the file is named as a backend's.
std::string backend_name(const std::string& file) {
  constexpr std::string_view kEnding = "_backend.so";
  const std::string name = file.ends_with(kEnding) ? file.substr(0, file.size() - kEnding.size()) : "";
  const size_t gap = name.find('_');
  return gap != 0 && gap != std::string::npos && gap + 1 != name.size() ? name : "";
}

}  // namespace

Plugin::Plugin(std::string of_name, std::string at_path) : name(std::move(of_name)), path(std::move(at_path)) {
  problem = open();
}

Plugin::~Plugin() {
  if (backend.close != nullptr) backend.close(backend.context);
  if (library_ != nullptr) dlclose(library_);
}

std::string Plugin::open() {
  library_ = dlopen(path.c_str(), RTLD_NOW | RTLD_LOCAL);
  if (library_ == nullptr) return joined("it can't be loaded: ", dlerror());
  const auto* version =
      static_cast<const decltype(weebill_backend_version)*>(dlsym(library_, "weebill_backend_version"));
  if (version == nullptr) return "it lacks the symbol weebill_backend_version";
  if ((*version)[0] != WEEBILL_BACKEND_MAJOR || (*version)[1] > WEEBILL_BACKEND_MINOR) {
    return joined("it is for version ", (*version)[0], ".", (*version)[1], " of the interface, and this is ",
                  WEEBILL_BACKEND_MAJOR, ".", WEEBILL_BACKEND_MINOR);
  }
  const auto set_up = reinterpret_cast<decltype(&weebill_backend_open)>(dlsym(library_, "weebill_backend_open"));
  if (set_up == nullptr) return "it lacks the symbol weebill_backend_open";
  if (const char* failure = set_up(&backend)) {
    backend = {};
    return joined("its set-up failed: ", failure);
  }
  return backend.supports == nullptr || backend.compile == nullptr || backend.run == nullptr
             ? "its set-up left out supports, compile or run"
             : "";
}

Plugins find_plugins(std::span<const char* const> folders) {
  Plugins plugins;
  for (const char* folder : folders) {
    std::vector<fs::path> paths;
    std::error_code error;
    for (fs::directory_iterator entry(fs::absolute(folder, error), error), end; !error && entry != end;
         entry.increment(error))
      paths.push_back(entry->path());
    if (error) refuse("the folder of backends ", folder, " can't be read: ", error.message());
    std::ranges::sort(paths);
    for (const fs::path& path : paths) {
      if (const std::string name = backend_name(path.filename()); !name.empty())
        plugins.push_back(std::make_shared<Plugin>(name, path));
    }
  }
  return plugins;
}

}  // namespace weebill::backends
