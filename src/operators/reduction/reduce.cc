#include "operators/reduction/reduce.h"

#include <algorithm>
#include <cinttypes>

#include "dispatch/families.h"
#include "operators/validation.h"

namespace weebill {
namespace {

constexpr size_t kBytesPerCycle = 32;
static_assert(kStagedElements % kSumColumnGroup == 0);

Sums ReduceKernels::* sums_of(xnn_datatype datatype) {
  switch (datatype) {
    case xnn_datatype_fp32:
      return &ReduceKernels::f32;
    case xnn_datatype_fp16:
      return &ReduceKernels::f16;
    case xnn_datatype_qint8:
      return &ReduceKernels::qs8;
    case xnn_datatype_quint8:
      return &ReduceKernels::qu8;
    default:
      return nullptr;
  }
}

/// Sets is_listed[axis] for each of `axes`, which may count from the end.
Status mark_axes(size_t count, const int64_t* axes, size_t rank, bool* is_listed) {
  WEEBILL_TRY(require_nonzero("num_reduction_axes", count));
  if (count > rank) return invalid("num_reduction_axes is %zu, more than the input's %zu dimensions", count, rank);
  WEEBILL_TRY(require_pointer("reduction_axes", axes));
  for (size_t i = 0; i < count; ++i) {
    const size_t axis = static_cast<size_t>(axes[i]) + (axes[i] < 0 ? rank : 0);
    if (axis >= rank) {
      return invalid("reduction_axes[%zu] is %" PRId64 ", outside the input's %zu dimensions", i, axes[i], rank);
    }
    if (is_listed[axis]) return invalid("reduction_axes[%zu] is %" PRId64 ", which repeats an axis", i, axes[i]);
    is_listed[axis] = true;
  }
  return kSuccess;
}

}  // namespace

Status Reduce::create(xnn_reduce_operator operation, xnn_datatype datatype,
                      const xnn_quantization_params* input_quantization,
                      const xnn_quantization_params* output_quantization) {
  if (operation != xnn_reduce_sum && operation != xnn_reduce_mean) {
    return invalid("reduce_operator_type is %d, which is neither sum nor mean", operation);
  }
  const auto member = sums_of(datatype);
  if (member == nullptr) return invalid("datatype is %d, and must be FP32, FP16, QS8 or QU8", datatype);
  WEEBILL_TRY(input_type_.describe("input", datatype, input_quantization));
  WEEBILL_TRY(output_type_.describe("output", datatype, output_quantization));
  is_mean_ = operation == xnn_reduce_mean;
  sums_ = *families::kReduce.best(
      [=](const ReduceKernels& table) { return (table.*member).of_each_row != nullptr ? &(table.*member) : nullptr; });
  finalize_ = families::kReduce.best().finalize;
  return kSuccess;
}

Status Reduce::reshape(size_t axis_count, const int64_t* axes, size_t rank, const size_t* shape) {
  WEEBILL_TRY(require_dims("input", rank, shape, max_rank()));
  bool is_reduced[kMaxRank] = {};
  WEEBILL_TRY(mark_axes(axis_count, axes, rank, is_reduced));
  kept_ = {};
  reduced_ = {};
  size_t sizes[kMaxRank + 1];
  sizes[rank] = input_type_.bytes();
  size_t stride = 1;
  for (size_t axis = rank; axis-- > 0; stride *= shape[axis]) {
    (is_reduced[axis] ? reduced_ : kept_).push({shape[axis], {stride}});
    // An empty input still has an output, whose size must fit.
    sizes[axis] = is_reduced[axis] && shape[axis] == 0 ? 1 : shape[axis];
  }
  return require_addressable("the input", std::span(sizes, rank + 1));
}

Status Reduce::setup(const void* input, void* output) {
  if (reduced_.positions() != 0) WEEBILL_TRY(require_pointer("input", input));
  WEEBILL_TRY(require_pointer("output", output));
  input_ = input;
  output_ = output;
  return kSuccess;
}

void Reduce::run(const Threads& threads) const {
  const size_t width = kept_[0].size;
  const size_t group = sums_rows() ? 1 : kSumColumnGroup;
  const size_t groups_per_line = divide_up(width, group);
  const size_t cycles = divide_up(lesser(group, width) * reduced_.positions() * input_type_.bytes(), kBytesPerCycle);
  threads.for_ranges(kept_.positions() / width * groups_per_line, cycles, [&](Range groups) {
    for (size_t index = groups.begin; index < groups.end;) {
      const size_t column = index % groups_per_line * group;
      const size_t count = std::min({width - column, (groups.end - index) * group, kStagedElements});
      compute(index / groups_per_line * width + column, count);
      index += divide_up(count, group);
    }
  });
}

void Reduce::compute(size_t first_output, size_t count) const {
  alignas(kCacheLineBytes) double totals[kStagedElements];
  std::fill_n(totals, round_up(count, kSumColumnGroup), 0.0);
  const size_t bytes = input_type_.bytes();
  const size_t first_input = kept_.offset(first_output);
  const size_t run = reduced_[0].size;
  for (size_t term = 0; term < reduced_.positions(); term += run) {
    const void* source = at(input_, (first_input + reduced_.offset(term)) * bytes);
    if (sums_rows()) {
      sums_.of_each_row(count, run, source, kept_[0].strides[0], totals);
    } else {
      sums_.of_each_column(run, count, source, reduced_[0].strides[0], totals);
    }
  }

  const auto terms = static_cast<double>(reduced_.positions());
  const double offset = terms * input_type_.quantization().zero_point;
  const double factor =
      double{input_type_.quantization().scale} / output_type_.quantization().scale / (is_mean_ ? terms : 1);
  void* output = at(output_, first_output * bytes);
  if (output_type_.datatype() == xnn_datatype_fp32) {
    finalize_(count, totals, offset, factor, at<float>(output));
  } else {
    alignas(kCacheLineBytes) float results[kStagedElements];
    finalize_(count, totals, offset, factor, results);
    output_type_.in_steps().narrow(count, results, output);
  }
}

}  // namespace weebill
