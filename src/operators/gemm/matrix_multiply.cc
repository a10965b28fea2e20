#include "operators/gemm/matrix_multiply.h"

#include "operators/validation.h"

namespace weebill {

Status MatrixMultiply::create(const GemmArguments& arguments, Order order) {
  arguments_ = arguments;
  order_ = order;
  return require_output_range(arguments.output_min, arguments.output_max);
}

Status MatrixMultiply::create(const GemmArguments& arguments, Order order, size_t count, size_t k, size_t n) {
  WEEBILL_TRY(create(arguments, order));
  WEEBILL_TRY(require_nonzero("k", k));
  WEEBILL_TRY(require_nonzero("n", n));
  WEEBILL_TRY(require_addressable("the weights", {count, k, n, sizeof(float)}));
  if (count != 0) WEEBILL_TRY(arguments.validate(count * n, k));
  WEEBILL_TRY(b_.plan(arguments, count, k, n, order));
  b_.pack_all(Threads(nullptr));
  is_constant_ = true;
  return kSuccess;
}

Status MatrixMultiply::plan_b(size_t count, size_t k, size_t n) {
  if (!is_constant_) return b_.plan(arguments_, count, k, n, order_);
  const Gemm& gemm = b_.gemm();
  if (count <= gemm.matrices && k == gemm.depth && n == gemm.panels.columns) return kSuccess;
  return invalid("B is %zu matrices of k %zu and n %zu, and create was given %zu of %zu and %zu", count, k, n,
                 gemm.matrices, gemm.depth, gemm.panels.columns);
}

Status MatrixMultiply::reshape(size_t num_batch_dims, const size_t* batch_dims_a, const size_t* batch_dims_b, size_t m,
                               size_t k, size_t n) {
  WEEBILL_TRY(require_nonzero("m", m));
  WEEBILL_TRY(require_nonzero("k", k));
  WEEBILL_TRY(require_nonzero("n", n));
  if (num_batch_dims != 0) {
    WEEBILL_TRY(require_pointer("batch_dims_a", batch_dims_a));
    WEEBILL_TRY(require_pointer("batch_dims_b", batch_dims_b));
  }
  WEEBILL_TRY(require_dims("batch", num_batch_dims, batch_dims_a, max_rank()));

  batch_ = {};
  CheckedSize rows = m;
  CheckedSize outputs = 1;
  size_t count_a = 1;
  size_t count_b = 1;
  for (size_t axis = num_batch_dims; axis-- > 0;) {
    const size_t a = batch_dims_a[axis];
    const size_t b = batch_dims_b[axis];
    if (a != b && a != 1 && b != 1) {
      return invalid("batch_dims_a[%zu] is %zu and batch_dims_b[%zu] is %zu, which don't broadcast", axis, a, axis, b);
    }
    if (b == 1 && batch_.positions() == 1) {
      // Neighbours that share their B are one taller matrix.
      rows = rows * a;
      continue;
    }
    batch_.push({a == 1 ? b : a, {a == 1 ? 0 : count_a, b == 1 ? 0 : count_b}});
    outputs = outputs * (a == 1 ? b : a);
    count_a *= a;
    count_b *= b;
  }
  if (!(outputs * rows * (CheckedSize(k) + n) * sizeof(float)).fits()) {
    return invalid("the size of the batch overflows, with m %zu, k %zu and n %zu", m, k, n);
  }
  operands_ = GemmOperands::matrices(*arguments_.type, rows.value(), k, k, n);
  return is_empty() ? kSuccess : plan_b(count_b, k, n);
}

Status MatrixMultiply::reshape(size_t batch_size, const FullyConnectedShape& shape) {
  WEEBILL_TRY(shape.validate());
  WEEBILL_TRY(shape.describe_batch(*arguments_.type, batch_size, operands_));
  return is_empty() ? kSuccess : plan_b(1, shape.input_channels, shape.output_channels);
}

Status MatrixMultiply::setup(const void* a, const void* b, const void* bias, void* output,
                             const xnn_quantization_params* quantization) {
  if (!is_constant_) {
    WEEBILL_TRY(require_pointer("the second input", b));
    b_.point_at(b, bias);
  }
  return operands_.bind(*arguments_.type, a, nullptr, output, quantization);
}

GemmOperands MatrixMultiply::operands_of(size_t position, size_t slot) const {
  const size_t rows = operands_.input.images;
  const size_t first_row = batch_.offset(position, kA) * rows;
  GemmOperands operands = operands_;
  operands.input.data += first_row * operands.input.strides.pixel;
  operands.weights = b_.slot(slot);
  operands.output += position * rows * operands.output_strides.pixel;
  if (operands.quantization != nullptr) operands.quantization += first_row;
  return operands;
}

void MatrixMultiply::run(const Threads& threads) const {
  const Gemm& gemm = b_.gemm();
  const GemmTasks tasks(threads, gemm, batch_.positions(), operands_.input.images);
  // Weights that only one task reads are packed just before it does, and never leave its cache.
  const bool packs_as_it_goes = !is_constant_ && !tasks.share_weights() && gemm.matrices == batch_.positions();
  if (!is_constant_ && !packs_as_it_goes) b_.pack_all(threads);
  threads.for_each(tasks.count(), [&](size_t index) {
    const GemmTasks::Task task = tasks[index];
    for (size_t position = task.matrices.begin; position < task.matrices.end; ++position) {
      if (!packs_as_it_goes) {
        multiply(gemm, operands_of(position, batch_.offset(position, kB)), task.rows, task.panels);
        continue;
      }
      const GemmOperands operands = operands_of(position, task.matrices.begin);
      const size_t band = divide_up(l2_cache_bytes() / 4, gemm.panel_stride);
      for (size_t panel = task.panels.begin; panel < task.panels.end; panel += band) {
        const Range panels{panel, lesser(panel + band, task.panels.end)};
        b_.pack(position, panels, task.matrices.begin);
        multiply(gemm, operands, task.rows, panels);
      }
    }
  });
}

}  // namespace weebill
