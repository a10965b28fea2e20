#include "api/models/session.h"
#include "backends/check.h"
#include "backends/partition.h"
#include "backends/reference.h"
#include "operators/validation.h"

using namespace weebill;

struct weebill_plugins {
  backends::Plugins found;
  std::vector<weebill_plugin> list;

  void make_list() {
    list.clear();
    for (const auto& plugin : found) {
      list.push_back(
          {plugin->name.c_str(), plugin->path.c_str(), plugin->problem.empty() ? nullptr : plugin->problem.c_str()});
    }
  }
};

namespace {

/// The first of that name that has no problem, or else the first.
std::shared_ptr<const backends::Plugin> find_plugin(const backends::Plugins& found, std::string_view name) {
  std::shared_ptr<const backends::Plugin> best;
  std::string known = "cpu, reference";
  for (const auto& plugin : found) {
    known += ", " + plugin->name;
    if (plugin->name == name && (best == nullptr || (!best->problem.empty() && plugin->problem.empty()))) best = plugin;
  }
  if (best == nullptr) refuse("there is no backend \"", name, "\". There are ", known);
  return best;
}

/// The plug-ins that come before the first built-in backend, and that one if there is any.
struct Preference {
  backends::Plugins plugins;
  std::string built_in;

  Preference(backends::Plugins found, std::span<const char* const> names) {
    std::string problems;
    for (const char* given : names) {
      require(require_pointer("a backend's name", given));
      const std::string_view name = given;
      if (name == "cpu" || name == "reference") {
        if (built_in.empty()) built_in = name;
        continue;
      }
      backends::add_installed_plugins(found, given);
      const auto plugin = find_plugin(found, name);
      if (!plugin->problem.empty()) {
        problems += joined(". ", name, " is skipped: ", plugin->problem);
      } else if (built_in.empty()) {
        plugins.push_back(plugin);
      }
    }
    if (plugins.empty() && built_in.empty()) refuse("none of the backends listed can be used", problems);
  }
};

struct SessionBackends {
  std::optional<backends::Checker> checker;
  backends::Partitions partitions;
};

void describe_backend(weebill_session& session, graph::NodeRef node) {
  if (session.runtime.settings().choose_lowering != nullptr) session.nodes.back().backend = "reference";
  if (!backends::is_partition(node)) return;
  session.nodes.back().backend = backends::plugin_name(node);
  const std::vector<backends::ReportedNode> inside = backends::report_partition(node);
  if (inside.empty()) return;
  weebill_node rest = session.nodes.back();
  session.nodes.pop_back();
  for (const auto& [inner, outer_ids, report] : inside) {
    weebill_node& described = session.describe_node(inner, node.graph().origins[inner->number], outer_ids);
    described.backend = rest.backend;
    described.kernel = report.kernel;
    described.flops = session.has_run ? report.flops : 0;
    described.nanoseconds = report.nanoseconds;
    rest.nanoseconds -= std::min(rest.nanoseconds, report.nanoseconds);
  }
  if (!session.runtime.settings().profiles) return;
  // What the region took beyond its kernels.
  rest.op = "transfer";
  rest.kernel = "queue";
  rest.input_count = rest.output_count = 0;
  session.nodes.push_back(rest);
}

Status start(weebill_session& session, const std::shared_ptr<DescribedModel>& model, const Preference& preference,
             pthreadpool_t pool, uint32_t flags) {
  const bool checks = (flags & WEEBILL_FLAG_CHECK) != 0;
  graph::Settings settings = model->settings();
  const auto own = std::make_shared<SessionBackends>();
  if (preference.built_in == "reference") settings.choose_lowering = backends::reference_lowering;
  if (checks) settings.watcher = &own->checker.emplace(settings);
  graph::Graph graph;
  const bool is_split = !preference.plugins.empty();
  if (is_split || settings.shows_tensors())
    WEEBILL_TRY(model->require_weights("checked, or run on another backend than cpu"));
  if (is_split) {
    WEEBILL_TRY(graph.copy_from(model->graph));
    // Inside a run, a plug-in need not write the tensors that a check would read.
    own->partitions = backends::partition(
        graph, preference.plugins,
        {!preference.built_in.empty(), checks ? 1 : SIZE_MAX, (flags & XNN_FLAG_BASIC_PROFILING) != 0});
  }
  session.backends = own;
  session.describe_backend = describe_backend;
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
    plugins->make_list();
    *plugins_out = plugins.release();
    return kSuccess;
  });
}

xnn_status weebill_load_installed_plugins(weebill_plugins_t plugins, const char* name) {
  WEEBILL_TRY(require_pointer("plugins", plugins));
  return catching([&] {
    backends::add_installed_plugins(plugins->found, name);
    plugins->make_list();
    return kSuccess;
  });
}

xnn_status weebill_set_plugin_option(weebill_plugins_t plugins, const char* plugin, const char* option,
                                     const char* value) {
  WEEBILL_TRY(require_pointer("plugin", plugin));
  WEEBILL_TRY(require_pointer("option", option));
  WEEBILL_TRY(require_pointer("value", value));
  WEEBILL_TRY(weebill_load_installed_plugins(plugins, plugin));
  return catching([&] {
    const auto found = find_plugin(plugins->found, plugin);
    if (!found->problem.empty()) return kSuccess;
    const weebill_backend& backend = found->backend;
    const char* const failure =
        backend.set_option == nullptr ? "it has no options" : backend.set_option(backend.context, option, value);
    return failure == nullptr ? kSuccess : invalid("the backend %s refuses %s=%s: %s", plugin, option, value, failure);
  });
}

const char* weebill_plugin_device(weebill_plugins_t plugins, const char* plugin, size_t index) {
  if (plugins == nullptr || plugin == nullptr) return nullptr;
  for (const auto& each : plugins->found) {
    if (each->name == plugin && each->backend.device_name != nullptr)
      return each->backend.device_name(each->backend.context, index);
  }
  return nullptr;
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
