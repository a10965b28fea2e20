// Runtimes and workspaces.
#include "graph/runtime.h"

#include <weebill.h>
#include <cstring>

#include "api/life_cycle.h"
#include "api/subgraph.h"

struct xnn_workspace {
  weebill::Shared<weebill::graph::Workspace> workspace;
};

struct xnn_runtime : weebill::graph::Runtime {};

using namespace weebill;
using namespace weebill::graph;

namespace {

Status require_external(xnn_runtime_t runtime, uint32_t id) {
  WEEBILL_TRY(require_pointer("runtime", runtime));
  return runtime->require_external(id);
}

Status set_up(xnn_runtime_t runtime, size_t count, const xnn_external_value* values, bool reshapes) {
  WEEBILL_TRY(require_pointer("runtime", runtime));
  if (count != 0) WEEBILL_TRY(require_pointer("external_values", values));
  for (const xnn_external_value& value : std::span(values, count)) WEEBILL_TRY(runtime->require_external(value.id));
  if (reshapes) WEEBILL_TRY(runtime->reshape());
  for (const xnn_external_value& value : std::span(values, count)) runtime->bind(value.id, value.data);
  return runtime->setup();
}

/// Calls put(address, bytes) for each piece of the answer.
template <class Put>
Status tell(const Runtime& runtime, xnn_profile_info question, Put put) {
  if (question == xnn_profile_info_num_operators) {
    const size_t count = runtime.nodes().size();
    put(&count, sizeof(count));
  } else if (question == xnn_profile_info_operator_name) {
    for (const Node& node : runtime.nodes()) put(node.op->name, std::strlen(node.op->name) + 1);
  } else if (question == xnn_profile_info_operator_timing) {
    for (const uint64_t nanoseconds : runtime.nanoseconds()) {
      const uint64_t microseconds = (nanoseconds + 500) / 1000;
      put(&microseconds, sizeof(microseconds));
    }
  } else {
    return invalid("param_name is %d, which is no xnn_profile_info", question);
  }
  return kSuccess;
}

}  // namespace

xnn_status xnn_create_workspace(xnn_workspace_t* workspace_out) {
  WEEBILL_TRY(require_initialized());
  WEEBILL_TRY(require_pointer("workspace_out", static_cast<const void*>(workspace_out)));
  Owned<xnn_workspace> handle = make_owned<xnn_workspace>("a workspace");
  WEEBILL_TRY(handle == nullptr ? xnn_status_out_of_memory : handle->workspace.ensure("a workspace"));
  *workspace_out = handle.release();
  return kSuccess;
}

xnn_status xnn_release_workspace(xnn_workspace_t workspace) {
  if (workspace != nullptr) Destroy()(workspace);
  return kSuccess;
}

xnn_status xnn_create_runtime_v4(xnn_subgraph_t subgraph, xnn_weights_cache_t weights_cache, xnn_workspace_t workspace,
                                 pthreadpool_t threadpool, uint32_t flags, xnn_runtime_t* runtime_out) {
  WEEBILL_TRY(require_initialized());
  WEEBILL_TRY(require_pointer("subgraph", subgraph));
  WEEBILL_TRY(require_pointer("runtime_out", static_cast<const void*>(runtime_out)));
  const Settings settings{.pool = threadpool,
                          .cache = weights_cache,
                          .optimizes = (flags & WEEBILL_FLAG_NO_OPTIMIZATION) == 0,
                          .nests_parts = (flags & WEEBILL_FLAG_NO_OPTIMIZATION) == 0,
                          .halves = (flags & XNN_FLAG_FORCE_FP16_INFERENCE) != 0,
                          .profiles = (flags & XNN_FLAG_BASIC_PROFILING) != 0,
                          .yields_workers = (flags & XNN_FLAG_YIELD_WORKERS) != 0};
  Owned<xnn_runtime> runtime = make_owned<xnn_runtime>("a runtime");
  if (runtime == nullptr) return xnn_status_out_of_memory;
  WEEBILL_TRY(
      runtime->create(subgraph->graph, settings, workspace == nullptr ? Shared<Workspace>() : workspace->workspace));
  *runtime_out = runtime.release();
  return kSuccess;
}

xnn_status xnn_create_runtime_v3(xnn_subgraph_t subgraph, xnn_weights_cache_t weights_cache, pthreadpool_t threadpool,
                                 uint32_t flags, xnn_runtime_t* runtime_out) {
  return xnn_create_runtime_v4(subgraph, weights_cache, nullptr, threadpool, flags, runtime_out);
}

xnn_status xnn_create_runtime_v2(xnn_subgraph_t subgraph, pthreadpool_t threadpool, uint32_t flags,
                                 xnn_runtime_t* runtime_out) {
  return xnn_create_runtime_v3(subgraph, nullptr, threadpool, flags, runtime_out);
}

xnn_status xnn_create_runtime(xnn_subgraph_t subgraph, xnn_runtime_t* runtime_out) {
  return xnn_create_runtime_v2(subgraph, nullptr, 0, runtime_out);
}

xnn_status xnn_reshape_external_value(xnn_runtime_t runtime, uint32_t external_id, size_t num_dims,
                                      const size_t* dims) {
  WEEBILL_TRY(require_external(runtime, external_id));
  WEEBILL_TRY(require_axes("dims", num_dims, dims));
  return runtime->set_shape(external_id, Shape(std::span(dims, num_dims)));
}

xnn_status xnn_get_external_value_shape(xnn_runtime_t runtime, uint32_t external_id, size_t* num_dims, size_t* dims) {
  WEEBILL_TRY(require_external(runtime, external_id));
  WEEBILL_TRY(require_pointer("num_dims", num_dims));
  WEEBILL_TRY(require_pointer("dims", dims));
  const Shape& shape = runtime->value(external_id).shape.settled();
  WEEBILL_TRY(require_axes("the value's shape", shape.rank, dims));
  *num_dims = shape.rank;
  std::ranges::copy(shape, dims);
  return kSuccess;
}

xnn_status xnn_reshape_runtime(xnn_runtime_t runtime) {
  WEEBILL_TRY(require_pointer("runtime", runtime));
  return runtime->reshape();
}

xnn_status xnn_setup_runtime(xnn_runtime_t runtime, size_t num_external_values,
                             const xnn_external_value* external_values) {
  return set_up(runtime, num_external_values, external_values, true);
}

xnn_status xnn_setup_runtime_v2(xnn_runtime_t runtime, size_t num_external_values,
                                const xnn_external_value* external_values) {
  return set_up(runtime, num_external_values, external_values, false);
}

xnn_status xnn_invoke_runtime(xnn_runtime_t runtime) {
  WEEBILL_TRY(require_pointer("runtime", runtime));
  return runtime->invoke();
}

xnn_status xnn_delete_runtime(xnn_runtime_t runtime) {
  if (runtime != nullptr) Destroy()(runtime);
  return kSuccess;
}

xnn_status xnn_get_runtime_profiling_info(xnn_runtime_t runtime, xnn_profile_info param_name, size_t param_value_size,
                                          void* param_value, size_t* param_value_size_ret) {
  WEEBILL_TRY(require_pointer("runtime", runtime));
  if (!runtime->settings().profiles) {
    return fail(xnn_status_invalid_state, "the runtime was created without XNN_FLAG_BASIC_PROFILING");
  }
  size_t needed = 0;
  WEEBILL_TRY(tell(*runtime, param_name, [&](const void*, size_t bytes) { needed += bytes; }));
  if (param_value_size_ret != nullptr) *param_value_size_ret = needed;
  if (param_value_size < needed) {
    return fail(xnn_status_out_of_memory, "param_value_size is %zu, and %zu is needed", param_value_size, needed);
  }
  if (needed != 0) WEEBILL_TRY(require_pointer("param_value", param_value));
  return tell(*runtime, param_name, [&](const void* piece, size_t bytes) {
    param_value = at(std::memcpy(param_value, piece, bytes), bytes);
  });
}
