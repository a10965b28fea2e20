#include "backends/plugin.h"

#include <algorithm>
#include <filesystem>

#include "model/refusal.h"

namespace weebill::backends {

namespace {

namespace fs = std::filesystem;

/// Empty unless the file is named as a backend's.
std::string backend_name(const std::string& file) {
  const std::string ending = joined("_backend", os::SharedLibrary::kExtension);
  const std::string name = file.ends_with(ending) ? file.substr(0, file.size() - ending.size()) : "";
  const size_t gap = name.find('_');
  return gap != 0 && gap != std::string::npos && gap + 1 != name.size() ? name : "";
}

}  // namespace

Plugin::Plugin(std::string of_name, std::string at_path)
    : name(std::move(of_name)), path(std::move(at_path)), library_(path) {
  problem = open();
}

Plugin::~Plugin() {
  if (backend.close != nullptr) backend.close(backend.context);
}

std::string Plugin::open() {
  if (!library_.problem().empty()) return joined("it can't be loaded: ", library_.problem());
  const auto* version = static_cast<const decltype(weebill_backend_version)*>(library_.find("weebill_backend_version"));
  if (version == nullptr) return "it lacks the symbol weebill_backend_version";
  if ((*version)[0] != WEEBILL_BACKEND_MAJOR || (*version)[1] > WEEBILL_BACKEND_MINOR) {
    return joined("it is for version ", (*version)[0], ".", (*version)[1], " of the interface, and this is ",
                  WEEBILL_BACKEND_MAJOR, ".", WEEBILL_BACKEND_MINOR);
  }
  const auto set_up = reinterpret_cast<decltype(&weebill_backend_open)>(library_.find("weebill_backend_open"));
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
