#include "api/models/session.h"
#include "backends/check.h"
#include "backends/partition.h"
#include "backends/reference.h"
#include "operators/validation.h"

using namespace weebill;

struct weebill_plugins {
  backends::Plugins found;
  std::vector<weebill_plugin> list;
};

namespace {

/// The plug-ins that come before the first built-in backend, and that one if there is any.
struct Preference {
  backends::Plugins plugins;
  std::string built_in;

  Preference(const backends::Plugins& found, std::span<const char* const> names) {
    for (const char* given : names) {
      require(require_pointer("a backend's name", given));
      const std::string_view name = given;
      if (name == "cpu" || name == "reference") {
        if (built_in.empty()) built_in = name;
        continue;
      }
      if (std::ranges::count(found, name, &backends::Plugin::name) == 0) {
        std::string known = "cpu, reference";
        for (const auto& plugin : found) known += ", " + plugin->name;
        refuse("there is no backend \"", name, "\". There are ", known);
      }
      const auto usable = std::ranges::find_if(
          found, [&](const auto& plugin) { return plugin->name == name && plugin->problem.empty(); });
      if (usable != found.end() && built_in.empty()) plugins.push_back(*usable);
    }
  }
};

struct SessionBackends {
  std::optional<backends::Checker> checker;
  backends::Partitions partitions;
};

const char* backend_of(const weebill_session& session, graph::NodeRef node) {
  if (backends::is_partition(node)) return backends::plugin_name(node);
  return session.runtime.settings().choose_lowering != nullptr ? "reference" : "cpu";
}

Status start(weebill_session& session, const std::shared_ptr<DescribedModel>& model, const Preference& preference,
             pthreadpool_t pool, uint32_t flags) {
  const bool checks = (flags & WEEBILL_FLAG_CHECK) != 0;
  graph::Settings settings = model->settings();
  const auto own = std::make_shared<SessionBackends>();
  if (preference.built_in == "reference") settings.choose_lowering = backends::reference_lowering;
  if (checks) settings.watcher = &own->checker.emplace(settings);
  graph::Graph graph;
  const bool is_split = !preference.plugins.empty() || preference.built_in.empty();
  if (is_split || settings.shows_tensors())
    WEEBILL_TRY(model->require_weights("checked, or run on another backend than cpu"));
  if (is_split) {
    WEEBILL_TRY(graph.copy_from(model->graph));
    // Inside a run, a plug-in need not write the tensors that a check would read.
    own->partitions =
        backends::partition(graph, preference.plugins, !preference.built_in.empty(), checks ? 1 : SIZE_MAX);
  }
  session.backends = own;
  session.backend_of = backend_of;
  return session.create(model, is_split ? graph : model->graph, settings, pool, flags);
}

}  // namespace

xnn_status weebill_load_plugins(size_t folder_count, const char* const* folders, weebill_plugins_t* plugins_out) {
  WEEBILL_TRY(require_pointer("plugins_out", static_cast<const void*>(plugins_out)));
  for (size_t index = 0; index < folder_count; ++index)
    WEEBILL_TRY(require_pointer("a folder", folders == nullptr ? nullptr : folders[index]));
  return catching([&] {
    auto plugins = std::make_unique<weebill_plugins>();
    plugins->found = backends::find_plugins({folders, folder_count});
    for (const auto& plugin : plugins->found) {
      plugins->list.push_back(
          {plugin->name.c_str(), plugin->path.c_str(), plugin->problem.empty() ? nullptr : plugin->problem.c_str()});
    }
    *plugins_out = plugins.release();
    return kSuccess;
  });
}

const weebill_plugin* weebill_list_plugins(weebill_plugins_t plugins, size_t* count_out) {
  if (count_out != nullptr) *count_out = plugins == nullptr ? 0 : plugins->list.size();
  return plugins == nullptr ? nullptr : plugins->list.data();
}

void weebill_delete_plugins(weebill_plugins_t plugins) { delete plugins; }

xnn_status weebill_create_session_on(weebill_model_t model, weebill_plugins_t plugins, size_t backend_count,
                                     const char* const* backends, pthreadpool_t pool, uint32_t flags,
                                     weebill_session_t* session_out) {
  WEEBILL_TRY(require_pointer("model", model));
  WEEBILL_TRY(require_nonzero("backend_count", backend_count));
  WEEBILL_TRY(require_pointer("backends", static_cast<const void*>(backends)));
  WEEBILL_TRY(require_pointer("session_out", static_cast<const void*>(session_out)));
  return catching([&] {
    const Preference preference(plugins == nullptr ? backends::Plugins() : plugins->found, {backends, backend_count});
    auto session = std::make_unique<weebill_session>();
    session->start = [=](weebill_session& self, const std::shared_ptr<DescribedModel>& of_model) {
      return start(self, of_model, preference, pool, flags);
    };
    WEEBILL_TRY(session->start(*session, model->model));
    *session_out = session.release();
    return kSuccess;
  });
}

xnn_status weebill_describe_check(weebill_session_t session, weebill_check_info* info_out) {
  WEEBILL_TRY(require_pointer("session", session));
  WEEBILL_TRY(require_pointer("info_out", info_out));
  const auto* const own = static_cast<const SessionBackends*>(session->backends.get());
  if (own == nullptr || !own->checker) return invalid("the session was not made with WEEBILL_FLAG_CHECK");
  *info_out = own->checker->info();
  return kSuccess;
}
