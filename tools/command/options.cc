#include "tools/command/options.h"

#include "tools/command/report.h"

namespace weebill::tools {

Model Options::load(uint32_t more_flags) const {
  const uint32_t flags = more_flags | (is_unoptimized ? WEEBILL_FLAG_NO_OPTIMIZATION : 0) |
                         (skips_checksum ? WEEBILL_FLAG_NO_CHECKSUM : 0) |
                         (skips_winograd ? WEEBILL_FLAG_NO_WINOGRAD : 0) | precision_flag(precision);
  Model loaded({model.c_str(), nullptr, 0, signature.c_str(), memory_limit, flags, cache.c_str()}, extras);
  if (loaded.info().precision != precision)
    warn("this CPU can't multiply in " + precision + ", so the model runs in " + loaded.info().precision);
  if (std::string_view(loaded.info().cache) == "unwritable") warn("the cache can't be written to " + cache);
  if (state.empty()) return loaded;
  std::vector<std::pair<std::string, std::string>> pairs;
  for (const std::string& pair : state) {
    const size_t sign = pair.find('=');
    if (sign != std::string::npos) {
      pairs.emplace_back(pair.substr(0, sign), pair.substr(sign + 1));
    } else if (pair != "auto" || state.size() != 1) {
      throw UsageError("--state takes pairs as OUTPUT=INPUT, or auto alone, not " + pair);
    }
  }
  return loaded.keeping_state(pairs);
}

Model Options::load_to_run() const {
  return load(!checks && (backends.empty() || backends[0] == "cpu") ? WEEBILL_FLAG_RUN_ONLY : 0);
}

Session Options::start(const Model& loaded, uint32_t flags) const {
  std::vector<Backends::Option> options;
  for (const std::string& text : backend_options) {
    const size_t sign = text.find('=');
    const size_t dot = text.find('.');
    if (sign == std::string::npos || dot > sign)
      throw UsageError("--backend-option takes PLUGIN.OPTION=VALUE, not " + text);
    options.push_back({text.substr(0, dot), text.substr(dot + 1, sign - dot - 1), text.substr(sign + 1)});
  }
  const Backends chosen(backends.empty() ? std::vector<std::string>{"cpu"} : backends, backend_folders, options);
  for (const std::string& problem : chosen.problems()) warn(problem);
  return {loaded, threads, flags | (checks ? WEEBILL_FLAG_CHECK : 0), chosen};
}

}  // namespace weebill::tools
