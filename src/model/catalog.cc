#include "model/catalog.h"

#include <cfloat>
#include <limits>

#include "graph/primitives/along_axis.h"
#include "graph/primitives/attention.h"
#include "graph/primitives/concatenate.h"
#include "graph/primitives/control_flow.h"
#include "graph/primitives/convolution.h"
#include "graph/primitives/dequantize.h"
#include "graph/primitives/elementwise.h"
#include "graph/primitives/gates.h"
#include "graph/primitives/gather.h"
#include "graph/primitives/generic_elementwise.h"
#include "graph/primitives/indices.h"
#include "graph/primitives/interpolate.h"
#include "graph/primitives/matrix_multiply.h"
#include "graph/primitives/move.h"
#include "graph/primitives/non_max_suppression.h"
#include "graph/primitives/normalize.h"
#include "graph/primitives/pooling.h"
#include "graph/primitives/reduce.h"
#include "graph/primitives/reshape.h"
#include "graph/primitives/select.h"
#include "microkernels/elementwise/unary.h"
#include "model/refusal.h"

namespace weebill {

namespace {

using namespace graph;

/// Goes through the fields of some attributes, to list them or to fill them in.
class Fields {
 public:
  Fields() = default;
  explicit Fields(std::span<const double> given) : numbers(given.begin(), given.end()), reads_(true) {}

  template <class... T>
  void operator()(T&... fields) {
    (any(fields), ...);
  }

  /// An integer or an enumerator.
  template <class T, class Bound>
  void within(T& field, Bound lowest, Bound highest) {
    const auto as_number = [](auto value) { return static_cast<double>(static_cast<int64_t>(value)); };
    field = static_cast<T>(
        static_cast<int64_t>(whole(reads_ ? 0 : as_number(field), as_number(lowest), as_number(highest))));
  }

  /// A count, and that many of the items.
  template <class Count, class Item>
  void list(Count& count, Item (&items)[kMaxRank]) {
    within(count, size_t{0}, kMaxRank);
    for (Item& item : std::span(items, count)) any(item);
  }

  /// The flags among `bits`, each as 0 or 1.
  void flags(uint32_t& field, std::initializer_list<uint32_t> bits) {
    for (const uint32_t bit : bits) field |= exchange_flag((field & bit) != 0) ? bit : 0;
  }

  bool is_used_up() const { return next_ == numbers.size(); }

  std::vector<double> numbers;

 private:
  double exchange(double number) {
    if (!reads_) return numbers.emplace_back(number);
    if (is_used_up()) refuse("it has too few attributes");
    return numbers[next_++];
  }

  double whole(double own, double lowest, double highest) {
    const double number = exchange(own);
    if (!(number >= lowest && number <= highest && number == std::floor(number)))
      refuse("an attribute is out of range");
    return number;
  }

  bool exchange_flag(bool own) { return whole(own ? 1 : 0, 0, 1) != 0; }

  void any(float& field) {
    const double number = exchange(field);
    if (std::isfinite(number) && std::abs(number) > FLT_MAX) refuse("an attribute is out of range");
    field = static_cast<float>(number);
  }

  template <std::integral T>
  void any(T& field) {
    constexpr int64_t kExact = int64_t{1} << 53;
    within(field, std::max<int64_t>(std::numeric_limits<T>::min(), -kExact),
           static_cast<int64_t>(std::min<uint64_t>(std::numeric_limits<T>::max(), kExact)));
  }

  bool reads_ = false;
  size_t next_ = 0;
};

void visit(Fields&, NoAttributes&) {}
void visit(Fields& f, Window& w) {
  f(w.pad_top, w.pad_right, w.pad_bottom, w.pad_left, w.height, w.width, w.stride_height, w.stride_width,
    w.dilation_height, w.dilation_width);
}
void visit(Fields& f, AxisList& a) { f.list(a.count, a.axes); }
void visit(Fields& f, AxisAttributes& a) { f(a.axis); }
void visit(Fields& f, BlockAttributes& a) { f.within(a.block_size, 2, UINT16_MAX); }
void visit(Fields& f, CumulativeSumAttributes& a) { f(a.is_exclusive, a.is_reversed); }
void visit(Fields& f, DetectAttributes& a) {
  f(a.classes, a.max_detections, a.detections_per_class, a.classes_per_detection, a.least_score, a.most_overlap);
}
void visit(Fields& f, FullyConnectedAttributes& a) { f(a.is_transposed, a.flattens); }
void visit(Fields& f, GatherAttributes& a) { f(a.axis, a.batch_axes); }
void visit(Fields& f, General& a) { f.within(a, General::kCast, General::kWhere); }
void visit(Fields& f, IfAttributes& a) { f(a.then_graph, a.else_graph); }
void visit(Fields& f, MatrixMultiplyAttributes& a) { f(a.transposes_b); }
void visit(Fields& f, NormalizeAttributes& a) { f(a.axis, a.epsilon, a.centres); }
void visit(Fields& f, ProductAttentionAttributes& a) { f(a.scale); }
void visit(Fields& f, RankingAttributes& a) { f(a.axis, a.takes_largest, a.takes_last); }
void visit(Fields& f, ReshapeAttributes& a) { f.list(a.rank, a.sizes); }
void visit(Fields& f, ReshapeToAttributes& a) { f(a.allows_zero); }
void visit(Fields& f, ScanAttributes& a) { f(a.graph, a.sequences, a.is_reversed); }
void visit(Fields& f, ShuffleAttributes& a) { f(a.axis, a.groups); }
void visit(Fields& f, Update& a) { f.within(a, Update::kReplace, Update::kMinimum); }
void visit(Fields& f, xnn_binary_operator& a) { f.within(a, xnn_binary_add, xnn_binary_prelu); }

void visit(Fields& f, BorderAttributes& a) {
  f.within(a.border, Border::kConstant, Border::kWrap);
  visit(f, a.axes);
}

void visit(Fields& f, ConvolutionAttributes& a) {
  visit(f, a.window);
  f.flags(a.flags, {XNN_FLAG_TENSORFLOW_SAME_PADDING, XNN_FLAG_DEPTHWISE_CONVOLUTION});
  f(a.groups, a.group_input_channels, a.group_output_channels, a.adjustment_height, a.adjustment_width);
}

void visit(Fields& f, GateAttributes& a) {
  f.within(a.formula, GateAttributes::Formula::kLstmMemory, GateAttributes::Formula::kGru);
  for (uint32_t& place : a.places) f.within(place, 0U, a.parts() - 1);
}

void visit(Fields& f, InterpolateAttributes& a) {
  using A = InterpolateAttributes;
  f.within(a.filter, A::Filter::kNearest, A::Filter::kCubic);
  f.within(a.mapping, A::Mapping::kHalfPixel, A::Mapping::kHalfPixelUp);
  f.within(a.rounding, A::Rounding::kHalfDown, A::Rounding::kUp);
  f.within(a.aspect, A::Aspect::kStretch, A::Aspect::kNotSmaller);
  f(a.antialiases, a.excludes_outside, a.cubic_coefficient, a.outside_value);
  visit(f, a.axes);
}

void visit(Fields& f, MaxIndicesAttributes& a) {
  f(a.is_column_major);
  for (auto& axis : a.axes) {
    for (size_t* field : {&axis.taps, &axis.stride, &axis.dilation})
      f.within(*field = std::max<size_t>(*field, 1), 1, INT32_MAX);
    f.within(axis.pad_before, 0, INT32_MAX);
  }
}

void visit(Fields& f, PadAttributes& a) {
  f(a.value);
  f.list(a.rank, a.before);
  for (size_t& amount : std::span(a.after, a.rank)) f(amount);
}

void visit(Fields& f, PoolingAttributes& a) {
  visit(f, a.window);
  f.flags(a.flags, {XNN_FLAG_TENSORFLOW_SAME_PADDING});
}

void visit(Fields& f, ReduceAttributes& a) {
  f.within(a.operation, Reduction::kSum, Reduction::kProduct);
  f(a.keeps_axes, a.defaults_to_all);
  visit(f, a.axes);
}

void visit(Fields& f, TransposeAttributes& a) {
  f.within(a.rank, size_t{0}, kMaxRank);
  for (size_t& axis : std::span(a.order, a.rank)) f.within(axis, size_t{0}, a.rank - 1);
}

void visit(Fields& f, UnaryAttributes& a) {
  f.within(a.operation, xnn_unary_convert, kUnaryTanhGelu);
  f(a.params.clamp.min, a.params.clamp.max);
}

template <class Attributes>
constexpr CatalogEntry entry(std::string_view name, const OpWith<Attributes>& op, uint32_t fewest_inputs = 1,
                             uint32_t most_inputs = 0, uint32_t outputs = 1) {
  return {name,
          &op,
          fewest_inputs,
          std::max(fewest_inputs, most_inputs),
          outputs,
          [](NodeRef node) {
            Fields fields;
            if constexpr (!std::is_empty_v<Attributes>) {
              Attributes attributes = node.attributes<Attributes>();
              visit(fields, attributes);
            }
            return fields.numbers;
          },
          [](const Op& erased, Graph& graph, std::span<const double> numbers, Operands input_ids, Operands output_ids,
             Clamp clamp) {
            Fields fields(numbers);
            Attributes attributes{};
            visit(fields, attributes);
            if (!fields.is_used_up()) refuse("it has too many attributes");
            require(graph.add_node(static_cast<const OpWith<Attributes>&>(erased), attributes, input_ids, output_ids,
                                   clamp),
                    true);
          }};
}

constexpr uint32_t kAny = UINT32_MAX;

constexpr CatalogEntry kCatalog[] = {
    entry("arg_extreme", kArgExtreme),
    entry("attention", kProductAttention, 3, 4),
    entry("average_pooling", kAveragePooling),
    entry("binary", kBinary, 2),
    entry("concatenate", kConcatenate, 1, kAny),
    entry("convolution", kConvolution, 2, 3),
    entry("copy", kCopy),
    entry("cumulative_sum", kCumulativeSum, 2),
    entry("deconvolution", kDeconvolution, 2, 3),
    entry("depth_to_space", kDepthToSpace),
    entry("dequantize", kDequantize),
    entry("detect", kDetect, 2, 2, 4),
    entry("expand", kExpand, 2),
    entry("expand_dims", kExpandDims, 1, 2),
    entry("flatten", kFlatten),
    entry("fully_connected", kFullyConnected, 2, 3),
    entry("gates", kGates, 2, 3),
    entry("gather", kGather, 2),
    entry("gather_elements", kGatherElements, 2),
    entry("gather_nd", kGatherNd, 2),
    entry("general", kGeneral, 1, 3),
    entry("if", kIf, 1, kAny, 0),
    entry("matrix_multiply", kMatrixMultiply, 2),
    entry("max_indices", kMaxIndices, 2),
    entry("max_pooling", kMaxPooling),
    entry("normalize", kNormalize, 1, 3),
    entry("pad", kPad),
    entry("pad_with_border", kPadWithBorder, 2, 4),
    entry("range", kRange, 3),
    entry("reduce", kReduce, 1, 2),
    entry("reinterpret", kReinterpret),
    entry("reshape", kReshape),
    entry("reshape_to", kReshapeTo, 2),
    entry("resize", kInterpolate, 1, 4),
    entry("scan", kScan, 2, kAny, 0),
    entry("scatter_nd", kScatterNd, 3),
    entry("shape", kShapeOf),
    entry("shuffle", kShuffle),
    entry("slice", kStridedSlice, 3, 5),
    entry("softmax", kSoftmax),
    entry("space_to_depth", kSpaceToDepth),
    entry("split", kSplit, 1, 1, 0),
    entry("squeeze", kSqueeze, 1, 2),
    entry("suppress", kSuppress, 2, 5),
    entry("tile", kTile, 2),
    entry("top_k", kTopK, 2, 2, 2),
    entry("transpose", kTranspose),
    entry("unary", kUnary),
};

/// What the importers make sure of, and so the ops' own checks don't.
bool attributes_suit_operands(NodeRef node) {
  if (node->op == &kGeneral) {
    const General operation = node.attributes<General>();
    return node->input_count == (operation <= General::kErf ? 1 : operation == General::kWhere ? 3 : 2);
  }
  if (node->op == &kScan) {
    const uint32_t sequences = node.attributes<ScanAttributes>().sequences;
    return sequences != 0 && node->output_count > 1 &&
           uint64_t{sequences} + node->output_count - 1 <= node->input_count &&
           node.output(0).type == node.output(1).type &&
           std::ranges::equal(
               node.outputs().subspan(1), node.inputs().subspan(sequences, node->output_count - 1),
               [&](ValueId a, ValueId b) { return node.graph().values[a].type == node.graph().values[b].type; });
  }
  return node->op != &kFlatten || node.attributes<AxisList>().count < kMaxRank;
}

}  // namespace

const CatalogEntry& catalog_entry(const Op& op) {
  const auto* found = std::ranges::find(kCatalog, &op, &CatalogEntry::op);
  if (found == std::end(kCatalog)) unsupported("the op ", op.name, " has no stored form");
  return *found;
}

void add_catalog_node(Graph& graph, std::string_view name, std::span<const double> attributes, Operands inputs,
                      Operands outputs, Clamp clamp) {
  const auto* found = std::ranges::find(kCatalog, name, &CatalogEntry::name);
  if (found == std::end(kCatalog))
    unsupported("it has the op \"", name.substr(0, 60), "\", which needs a newer Weebill");
  if (inputs.size() < found->fewest_inputs || inputs.size() > found->most_inputs || outputs.empty() ||
      (found->outputs != 0 && outputs.size() != found->outputs)) {
    refuse("a ", name, " node has ", inputs.size(), " inputs and ", outputs.size(), " outputs");
  }
  found->add(*found->op, graph, attributes, inputs, outputs, clamp);
  if (!attributes_suit_operands(graph[graph.nodes.size() - 1]))
    refuse("the attributes of a ", name, " node don't suit its operands");
}

}  // namespace weebill
