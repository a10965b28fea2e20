#include "tools/command/options.h"
#include "tools/command/report.h"

namespace weebill::tools {

void list_backends(const Options& options) {
  const Backends found({}, options.backend_folders);
  const auto usable = found.devices();
  for (const std::string& problem : found.problems()) warn(problem);
  Json report = Json::object();
  for (const auto& [name, devices] : usable) report[name] = devices;
  if (options.prints_json) return print_json(report);
  for (const auto& [name, devices] : usable) {
    print_line(name);
    for (size_t index = 0; index < devices.size(); ++index)
      print_line("  device " + std::to_string(index) + ": " + devices[index]);
  }
}

}  // namespace weebill::tools
