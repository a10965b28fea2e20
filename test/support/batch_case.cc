#include "test/support/batch_case.h"

#include <algorithm>
#include <functional>

#include "bench/support/shape.h"
#include "test/support/operator.h"

namespace weebill::test {
namespace {

Pixels tensor_of(PixelType type, const std::vector<double>& values, Random& random, Library library) {
  Pixels tensor(type, 1, values.size(), values.size(), random.edge(), library);
  tensor.assign(values);
  return tensor;
}

/// Aligned for XNNPACK. Weebill gets none.
struct Workspace {
  size_t bytes = 0;
  size_t alignment = 1;

  Guarded<std::byte> allocate(Library library) const {
    EXPECT_TRUE(library == Library::kXnnpack || bytes == 0);
    return Guarded<std::byte>(bytes + XNN_EXTRA_BYTES, Edge::kBegin);
  }
};

xnn_status run_operator(Library library, xnn_operator_t op, const Pixels& output, bool threaded) {
  if (threaded) {
    EXPECT_TRUE(runs_alike_on_any_threads(op, output.bytes()));
  }
  return XNN(library, xnn_run_operator)(op, nullptr);
}

}  // namespace

#define WEEBILL_STEP(...)                                                             \
  if (const xnn_status status = (__VA_ARGS__); status != xnn_status_success) return { \
      status                                                                          \
    }

testing::AssertionResult Outcome::agrees_with(const std::vector<double>& reference, double slack) const {
  if (status != xnn_status_success) return succeeded(status);
  const Pixels tensor(PixelType::kF32, 1, actual.size(), actual.size());
  tensor.assign(actual);
  return tensor.holds(reference, tolerance + slack);
}

MultiplyCase MultiplyCase::draw(Random& random) {
  const GemmType* type = random.pick({&gemm_types::kF32, &gemm_types::kF16, &gemm_types::kQd8F32Qc8w});
  MultiplyCase c{type,
                 type->is_dynamic() || (type == &gemm_types::kF32 && random.one_in(2)),
                 {},
                 {},
                 random.between(1, 14),
                 random.between(1, 40),
                 random.between(1, 50),
                 random.pick<uint32_t>({0, XNN_FLAG_TRANSPOSE_B})};
  for (size_t axes = random.between(0, 4); axes != 0; --axes) {
    const size_t size = random.between(1, 3);
    c.dims_a.push_back(random.one_in(3) ? 1 : size);
    c.dims_b.push_back(random.one_in(3) ? 1 : size);
  }
  return c;
}

Outcome MultiplyCase::run(Library library, uint64_t seed, bool threaded, xnn_operator_t op) const {
  Random random(seed);
  const size_t count_b = std::max<size_t>(elements_in(dims_b), 1);
  Weights w(random, *type, count_b * n, k, (flags & XNN_FLAG_TRANSPOSE_B) == 0, library, count_b);
  w.drop_bias_and_clamp();
  const bool is_half = type == &gemm_types::kF16;
  ScopedOperator created(library);
  if (op == nullptr) {
    WEEBILL_STEP(type->is_dynamic() ? XNN(library, xnn_create_batch_matrix_multiply_nc_qd8_f32_qc8w)(
                                          count_b, k, n, w.kernel(), w.scales(), flags, created.out())
                 : is_constant ? XNN(library, xnn_create_batch_matrix_multiply_nc_f32_const_weights)(
                                     count_b, k, n, w.kernel(), flags, created.out())
                 : is_half ? XNN(library, xnn_create_batch_matrix_multiply_nc_f16)(flags, created.out())
                           : XNN(library, xnn_create_batch_matrix_multiply_nc_f32)(flags, created.out()));
    op = created;
  }
  Workspace asked;
  const auto reshape = [&](auto function, auto... workspace) {
    return function(op, dims_a.size(), dims_a.data(), dims_b.data(), m, reshape_k, reshape_n, workspace..., nullptr);
  };
  WEEBILL_STEP(type->is_dynamic() ? reshape(XNN(library, xnn_reshape_batch_matrix_multiply_nc_qd8_f32_qc8w))
                                  : reshape(is_half ? XNN(library, xnn_reshape_batch_matrix_multiply_nc_f16)
                                                    : XNN(library, xnn_reshape_batch_matrix_multiply_nc_f32),
                                            &asked.bytes, &asked.alignment));

  std::vector<size_t> dims(dims_a.size());
  for (size_t axis = 0; axis < dims.size(); ++axis) dims[axis] = dims_a[axis] == 1 ? dims_b[axis] : dims_a[axis];
  const std::vector<double> a = random_values(random, pixel_type(type->input), elements_in(dims_a) * m * k);
  const Guarded quantization(w.draw_quantization(random, elements_in(dims_a) * m));
  Outcome outcome{xnn_status_success};
  for (size_t row = 0; row < elements_in(dims) * m; ++row) {
    const auto matrix_in = [&](const std::vector<size_t>& own) {
      size_t matrix = 0;
      for (size_t axis = dims.size(), rest = row / m, stride = 1; axis-- > 0; rest /= dims[axis], stride *= own[axis]) {
        matrix += rest % dims[axis] % own[axis] * stride;
      }
      return matrix;
    };
    const size_t source = matrix_in(dims_a) * m + row % m;
    std::vector<double> inputs(&a[source * k], &a[source * k] + k);
    for (double& input : inputs) input -= quantization[source].zero_point;
    for (size_t column = 0, first = matrix_in(dims_b) * n; column < n; ++column) {
      outcome.expected.push_back(w.output_for(inputs, first + column, quantization[source].scale));
    }
  }

  const Pixels input = tensor_of(pixel_type(type->input), a, random, library);
  const Pixels output(pixel_type(type->output), elements_in(dims) * m, n, n);
  const Guarded<std::byte> workspace = asked.allocate(library);
  const auto setup = [&](auto function) {
    return function(op, workspace.data(), AnyPointer{input.data()}, is_constant ? AnyPointer{} : w.kernel(),
                    AnyPointer{output.data()});
  };
  WEEBILL_STEP(type->is_dynamic() ? XNN(library, xnn_setup_batch_matrix_multiply_nc_qd8_f32_qc8w)(
                                        op, input.data<int8_t>(), quantization.data(), output.data<float>())
               : is_half ? setup(XNN(library, xnn_setup_batch_matrix_multiply_nc_f16))
                         : setup(XNN(library, xnn_setup_batch_matrix_multiply_nc_f32)));
  WEEBILL_STEP(run_operator(library, op, output, threaded));
  outcome.actual = output.values();
  outcome.tolerance = w.tolerance(outcome.expected);
  return outcome;
}

AttentionCase AttentionCase::draw(Random& random) {
  const size_t heads = random.between(1, 3);
  return {random.one_in(2),
          {random.between(1, 2), heads, random.between(1, 9), random.one_in(2) ? 1 : heads, random.between(1, 40),
           random.between(1, 35), random.between(1, 35)},
          random.one_in(3),
          random.pick({0.5F, 30.0F})};
}

Outcome AttentionCase::run(Library library, uint64_t seed, bool threaded, xnn_operator_t op) const {
  ScopedOperator created(library);
  if (op == nullptr) {
    const xnn_attention_logits_cap_tanh_params params{cap};
    WEEBILL_STEP((is_half ? XNN(library, xnn_create_scaled_dot_product_attention_nhtc_f16)
                          : XNN(library, xnn_create_scaled_dot_product_attention_nhtc_f32))(
        is_capped ? xnn_attention_logits_cap_type_tanh : xnn_attention_logits_cap_type_none,
        is_capped ? &params : nullptr, 0, created.out()));
    op = created;
  }
  const auto [batch, heads, queries, key_heads, tokens, channels, value_channels] = shape;
  Workspace asked;
  WEEBILL_STEP((is_half ? XNN(library, xnn_reshape_scaled_dot_product_attention_nhtc_f16)
                        : XNN(library, xnn_reshape_scaled_dot_product_attention_nhtc_f32))(
      op, batch, heads, queries, key_heads, tokens, channels, value_channels, &asked.bytes, &asked.alignment, nullptr));

  Random random(seed);
  const PixelType type = is_half ? PixelType::kF16 : PixelType::kF32;
  const std::vector<double> query = random_values(random, type, batch * heads * queries * channels);
  const std::vector<double> key = random_values(random, type, batch * key_heads * tokens * channels);
  const std::vector<double> value = random_values(random, type, batch * key_heads * tokens * value_channels);
  const std::vector<double> scale = random_values(random, type, channels);
  std::vector<double> mask = random_values(random, type, queries * tokens);
  for (size_t i = 0; i < mask.size(); ++i) mask[i] = i % tokens != 0 && random.one_in(4) ? -INFINITY : mask[i];

  Outcome outcome{xnn_status_success};
  for (size_t row = 0; row < batch * heads * queries; ++row) {
    const size_t first_token = row / queries / (heads / key_heads) * tokens;
    std::vector<double> sums(value_channels);
    double total = 0;
    for (size_t token = 0; token < tokens; ++token) {
      double logit = 0;
      for (size_t c = 0; c < channels; ++c) {
        logit += query[row * channels + c] * scale[c] * key[(first_token + token) * channels + c];
      }
      const double weight =
          std::exp((is_capped ? cap * std::tanh(logit / cap) : logit) + mask[row % queries * tokens + token]);
      total += weight;
      for (size_t c = 0; c < value_channels; ++c) sums[c] += weight * value[(first_token + token) * value_channels + c];
    }
    for (const double sum : sums) outcome.expected.push_back(sum / total);
  }

  std::vector<Pixels> inputs;
  for (const auto* values : {&query, &key, &value, &scale, &std::as_const(mask)}) {
    inputs.push_back(tensor_of(type, *values, random, library));
  }
  const Pixels output(type, batch * heads * queries, value_channels, value_channels);
  const Guarded<std::byte> workspace = asked.allocate(library);
  const auto setup = [&](auto function) {
    const auto input = [&](size_t index) { return AnyPointer{inputs[index].data()}; };
    return function(op, workspace.data(), input(0), input(1), input(2), input(3), input(4), AnyPointer{output.data()});
  };
  WEEBILL_STEP(is_half ? setup(XNN(library, xnn_setup_scaled_dot_product_attention_nhtc_f16))
                       : setup(XNN(library, xnn_setup_scaled_dot_product_attention_nhtc_f32)));
  WEEBILL_STEP(run_operator(library, op, output, threaded));
  outcome.actual = output.values();
  outcome.tolerance = rounding_of(type) + 2e-6;
  return outcome;
}

}  // namespace weebill::test
