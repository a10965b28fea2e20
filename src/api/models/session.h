#pragma once

#include <deque>
#include <functional>
#include <memory>
#include <optional>
#include <vector>

#include "api/models/carried_state.h"
#include "api/models/model.h"
#include "api/models/shrink_policy.h"
#include "graph/runtime.h"

struct weebill_session {
  /// `graph` is the model's, or one made from it.
  weebill::Status create(const std::shared_ptr<weebill::DescribedModel>& of_model, const weebill::graph::Graph& graph,
                         weebill::graph::Settings settings, pthreadpool_t pool, uint32_t flags);
  /// A model that takes all the optional inputs that have been given so far, and the sizes that are given now.
  std::shared_ptr<weebill::DescribedModel> suitable_model() const;
  /// Starts again on that, as far as a reshape. The state stays.
  weebill::Status restart();
  void stop();
  weebill::Status reshape();
  weebill::Status refuse_shape(size_t input, const weebill::graph::Shape& given, const std::string& cause = "") const;
  weebill::Status run();
  weebill_session_info describe_graph();
  /// Adds to `nodes` all that the graph tells. A node of an excerpt needs the ids that its values have in the whole.
  weebill_node& describe_node(weebill::graph::NodeRef node, const weebill::graph::Origin& origin,
                              std::span<const weebill::graph::ValueId> outer_ids = {});

  const weebill::graph::Value& output(size_t index) const { return runtime.value(model->outputs[index].id); }
  weebill::Status require_room(size_t index) const;
  /// Passes the `inputs` on to the runtime, with defaults for the optional ones that it takes and that are not given.
  weebill::Status give_inputs();
  size_t input_bytes() const;
  /// Frees all that runs have needed. The inputs and the state stay.
  weebill::Status renew();
  /// Adds what the outputs take in the session's memory to `owned`.
  weebill::Status compute(weebill::CheckedSize& owned);

  struct Input {
    weebill::graph::Shape shape;
    void* data;
  };

  struct Output {
    /// The caller's memory, or else the session's.
    std::span<std::byte> bound;
    weebill::Buffer own;
  };

  /// The model that the caller knows, and the one that runs. They differ once an input has needed a Variant.
  std::shared_ptr<weebill::DescribedModel> original;
  std::shared_ptr<weebill::DescribedModel> model;
  /// Chooses backends for a model, and calls create(). A session without it stays on one model.
  std::function<weebill::Status(weebill_session&, const std::shared_ptr<weebill::DescribedModel>&)> start;
  /// What the runtime needs of backends other than cpu.
  std::shared_ptr<void> backends;
  /// Names the backend in the last of `nodes`, which describes that node, or puts the nodes inside it in its place.
  void (*describe_backend)(weebill_session&, weebill::graph::NodeRef) = nullptr;
  /// What the runtime is made from, unless that is the model's.
  std::optional<weebill::graph::Graph> own_graph;
  weebill::graph::RunControl control;
  weebill::Shared<weebill::graph::Workspace> workspace;
  weebill::graph::Runtime runtime;
  weebill::CarriedState carried;
  weebill::ShrinkPolicy shrink_policy;
  bool needs_renewal = false;
  /// While it is set, the runtime may be incomplete.
  bool needs_restart = false;
  /// The optional ones too.
  std::vector<std::optional<Input>> inputs;
  std::vector<Output> outputs;
  bool has_run = false;

  // What weebill_describe_session last gave.
  std::vector<weebill_node> nodes;
  std::deque<std::vector<uint32_t>> value_lists;
};
