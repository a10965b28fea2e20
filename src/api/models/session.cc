#include "api/models/session.h"

#include <algorithm>

#include "operators/validation.h"

using namespace weebill;
using graph::Timing;

Status weebill_session::create(const std::shared_ptr<DescribedModel>& of_model, const graph::Graph& graph,
                               graph::Settings settings, pthreadpool_t pool, uint32_t flags) {
  model = of_model;
  if (original == nullptr) original = model;
  if (&graph != &model->graph) WEEBILL_TRY(own_graph.emplace().copy_from(graph));
  inputs.resize(original->input_tensors.size());
  outputs.resize(model->outputs.size());
  carried.start(*model);
  if (!model->state_pairs.empty()) shrink_policy.expect_turns();
  settings.pool = pool;
  settings.control = &control;
  settings.profiles = (flags & XNN_FLAG_BASIC_PROFILING) != 0;
  settings.yields_workers = (flags & XNN_FLAG_YIELD_WORKERS) != 0;
  WEEBILL_TRY(workspace.ensure("a workspace"));
  WEEBILL_TRY(runtime.create(graph, settings, workspace));
  model->evict_files();
  return kSuccess;
}

std::shared_ptr<DescribedModel> weebill_session::suitable_model() const {
  Variant free = model->variant;
  free.is_fed.resize(original->optional_inputs.size());
  for (size_t index = 0; index < free.is_fed.size(); ++index)
    free.is_fed[index] = free.is_fed[index] || inputs[original->inputs.size() + index];
  Variant exact = free;
  bool fits = true;
  for (size_t index = 0; index < model->inputs.size(); ++index)
    fits &= !graph::shapes_differ(model->inputs[index].shape, inputs[index]->shape);
  if (fits) return free == model->variant ? model : load_variant(*original, free);
  // A size that has changed once is likely to change again, but some operators need theirs at load.
  free.input_shapes = exact.input_shapes = {};
  for (size_t index = 0; index < model->inputs.size(); ++index) {
    const graph::Shape& given = inputs[index]->shape;
    graph::Shape shape = graph::common_shape(model->inputs[index].shape, given).assuming_rank(given.rank);
    // An image's channels decide a convolution's groups.
    if (given.rank == 4 && original->inputs[index].shape.size(3) != graph::kUnknown) shape[3] = given[3];
    free.input_shapes.emplace_back(shape);
    exact.input_shapes.emplace_back(given);
  }
  try {
    return load_variant(*original, free);
  } catch (const Refusal&) {
    return load_variant(*original, exact);
  }
}

void weebill_session::stop() {
  std::destroy_at(&runtime);
  std::construct_at(&runtime);
  own_graph.reset();
  needs_restart = true;
  needs_renewal = false;
}

Status weebill_session::restart() {
  const std::shared_ptr<DescribedModel> last = model;
  const Status status = catching([&] {
    const std::shared_ptr<DescribedModel> next = suitable_model();
    stop();
    WEEBILL_TRY(start(*this, next));
    WEEBILL_TRY(give_inputs());
    return runtime.reshape();
  });
  needs_restart = false;
  if (status == kSuccess) return status;
  // Without the new input, it can start as it did before.
  stop();
  model = last;
  return status;
}

Status weebill_session::give_inputs() {
  for (size_t index = 0; index < inputs.size(); ++index) {
    const graph::ValueId id = model->input(index).id;
    if (id == graph::kNoValue) continue;
    const graph::Value* fallback =
        inputs[index] ? nullptr : &model->optional_inputs[index - model->inputs.size()].fallback;
    WEEBILL_TRY(runtime.set_shape(id, fallback != nullptr ? fallback->shape.settled() : inputs[index]->shape));
    runtime.bind(id, fallback != nullptr ? fallback->data : inputs[index]->data);
  }
  return kSuccess;
}

size_t weebill_session::input_bytes() const {
  size_t bytes = 0;
  for (size_t index = 0; index < inputs.size(); ++index) {
    if (inputs[index])
      bytes += facts_of_number(original->input_tensors[index].type).bytes_for(inputs[index]->shape.elements());
  }
  return bytes;
}

Status weebill_session::renew() {
  for (Output& each : outputs) each.own = {};
  WEEBILL_TRY(runtime.renew(own_graph ? *own_graph : model->graph));
  WEEBILL_TRY(give_inputs());
  needs_renewal = false;
  os::trim_heap();
  return kSuccess;
}

Status weebill_session::reshape() {
  has_run = false;
  for (size_t index = 0; index < model->inputs.size(); ++index) {
    if (!inputs[index])
      return fail(xnn_status_invalid_state, "the input \"%s\" has not been given", model->inputs[index].name.c_str());
  }
  const auto reshape_runtime = [&] {
    if (needs_restart) WEEBILL_TRY(restart());
    // A watcher knows the nodes by their addresses.
    needs_renewal |= runtime.settings().watcher == nullptr && shrink_policy.shrinks(input_bytes());
    if (needs_renewal) WEEBILL_TRY(renew());
    if (model != original) WEEBILL_TRY(give_inputs());
    WEEBILL_TRY(carried.give_shapes(runtime));
    return runtime.reshape();
  };
  const Status status = reshape_runtime();
  for (size_t index = 0; status == xnn_status_invalid_parameter && index < model->inputs.size(); ++index) {
    if (graph::shapes_differ(original->inputs[index].shape, inputs[index]->shape))
      return catching([&] { return refuse_shape(index, inputs[index]->shape, joined(": ", weebill_last_error())); });
  }
  return status;
}

Status weebill_session::refuse_shape(size_t input, const graph::Shape& given, const std::string& cause) const {
  const Port& port = original->input(input);
  return invalid("the input \"%s\" must have the shape %s, not %s%s", port.name.c_str(), port.shape.text().c_str(),
                 given.text().c_str(), cause.c_str());
}

Status weebill_session::require_room(size_t index) const {
  const size_t bytes = output(index).bytes().value();
  if (outputs[index].bound.data() == nullptr || bytes <= outputs[index].bound.size()) return kSuccess;
  return invalid("the output \"%s\" takes %zu bytes, and its buffer has %zu", model->outputs[index].name.c_str(), bytes,
                 outputs[index].bound.size());
}

Status weebill_session::run() {
  CheckedSize owned = 0;
  const Status status = compute(owned);
  // A run that fails may have taken memory too.
  const size_t given = input_bytes();
  shrink_policy.note_run(given, (owned + given + std::exchange(control.peak_bytes, 0)).value());
  return status;
}

Status weebill_session::compute(CheckedSize& owned) {
  WEEBILL_TRY(reshape());
  for (size_t index = 0; index < outputs.size(); ++index) {
    if (output(index).timing == Timing::kDataDependent) continue;
    auto& [bound, own] = outputs[index];
    WEEBILL_TRY(require_room(index));
    if (bound.data() == nullptr) {
      WEEBILL_TRY(model->graph.require_within_limit(owned = owned + output(index).bytes()));
      WEEBILL_TRY(own.reserve(output(index).bytes(), "an output"));
    }
    runtime.bind(model->outputs[index].id, bound.data() == nullptr ? own.data() : bound.data());
  }
  WEEBILL_TRY(carried.bind(runtime));
  WEEBILL_TRY(runtime.setup());
  WEEBILL_TRY(runtime.invoke());
  for (size_t index = 0; index < outputs.size(); ++index) {
    if (output(index).timing != Timing::kDataDependent || outputs[index].bound.data() == nullptr) continue;
    WEEBILL_TRY(require_room(index));
    std::copy_n(at(output(index).data), output(index).bytes().value(), outputs[index].bound.data());
  }
  WEEBILL_TRY(carried.commit(runtime));
  has_run = true;
  return kSuccess;
}

weebill_node& weebill_session::describe_node(graph::NodeRef node, const graph::Origin& origin,
                                             std::span<const graph::ValueId> outer_ids) {
  std::vector<uint32_t>& values = value_lists.emplace_back();
  node.for_each_input([&](size_t input, graph::ValueId id) {
    if (!node.input(input).is_constant()) values.push_back(id);
  });
  const size_t input_count = values.size();
  values.insert(values.end(), node.outputs().begin(), node.outputs().end());
  for (uint32_t& id : values) id = outer_ids.empty() ? id : outer_ids[id];
  return nodes.emplace_back(weebill_node{{origin.name, origin.type},
                                         node->op->name,
                                         "cpu",
                                         nullptr,
                                         input_count,
                                         values.data(),
                                         node->output_count,
                                         values.data() + input_count,
                                         describe(node.output().type, node.output().shape),
                                         0,
                                         0});
}

weebill_session_info weebill_session::describe_graph() {
  nodes.clear();
  value_lists.clear();
  std::vector<uint32_t>& ports = value_lists.emplace_back();
  for (const auto* list : {&model->inputs, &model->outputs})
    std::ranges::transform(*list, std::back_inserter(ports), &Port::id);
  for (size_t index = 0; index < runtime.nodes().size(); ++index) {
    const graph::NodeRef node = runtime.node(index);
    weebill_node& described = describe_node(node, node.graph().origins[node->number]);
    described.kernel = runtime.kernel(index);
    described.flops = has_run ? 2 * runtime.multiply_adds(index) : 0;
    described.nanoseconds = runtime.nanoseconds().empty() ? 0 : runtime.nanoseconds()[index];
    if (describe_backend != nullptr) describe_backend(*this, node);
  }
  return {nodes.size(), nodes.data(), ports.data(), ports.data() + model->inputs.size(), runtime.arena_bytes()};
}

namespace {

Status require_index(weebill_session_t session, std::vector<weebill_tensor> DescribedModel::* list, size_t index) {
  WEEBILL_TRY(require_pointer("session", session));
  const size_t count = ((*session->original).*list).size();
  return index < count ? kSuccess : invalid("index is %zu, and the model has %zu", index, count);
}

/// For calls that read the runtime.
Status require_started(weebill_session_t session) {
  WEEBILL_TRY(require_pointer("session", session));
  return !session->needs_restart
             ? kSuccess
             : fail(xnn_status_invalid_state, "an input is new, so the session needs a successful reshape first");
}

}  // namespace

xnn_status weebill_create_session(weebill_model_t model, pthreadpool_t pool, uint32_t flags,
                                  weebill_session_t* session_out) {
  WEEBILL_TRY(require_pointer("model", model));
  WEEBILL_TRY(require_pointer("session_out", static_cast<const void*>(session_out)));
  if ((flags & WEEBILL_FLAG_CHECK) != 0) return invalid("WEEBILL_FLAG_CHECK needs weebill_create_session_on");
  return catching([&] {
    auto session = std::make_unique<weebill_session>();
    session->start = [pool, flags](weebill_session& self, const std::shared_ptr<DescribedModel>& of_model) {
      return self.create(of_model, of_model->graph, of_model->settings(), pool, flags);
    };
    WEEBILL_TRY(session->start(*session, model->model));
    *session_out = session.release();
    return kSuccess;
  });
}

void weebill_delete_session(weebill_session_t session) { delete session; }

xnn_status weebill_set_input(weebill_session_t session, size_t index, weebill_type type, size_t rank,
                             const int64_t* shape, const void* data) {
  WEEBILL_TRY(require_index(session, &DescribedModel::input_tensors, index));
  const Port& port = session->model->input(index);
  const weebill_type wanted = session->original->input_tensors[index].type;
  if (type != wanted)
    return invalid("the input \"%s\" must be %s, not %s", port.name.c_str(), facts_of_number(wanted).numpy_name,
                   facts_of_number(type).numpy_name);
  if (rank > kMaxRank)
    return invalid("the input \"%s\" is given %zu dimensions, above the limit of %zu", port.name.c_str(), rank,
                   kMaxRank);
  if (rank != 0) WEEBILL_TRY(require_pointer("shape", shape));
  graph::Shape given;
  for (const int64_t size : std::span(shape, rank)) given.push(size < 0 ? graph::kUnknown : graph::to_size(size));
  const bool differs = graph::shapes_differ(
      given, port.id == graph::kNoValue ? port.shape : session->model->graph.values[port.id].allowed_shape());
  const bool can_resize = session->start && session->model->resizes_inputs && port.shape.has_rank(rank);
  if (!given.is_known() || (differs && !can_resize)) return session->refuse_shape(index, given);
  if (given.elements() != 0) WEEBILL_TRY(require_pointer("data", data));
  session->needs_restart |= differs || port.id == graph::kNoValue;
  if (!session->needs_restart) WEEBILL_TRY(session->runtime.set_shape(port.id, given));
  // Operators want an address even for no elements.
  session->inputs[index] = {given, data != nullptr ? const_cast<void*>(data) : session};
  if (!session->needs_restart) session->runtime.bind(port.id, session->inputs[index]->data);
  return kSuccess;
}

xnn_status weebill_unset_input(weebill_session_t session, size_t index) {
  WEEBILL_TRY(require_index(session, &DescribedModel::input_tensors, index));
  session->inputs[index].reset();
  return kSuccess;
}

xnn_status weebill_reshape_session(weebill_session_t session) {
  WEEBILL_TRY(require_pointer("session", session));
  return session->reshape();
}

xnn_status weebill_bind_output(weebill_session_t session, size_t index, void* data, size_t size) {
  WEEBILL_TRY(require_index(session, &DescribedModel::output_tensors, index));
  session->outputs[index].bound = {at(data), data == nullptr ? 0 : size};
  return kSuccess;
}

xnn_status weebill_run_session(weebill_session_t session) {
  WEEBILL_TRY(require_pointer("session", session));
  return session->run();
}

xnn_status weebill_get_output(weebill_session_t session, size_t index, weebill_tensor* tensor_out,
                              const void** data_out) {
  WEEBILL_TRY(require_index(session, &DescribedModel::output_tensors, index));
  WEEBILL_TRY(require_started(session));
  if (data_out != nullptr && !session->has_run)
    return fail(xnn_status_invalid_state, "an output's contents need a successful run first");
  const graph::Value& value = session->output(index);
  if (data_out != nullptr) *data_out = value.data;
  if (tensor_out == nullptr) return kSuccess;
  *tensor_out =
      describe(value.type, value.timing == Timing::kDataDependent && !session->has_run ? graph::PartialShape::unranked()
                                                                                       : value.shape);
  tensor_out->name = session->original->output_tensors[index].name;
  tensor_out->alias = session->original->output_tensors[index].alias;
  return kSuccess;
}

xnn_status weebill_reset_session(weebill_session_t session) {
  WEEBILL_TRY(require_pointer("session", session));
  session->workspace->clear_state();
  session->carried.clear();
  ++session->control.resets;
  return kSuccess;
}

xnn_status weebill_copy_state(weebill_session_t session, weebill_session_t source) {
  WEEBILL_TRY(require_pointer("session", session));
  WEEBILL_TRY(require_pointer("source", source));
  if (session->original != source->original) return invalid("the two sessions are of different models");
  WEEBILL_TRY(session->carried.copy_from(source->carried));
  return session->workspace->copy_state(*source->workspace);
}

size_t weebill_cache_length(weebill_session_t session) { return session == nullptr ? 0 : session->carried.length(); }

xnn_status weebill_cut_cache(weebill_session_t session, size_t length) {
  WEEBILL_TRY(require_pointer("session", session));
  return session->carried.cut(length);
}

xnn_status weebill_set_interrupt(weebill_session_t session, bool (*should_stop)(void*), void* context) {
  WEEBILL_TRY(require_pointer("session", session));
  session->control.should_stop = should_stop;
  session->control.context = context;
  return kSuccess;
}

xnn_status weebill_describe_session(weebill_session_t session, weebill_session_info* info_out) {
  WEEBILL_TRY(require_started(session));
  WEEBILL_TRY(require_pointer("info_out", info_out));
  return catching([&] {
    *info_out = session->describe_graph();
    return kSuccess;
  });
}
