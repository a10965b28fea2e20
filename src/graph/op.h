// An op is described once. Its header names it and its attributes, its source file fills in an Op, and a line in
// model/catalog.h lets files and plug-ins have it.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>

#include "base/memory.h"
#include "base/status.h"
#include "common/element.h"

namespace weebill::graph {

class Graph;
class NodeRef;
class RankedNode;
class Step;
struct TransposeAttributes;

/// Gives a new step, or NULL with the error sentence set.
using Lowering = Owned<Step> (*)();

/// What an input is to its op. The last three combine.
enum InputRole : uint8_t {
  kData = 1,
  /// It may be kNoValue, or past the node's count.
  kOptional = 2,
  /// The shape rule reads its contents.
  kReadForShape = 4,
  /// Step::create() packs it.
  kPacked = 8,
};

enum OpTraits : uint8_t {
  /// It applies its node's clamp. For other ops, the clamp becomes a node of its own.
  kClamps = 1,
  /// Its output has the bytes of its first input.
  kIsView = 2,
  /// A view that keeps the type too, and so changes at most the shape.
  kOnlyReshapes = kIsView | 4,
  /// Its output may overwrite an input that has as many elements, of the same size.
  kWorksInPlace = 8,
  kReadsOnlyShapes = 16,
  /// Its step shapes and allocates the outputs as it runs. Its shape rule only tells passes what is known beforehand.
  kSizesOutputsInRun = 32,
  /// Where its packed inputs are not constant, its step packs them in each run.
  kPacksInRun = 64,
  /// Any number of data inputs may follow those that it lists.
  kIsVariadic = 128,
};

/// How a node of real numbers takes to 8-bit integers.
enum class Quantization : uint8_t {
  /// Its integer form would compute something else.
  kNever,
  /// It gets that form where a model's file asks for it and its check agrees. The quantizer leaves it alone.
  kIfAsked,
  /// It has weights, and is worth quantizing its input for.
  kWeighted,
  // The rest are worth it only on inputs that are integers already.
  /// Its output needs a range of its own.
  kComputes,
  /// It only picks among the elements of its one data input.
  kSelects,
  /// It picks among those of several, which need a common range.
  kJoins,
};

/// For Op::quantization.
template <Quantization kClass>
Quantization always(const NodeRef& /*node*/, Element /*element*/) {
  return kClass;
}

/// Gives a node's outputs their shapes. Sizes may be unknown, and then so may the contents of inputs that it reads.
struct ShapeRule {
  /// It is called only when all inputs have ranks. Until then, the outputs have none.
  constexpr ShapeRule(Status (*rule)(RankedNode)) : with_ranks(rule) {}  // NOLINT(google-explicit-constructor)
  /// It has something to say without them.
  constexpr ShapeRule(Status (*rule)(NodeRef)) : without_ranks(rule) {}  // NOLINT(google-explicit-constructor)

  Status (*with_ranks)(RankedNode node) = nullptr;
  Status (*without_ranks)(NodeRef node) = nullptr;
};

/// The constant description of what a node does.
struct Op {
  static constexpr size_t kMostInputs = 7;
  static constexpr uint8_t kAnyOutputs = 0;

  /// Primitive fills in these two.
  const char* name = nullptr;
  const void* attributes_tag = nullptr;

  /// An InputRole for each input, then zeros.
  uint8_t inputs[kMostInputs] = {kData};
  uint8_t outputs = 1;
  /// The rank that the first input must have, or 0 for any.
  uint8_t input_rank = 0;
  uint8_t traits = 0;
  /// Refuses types and attributes that can't work with any shape.
  Status (*check)(NodeRef node);
  ShapeRule infer;
  Lowering lower;
  /// For integers of that element.
  Quantization (*quantization)(const NodeRef& node, Element element) = always<Quantization::kIfAsked>;
  /// Rewrites the attributes for inputs that have yet to be transposed by `order`, and changes `order` to what the
  /// outputs then need. It changes nothing if it returns false. NULL for an op that needs its axes as they are.
  bool (*permute)(NodeRef node, TransposeAttributes& order) = nullptr;
  /// Rewrites a node as other ops where those are faster, adding nodes in any order. Since the op names it and no pass
  /// does, only an app that defines this op links the others.
  Status (*decompose)(Graph& graph, size_t node) = nullptr;

  bool has(OpTraits trait) const { return (traits & trait) == trait; }
  bool can_lack(size_t input) const { return plays(input, kOptional); }
  bool reads_for_shape(size_t input) const { return plays(input, kReadForShape); }
  bool packs(size_t input) const { return plays(input, kPacked); }
  bool plays(size_t input, InputRole role) const { return input < kMostInputs && (inputs[input] & role) != 0; }
};

/// Its address stands for the type.
template <class Attributes>
inline constexpr char kAttributesTag = 0;

/// Attributes are compared as bytes, so they have no padding. Beside them, name_fields(f, attributes) lists them in the
/// order in which they are stored, which never changes:
///
///   f("name", field)                    a number
///   f("name", field, lowest, highest)   an integer or an enumerator, within bounds
///   f.flag("name", field, bit)          a bit of a field
///   f.list("name", count, items)        a count, and that many of the items
///   f.graph("name", field)              an index into Graph::nested
///   f.added_later()                     older files lack the fields after this, which are then 0
template <class Attributes>
struct OpWith : Op {};

struct NoAttributes {};
void name_fields(auto& /*f*/, NoAttributes& /*a*/) {}

template <size_t kSize>
struct OpName {
  constexpr OpName(const char (&name)[kSize]) {
    std::copy_n(name, kSize, text);
  }  // NOLINT(google-explicit-constructor)
  char text[kSize] = {};
};

/// An op is its name: in messages, profiles, files and plug-ins, and to passes. Since the name is part of the type, a
/// pass can ask for an op without linking it into an app that never defines one.
template <OpName kOpName, class Attributes = NoAttributes>
struct Primitive : OpWith<Attributes> {
  static constexpr auto kName = kOpName;

  constexpr explicit Primitive(const Op& description) : OpWith<Attributes>{description} {
    this->name = kName.text;
    this->attributes_tag = &kAttributesTag<Attributes>;
  }
};

}  // namespace weebill::graph
