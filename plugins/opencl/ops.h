// The ops that run on the device. docs/format.md lists their attributes.
#pragma once

#include <functional>
#include <string_view>

#include "plugins/opencl/plan.h"

namespace weebill::opencl {

/// Adds a node's launches for its present shapes. Not all of its outputs are empty.
using Planner = std::function<void(Plan&)>;

struct Op {
  std::string_view name;
  bool (*supports)(const Node& node);
  /// Uploads the node's weights, which the planner keeps.
  Planner (*compile)(const Node& node, const Settings& settings);
};

/// For an op that has no weights.
template <void (*kPlan)(const Node&, Plan&)>
Planner planned_by(const Node& node, const Settings& /*settings*/) {
  return [node](Plan& plan) { kPlan(node, plan); };
}

inline bool maps_reals(const Node& node) { return has_reals(node.input()) && has_reals(node.output()); }

/// As the kernels have it. A matrix is one line of pixels.
struct Window {
  cl_int2 input = {{1, 1}};
  cl_int2 output = {{1, 1}};
  cl_int2 taps = {{1, 1}};
  cl_int2 stride = {{1, 1}};
  cl_int2 dilation = {{1, 1}};
  cl_int2 padding = {};

  /// From a node's first eleven attributes.
  static Window of(const Node& node);
  /// Whether those are small enough for the kernels' arithmetic.
  static bool suits(const Node& node);
};

/// One axis of a move's output.
struct MovedAxis {
  /// For each index, its offset in the input, or −1 for the filling.
  Sizes sources;
  /// In the output. 0 is that of a dense one.
  int64_t stride = 0;
};

/// An axis whose indices are `stride` apart in the input.
MovedAxis strided(int64_t size, int64_t stride);
/// Outermost first. The offset counts elements, and `filling` has an element's bits.
void move(Plan& plan, const Buffer& input, const Buffer& output, size_t bytes_each, std::vector<MovedAxis> axes,
          int64_t offset = 0, uint64_t filling = 0);
/// The strides of a dense tensor.
Sizes strides_of(const Sizes& shape);

/// A depthwise convolution whose groups have one output each.
Planner compile_depthwise(const Node& node, const Settings& settings);
/// For each output channel: what its sums are multiplied by, and then what is added.
std::array<std::vector<float>, 2> scales_and_biases(const Node& node, int64_t channels);

std::span<const Op> elementwise_ops();
std::span<const Op> move_ops();
std::span<const Op> product_ops();
std::span<const Op> reduction_ops();
std::span<const Op> resize_ops();
std::span<const Op> window_ops();

}  // namespace weebill::opencl
