#pragma once

#include <cstddef>
#include <cstdint>

#include "base/memory.h"
#include "base/status.h"

namespace weebill::graph {

class NodeRef;
class Step;
struct TransposeAttributes;

/// Gives a new step, or NULL with the error sentence set.
using Lowering = Owned<Step> (*)();

/// For passes to tell ops apart without linking them.
enum class OpKind : uint8_t {
  kOther,
  kConvolution,
  kDeconvolution,
  kFullyConnected,
  kMaxPooling,
  kAveragePooling,
  kUnary,
  kBinary,
  kPad,
  kTranspose,
  kCopy,
  kReshape,
  kConcatenate,
  kDequantize,
  kGates,
  kGeneral,
  kMatrixMultiply,
  kNormalize,
  kReduce,
  kReinterpret,
  kResize,
  kSoftmax,
};

enum OpTraits : uint8_t {
  /// It applies its node's clamp. For other ops, the clamp becomes a node of its own.
  kClamps = 1,
  /// Its output has the bytes of its first input.
  kIsView = 2,
  /// Its output may overwrite an input that has as many elements, of the same size.
  kWorksInPlace = 4,
  /// Its shape rule copes with inputs of unknown rank. Other rules are spared them.
  kTakesUnknownRank = 8,
  kReadsOnlyShapes = 16,
  /// Its step shapes and allocates the outputs as it runs. Its shape rule only tells passes what is known beforehand.
  kSizesOutputsInRun = 32,
  /// Where its packed inputs are not constant, its step packs them in each run.
  kPacksInRun = 64,
};

/// The constant description of what a node does.
struct Op {
  const char* name;
  OpKind kind = OpKind::kOther;
  /// Refuses types and attributes that can't work with any shape.
  Status (*check)(NodeRef node);
  /// Gives the outputs their shapes. Sizes may be unknown, and then so may the contents of `shape_inputs`, as NULL.
  Status (*infer)(NodeRef node);
  Lowering lower;
  uint8_t traits = 0;
  /// The rank that the first input must have, or 0 for any.
  uint8_t input_rank = 0;
  /// A bit for each input that may be kNoValue, for each whose contents the shape rule reads, and for each that
  /// Step::create() packs.
  uint8_t optional_inputs = 0;
  uint8_t shape_inputs = 0;
  uint8_t packed_inputs = 0;
  /// Rewrites the attributes for inputs that have yet to be transposed by `order`, and changes `order` to what the
  /// outputs then need. It changes nothing if it returns false. NULL for an op that needs its axes as they are.
  bool (*permute)(NodeRef node, TransposeAttributes& order) = nullptr;

  bool has(OpTraits trait) const { return (traits & trait) != 0; }
  bool can_lack(size_t input) const { return has_bit(optional_inputs, input); }
  bool reads_for_shape(size_t input) const { return has_bit(shape_inputs, input); }
  bool packs(size_t input) const { return has_bit(packed_inputs, input); }
  static bool has_bit(uint8_t bits, size_t index) { return index < 8 && (bits >> index & 1) != 0; }
};

/// Attributes are compared as bytes, so they should have no padding.
template <class Attributes>
struct OpWith : Op {};

struct NoAttributes {};

/// `op`, with its Op::permute.
constexpr Op permutable(bool (*permute)(NodeRef, TransposeAttributes&), Op op) {
  op.permute = permute;
  return op;
}

}  // namespace weebill::graph
