#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <vector>

#include "graph/graph.h"
#include "model/model.h"
#include "model/refusal.h"

namespace weebill::builder {

using graph::Clamp;
using graph::kUnknown;
using graph::PartialShape;
using graph::Scaling;
using graph::Shape;
using graph::Type;
using Integers = std::vector<int64_t>;

/// Refuses a negative size, and a rank above the limit.
Shape to_shape(const Integers& sizes);

class Builder;
struct Scope;

/// A value of the graph that is being built, or none.
class Tensor {
 public:
  Tensor() = default;
  Tensor(Scope& scope, graph::ValueId id) : scope_(&scope), id_(id) {}

  explicit operator bool() const { return scope_ != nullptr; }
  auto operator<=>(const Tensor&) const = default;
  graph::ValueId id() const { return id_; }

  // All of these refuse a tensor that is missing.
  Builder& builder() const;
  graph::Value& value() const;
  Type type() const { return value().type; }
  Element element() const { return type().element; }
  /// As far as it is known.
  PartialShape shape() const { return value().shape; }
  bool is_constant() const { return value().is_constant(); }
  /// These two refuse what is not known before the model runs. A negative axis counts from the end.
  size_t rank() const;
  int64_t size(int64_t axis) const;

  /// The contents of a short constant, and of one that has a single element.
  std::optional<Integers> integers() const;
  std::optional<double> number() const;

 private:
  friend class Builder;

  Scope* scope_ = nullptr;
  graph::ValueId id_ = graph::kNoValue;
};

using Tensors = std::vector<Tensor>;

/// The main graph, or a nested one.
struct Scope {
  Builder& builder;
  graph::Graph& graph;
  /// Its place in the enclosing graph's list.
  uint32_t index = 0;
  /// The tensors of enclosing graphs that became its inputs, in order, and its own values for those and for constants.
  Tensors captured = {};
  std::map<Tensor, graph::ValueId> borrowed = {};
  /// Which of the file's nodes it last added a node for.
  size_t origin = SIZE_MAX;
  /// Whether it is told only the ranks of what it captures.
  bool hides_sizes = false;
};

/// What importers build graphs with. It works out shapes as nodes are added, and evaluates those that read only
/// constants, so that an importer can see what is known.
class Builder {
 public:
  explicit Builder(Model& model);
  Builder(const Builder&) = delete;

  Model& model() const { return model_; }
  /// In all its graphs.
  size_t value_count() const { return values_; }

  /// Calls translate() for a node of the file, and names that node in any refusal.
  template <class Translate>
  void at_node(std::string_view name, std::string_view type, Translate translate) {
    const size_t outer = std::exchange(origin_, model_.operators.size());
    const graph::Origin origin = model_.operators.emplace_back(graph::Origin{model_.keep(name), model_.keep(type)});
    try {
      translate();
    } catch (Refusal& refusal) {
      origin_ = outer;
      if (!std::exchange(refusal.is_named, true))
        refusal.sentence = joined("node \"", origin.name, "\" (", origin.type, "): ", refusal.sentence);
      throw;
    }
    origin_ = outer;
  }

  /// The known sizes of an input are the only ones that it takes.
  Tensor input(const Type& type, const PartialShape& shape);
  Tensor state(const Type& type, const Shape& shape);
  void save(Tensor value, Tensor state);
  /// It takes plain nibbles too.
  Tensor output(Tensor value);

  /// It stays where it is, which must outlive the model, unless it is misaligned.
  Tensor constant(const Type& type, const Shape& shape, std::string_view bytes);
  /// The caller fills it in. Its size is in step with the file's.
  Tensor blank(const Type& type, const Shape& shape);
  /// The same for one that is worked out from others, and so counts as folding.
  Tensor derived(const Type& type, const Shape& shape);
  /// The bytes of a constant, as another that has as many.
  Tensor view(Tensor constant, const Type& type, const Shape& shape);
  Tensor scalar(double number, Element element);
  Tensor list(const Integers& numbers);
  Tensor floats(std::span<const float> numbers);

  template <class Attributes>
  Tensors add(const graph::OpWith<Attributes>& op, const std::type_identity_t<Attributes>& attributes,
              const Tensors& inputs, const std::vector<Type>& types) {
    const auto [input_ids, output_ids] = prepare(inputs, types);
    require(scope_->graph.add_node(op, attributes, input_ids, output_ids), true);
    return complete();
  }

  /// Until the Nesting ends, nodes go to a new graph, which captures whatever they read from outside.
  class Nesting {
   public:
    explicit Nesting(Builder& builder) : Nesting(builder, builder.add_scope()) {}
    /// Goes on with a graph that was begun within the current one.
    Nesting(Builder& builder, Scope& begun);
    ~Nesting();
    Nesting(const Nesting&) = delete;

    /// Leaves the graph empty but for its constants, which others may have borrowed.
    void abandon() const;

    Scope& scope;

   private:
    Scope* outer_;
    size_t first_operator_;
  };

  /// The value that stands for `tensor` in `scope`.
  graph::ValueId borrow(Scope& scope, Tensor tensor);

  /// FP32 from a quantized or a 16-bit constant. Unless it is `wanted_now`, the passes may yet use the integers.
  Tensor dequantize(Tensor constant, bool wanted_now = false);
  /// The constant of which dequantize() made `tensor`, if any.
  Tensor integers_of(Tensor tensor) const;
  /// Swaps the axes of a matrix of weights, but leaves that to the passes, since a product can read them either way.
  Tensor transpose_weights(Tensor matrix);
  /// The matrix of which transpose_weights() made `tensor`, if any.
  Tensor untransposed(Tensor tensor) const;

 private:
  Tensor add_value(Scope& scope, const graph::Value& value);
  Scope& add_scope();
  std::pair<std::vector<graph::ValueId>, std::vector<graph::ValueId>> prepare(const Tensors& inputs,
                                                                              const std::vector<Type>& types);
  Tensors complete(bool folds = true);
  void fold(graph::NodeRef node);

  Model& model_;
  std::deque<Scope> scopes_;
  Scope* scope_;
  size_t depth_ = 0;
  size_t origin_ = 0;
  size_t values_ = 0;

  std::map<Tensor, Tensor> dequantized_;
  std::map<Tensor, Tensor> transposed_;
};

}  // namespace weebill::builder
