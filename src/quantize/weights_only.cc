#include "quantize/weights_only.h"

#include <numeric>

#include "graph/primitives/convolution.h"
#include "graph/primitives/dequantize.h"
#include "graph/primitives/gather.h"
#include "graph/primitives/matrix_multiply.h"
#include "graph/primitives/quantize_dynamically.h"
#include "graph/primitives/reshape.h"
#include "graph/primitives/support/gemm_operands.h"
#include "graph/primitives/support/numbers.h"
#include "graph/schedule.h"
#include "model/refusal.h"
#include "quantize/rounding.h"

namespace weebill::quantize {
namespace {

using namespace graph;

constexpr size_t kBlockSize = 32;
/// With fewer weights, or fewer in each sum, there is little to save.
constexpr size_t kFewestWeights = 4096;
constexpr size_t kLeastDepth = 32;

/// A constant of real numbers, as a line for each channel.
struct Lines {
  const void* data;
  Element element;
  size_t count;
  size_t depth;
  bool are_columns;

  void read(size_t line, std::span<float> numbers) const {
    load_numbers(element, data, are_columns ? line : line * depth, are_columns ? count : 1, depth, numbers.data());
  }
  auto operator<=>(const Lines&) const = default;
};

struct Rounded {
  /// [lines, depth]. It has no data if a weight isn't finite.
  Value value;
  double decibels = 0;
};

class WeightQuantizer {
 public:
  WeightQuantizer(const Options& options, const Threads& threads, Model& target)
      : options_(options), threads_(threads), target_(target) {}

  void rewrite(const Graph& source, Graph& graph) {
    require(graph.copy_from(source));
    for (Shared<Graph>& nested : graph.nested) {
      Shared<Graph> own;
      require(own.ensure("a nested graph"));
      rewrite(*nested, *own);
      nested = own;
    }
    for (size_t index = 0, count = graph.nodes.size(); index < count; ++index) {
      graph.nodes[index].joins_next = false;
      if (!options_.keeps_float(graph.origins[graph.nodes[index].number])) rewrite_node(graph, index);
    }
    require(sort_nodes(graph));
    require(merge_siblings(graph));
    require(fuse_blocks(graph));
  }

  std::vector<WeightError> errors;

 private:
  void rewrite_node(Graph& graph, size_t index) {
    const NodeRef node = graph[index];
    const GatherAttributes* const gather = node.as(kGather);
    const bool is_table =
        gather != nullptr ? gather->axis == 0 && gather->batch_axes == 0 : node.is(kDequantize) && node.has_input(1);
    const ConvolutionAttributes* const convolution = node.as(kConvolution);
    const bool is_product = node.is(kFullyConnected) || (convolution != nullptr && !convolution->has_channels_last());
    if (node.output().type != Type{Element::kFloat} ||
        !(is_table || (is_product && packs_constants(node) && node.input().type == Type{Element::kFloat})))
      return;
    const Value& weights = node.input(is_table ? 0 : kFilter);
    if (!weights.is_constant() || !weights.type.is_real() || weights.shape.elements() < kFewestWeights ||
        (is_table && !weights.shape.has_rank(2)))
      return;
    FullyConnectedAttributes* const matrix = node.as(kFullyConnected);
    const bool has_columns = matrix != nullptr && matrix->is_transposed;
    const size_t count = weights.shape.size(has_columns ? 1 : 0);
    const Lines lines{weights.data, weights.type.element, count, weights.shape.elements() / count, has_columns};
    if (lines.depth < kLeastDepth) return;
    const bool has_nibbles =
        options_.element == Element::kInt4 && convolution == nullptr && lines.depth % kRoundedBlockUnit == 0;
    const auto [place, is_new] = rounded_.try_emplace({lines, has_nibbles});
    if (is_new) place->second = round(lines, has_nibbles);
    Value value = place->second.value;
    if (value.data == nullptr) return;
    if (convolution != nullptr) value.shape = weights.shape;
    ValueId id = kNoValue;
    require(graph.add_value(value, id));
    errors.push_back({graph.origins[node->number], place->second.decibels});
    if (is_table) return require(graph.replace_op(*node, kDequantize, {}, {id, node.inputs()[1]}));
    node.inputs()[kFilter] = id;
    if (matrix != nullptr) *matrix = {false, matrix->flattens, has_nibbles};
    if (!has_nibbles) quantize_input(graph, index);
  }

  /// With a range for each row or image.
  static void quantize_input(Graph& graph, size_t index) {
    const FullyConnectedAttributes* const matrix = graph[index].as(kFullyConnected);
    const bool flattens = matrix != nullptr && matrix->flattens;
    const uint8_t axes = matrix != nullptr ? 1 : 3;
    const auto put_before = [&](const auto& op, const auto& attributes, const Type& type) {
      ValueId id = kNoValue;
      require(graph.add_value({type, PartialShape::unranked()}, id));
      require(graph.add_node(op, attributes, {std::exchange(graph[index].inputs()[0], id)}, {id}));
      graph.nodes.back().number = graph.nodes[index].number;
      require(graph[graph.nodes.size() - 1].infer());
    };
    const auto depth = static_cast<int64_t>(graph[index].input(kFilter).shape.size(1));
    if (flattens) put_before(kReshape, ReshapeAttributes{2, {ReshapeAttributes::kRest, depth}}, {Element::kFloat});
    put_before(kQuantizeDynamically, DynamicQuantizationAttributes(), {Element::kInt8, Scaling::kDynamic, axes});
  }

  template <class T>
  T* allocate(size_t count) {
    Shared<Buffer>& storage = target_.scales.emplace_back();
    require(storage.ensure("scales"));
    require(storage->reserve(count * sizeof(T), "scales"));
    return storage->data<T>();
  }

  Rounded round(const Lines& lines, bool has_nibbles) {
    const size_t block = std::gcd(lines.depth, kBlockSize);
    const size_t blocks = has_nibbles ? lines.count * lines.depth / block : 0;
    auto* const scales = allocate<float>(has_nibbles ? 0 : lines.count);
    auto* const block_scales = allocate<BFloat16>(blocks);
    auto* const zero_points = allocate<uint8_t>(blocks);
    Value value(has_nibbles ? Type{.element = Element::kInt4,
                                   .scaling = Scaling::kPerBlock,
                                   .block_size = static_cast<uint32_t>(block),
                                   .scales = block_scales,
                                   .zero_points = zero_points}
                            : Type{.element = Element::kInt8, .scaling = Scaling::kPerChannel, .scales = scales},
                {lines.count, lines.depth}, Source::kConstant);
    require(value.allocate());
    std::vector<double> signals(lines.count);
    std::vector<double> noises(lines.count);
    const size_t tasks = std::min(threads_.count(), lines.count);
    std::vector<float> buffers(tasks * lines.depth);
    threads_.for_each(tasks, [&](size_t task) {
      const std::span weights(&buffers[task * lines.depth], lines.depth);
      const Range some = even_part(lines.count, tasks, task);
      for (size_t line = some.begin; line < some.end; ++line) {
        lines.read(line, weights);
        for (const double weight : weights) signals[line] += weight * weight;
        if (!std::isfinite(signals[line])) return;
        if (!has_nibbles)
          noises[line] = round_to_bytes(weights, at<int8_t>(value.data, line * lines.depth), scales[line]);
        for (size_t first = 0; has_nibbles && first < lines.depth; first += block) {
          const size_t place = line * lines.depth + first;
          uint8_t nibbles[kBlockSize];
          noises[line] += round_to_nibbles(weights.subspan(first, block), nibbles, block_scales[place / block],
                                           zero_points[place / block]);
          for (size_t index = 0; index < block; index += 2)
            at<uint8_t>(value.data)[(place + index) / 2] = nibbles[index] | nibbles[index + 1] << 4;
        }
      }
    });
    const double signal = std::reduce(signals.begin(), signals.end());
    const double noise = std::reduce(noises.begin(), noises.end());
    return std::isfinite(signal) ? Rounded{value, noise == 0 ? INFINITY : 10 * std::log10(signal / noise)} : Rounded();
  }

  const Options& options_;
  const Threads& threads_;
  Model& target_;
  /// Weights that several nodes read are rounded, and so saved, once.
  std::map<std::pair<Lines, bool>, Rounded> rounded_;
};

}  // namespace

std::vector<WeightError> quantize_weights_only(const Graph& source, const Options& options, const Threads& threads,
                                               Model& target) {
  WeightQuantizer quantizer(options, threads, target);
  quantizer.rewrite(source, target.graph);
  return std::move(quantizer.errors);
}

}  // namespace weebill::quantize
