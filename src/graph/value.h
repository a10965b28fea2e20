#pragma once

#include <cstddef>
#include <cstdint>

#include "base/shared.h"
#include "graph/shape.h"
#include "graph/type.h"

namespace weebill::graph {

using ValueId = uint32_t;
inline constexpr ValueId kNoValue = XNN_INVALID_VALUE_ID;

/// Where a value's contents come from.
enum class Source : uint8_t {
  kNode,
  kConstant,
  kInput,
  /// It starts as zeros, and keeps what a run last wrote to it.
  kState,
};

/// When a value's contents are ready.
enum class Timing : uint8_t {
  kCreate,
  /// It follows from shapes and constants alone.
  kReshape,
  kRun,
  /// Even its shape is only known during the run.
  kDataDependent,
};

/// A dense tensor.
struct alignas(kCacheLineBytes) Value {
  Value() = default;
  Value(const Type& of_type, const PartialShape& of_shape, Source from = Source::kNode)
      : type(of_type), source(from), shape(of_shape) {}

  /// An input that takes only the known sizes of `shape`.
  static Value input(const Type& type, const PartialShape& shape);

  Type type;
  Source source = Source::kNode;
  /// Whether the caller reads it after a run.
  bool is_output = false;
  /// For an input: whether `shape` has the only rank allowed, and a bit for each axis that has the only size allowed.
  bool has_fixed_rank = false;
  uint8_t fixed_axes = 0;
  /// For the last write to a piece of state, that state.
  ValueId saved_to = kNoValue;
  Timing timing = Timing::kRun;

  /// A constant is never written through this. Unless it lies in `storage`, it outlives the graph and its runtimes.
  void* data = nullptr;
  Shared<Buffer> storage;

  /// That of a node's output is overwritten by the node's shape rule. It comes last because most passes read only the
  /// cache line above.
  PartialShape shape = Shape();

  bool is_constant() const { return source == Source::kConstant; }
  /// Whether something other than a node needs it.
  bool is_kept() const { return is_output || saved_to != kNoValue; }
  /// What every shape of an input has in common.
  PartialShape allowed_shape() const;

  /// These need a known shape. A dynamically quantized tensor is followed by its scales, and its bytes count them.
  CheckedSize bytes() const;
  size_t quantization_count() const;
  xnn_quantization_params* quantizations() const;
  /// How many of `type.scales` there are.
  size_t scale_count() const;

  /// Points `data` at enough `storage` for the shape.
  [[nodiscard]] Status allocate();
};

/// A value whose rank is settled, as shape rules and steps see it.
struct RankedValue {
  explicit RankedValue(Value& of) : value(of), type(of.type), shape(of.shape.settled()), data(of.data) {}
  operator Value&() const { return value; }  // NOLINT(google-explicit-constructor)
  CheckedSize bytes() const { return value.bytes(); }

  Value& value;
  const Type& type;
  const Shape& shape;
  void* const& data;
};

}  // namespace weebill::graph
