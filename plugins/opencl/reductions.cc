// Reductions, the index of an extreme, softmax and normalization.
#include <bit>

#include "kernel_sources.h"
#include "plugins/opencl/ops.h"

namespace weebill::opencl {
namespace {

using Definitions = decltype(Kernel::definitions);

/// As [all before them, the axes from `first` up to `end`, all after them].
std::array<int64_t, 3> around(const Sizes& shape, size_t first, size_t end) {
  const std::span all(shape);
  return {product(all.first(first)), product(all.subspan(first, end - first)), product(all.subspan(end))};
}

void fold_rows(Plan& plan, Definitions definitions, const Operand& x, const Operand& y, int64_t rows, int64_t width,
               float number, const Buffer& scales = {}, const Buffer& shifts = {}) {
  // Few enough for any GPU's limits on a group.
  constexpr size_t kLargestTeam = 32;
  const Settings& settings = plan.settings;
  const size_t wanted = settings.tuning.is_gpu && width > int64_t{8} * settings.tuning.lanes ? kLargestTeam : 1;
  const size_t team = std::bit_floor(std::min(wanted, settings.device->most_items[0]));
  definitions.insert(definitions.end(), {{"IN", x.type}, {"OUT", y.type}, {"TEAM", std::to_string(team)}});
  plan.launch({sources::rows, "fold_rows", definitions, team}, {1, rows, 1}, x.buffer, scales, shifts, y.buffer,
              static_cast<cl_int>(width), number, x.input_coding(), y.output_coding());
}

/// For the sum, the mean, the maximum, the minimum and the product: what a total starts as, and how it takes a term.
constexpr const char* kFolds[][2] = {{"0.0f", "((a) + (b))"},
                                     {"0.0f", "((a) + (b))"},
                                     {"-INFINITY", "GREATER(a, b)"},
                                     {"INFINITY", "LESSER(a, b)"},
                                     {"1.0f", "((a) * (b))"}};

/// Each run of neighbouring axes takes a pass.
void plan_reduction(const Node& node, Plan& plan) {
  const auto& [start, combination] = kFolds[node.integer(0)];
  Sizes shape = shape_of(node.input());
  std::vector<bool> is_reduced(shape.size());
  for (const size_t axis : node.axes(3, 1, node.integer(2) != 0 ? shape.size() : 0)) is_reduced[axis] = true;
  Operand x = plan.read(node.input());
  for (bool is_last = false; !is_last;) {
    const auto first = std::ranges::find(is_reduced, true);
    const auto end = std::find(first, is_reduced.end(), false);
    const auto [outer, length, inner] = around(shape, first - is_reduced.begin(), end - is_reduced.begin());
    std::fill(shape.begin() + (first - is_reduced.begin()), shape.begin() + (end - is_reduced.begin()), 1);
    std::fill(first, end, false);
    is_last = std::find(end, is_reduced.end(), true) == is_reduced.end();
    const Operand y = is_last ? plan.write(node) : Operand{plan.scratch(outer * inner, sizeof(float))};
    const float factor = node.integer(0) == 1 ? 1 / static_cast<float>(length) : 1;
    Definitions definitions = {{"START", start}, {"COMBINE(a, b, unused)", combination}};
    if (inner == 1) {
      fold_rows(plan, definitions, x, y, outer, length, factor);
    } else {
      definitions.insert(definitions.end(), {{"IN", x.type}, {"OUT", y.type}});
      plan.launch({sources::columns, "reduce_columns", definitions},
                  {divide_up(inner, plan.settings.tuning.lanes), outer, 1}, x.buffer, y.buffer,
                  ints(outer, length, inner), factor, x.input_coding(), y.output_coding());
    }
    x = y;
  }
}

void plan_extremes(const Node& node, Plan& plan) {
  const size_t axis = axis_of(node.input(), node.integer(0));
  const auto [outer, length, inner] = around(shape_of(node.input()), axis, axis + 1);
  const Operand x = plan.read(node.input());
  const Operand y = plan.write(node);
  plan.launch({sources::columns, "find_extremes", {{"IN", x.type}, {"INDEX", y.type}}},
              {divide_up(inner, plan.settings.tuning.lanes), outer, 1}, x.buffer, y.buffer, ints(outer, length, inner),
              ints(node.integer(1), node.integer(2)));
}

void plan_softmax(const Node& node, Plan& plan) {
  const int64_t width = node.input().rank == 0 ? 1 : shape_of(node.input()).back();
  fold_rows(plan, {}, plan.read(node.input()), plan.write(node), count_of(node.input()) / width, width, 0);
}

void plan_normalization(const Node& node, Plan& plan) {
  const Sizes shape = shape_of(node.input());
  const auto [rows, width, one] = around(shape, axis_of(node.input(), node.integer(0)), shape.size());
  const auto optional = [&](size_t input) {
    return node.has_input(input) ? plan.read(node.input(input)).buffer : Buffer();
  };
  const auto flag = [](bool is_set) { return is_set ? "1" : "0"; };
  fold_rows(plan,
            {{"CENTRES", flag(node.integer(2) != 0)},
             {"HAS_SCALES", flag(node.has_input(1))},
             {"HAS_SHIFTS", flag(node.has_input(2))}},
            plan.read(node.input()), plan.write(node), rows, width, static_cast<float>(node.real(1)), optional(1),
            optional(2));
}

bool normalizes(const Node& node) {
  const bool may_grow = node.integer(3) != 0 && (node.input().rank < 1 || shape_of(node.input()).back() <= 1);
  return maps_reals(node) && !may_grow;
}

constexpr Op kOps[] = {
    {"arg_extreme", [](const Node& node) { return has_reals(node.input()); }, planned_by<plan_extremes>},
    {"normalize", normalizes, planned_by<plan_normalization>},
    {"reduce", [](const Node& node) { return maps_reals(node) && node.integer(0) < std::ssize(kFolds); },
     planned_by<plan_reduction>},
    {"softmax", maps_reals, planned_by<plan_softmax>},
};

}  // namespace

std::span<const Op> reduction_ops() { return kOps; }

}  // namespace weebill::opencl
