#include "test/support/rows.h"

#include "base/status.h"
#include "test/support/operator.h"

namespace weebill::test {

Rows Rows::random(Random& random) {
  const size_t channels = random.between(1, random.one_in(8) ? 3000 : 70);
  const size_t count = random.between(1, random.one_in(30) ? 60000 / channels : 4);
  if (random.one_in(2)) return {count, channels};
  return {count, channels, channels + random.between(0, 3), channels + random.between(0, 3)};
}

std::vector<double> Rows::input_row(const AnyTensor& input, size_t row) const {
  std::vector<double> values(channels);
  for (size_t i = 0; i < channels; ++i) values[i] = input[row * input_stride + i];
  return values;
}

testing::AssertionResult Rows::hold(const AnyTensor& output, const std::function<std::vector<double>(size_t)>& exact,
                                    double ulps, double slack) const {
  for (size_t row = 0; row < count; ++row) {
    const std::vector<double> values = exact(row);
    for (size_t i = 0; i < (row + 1 < count ? output_stride : channels); ++i) {
      const size_t index = row * output_stride + i;
      if (i < channels ? output.encoding().holds(output[index], values[i], ulps, slack) : output.is_untouched(index))
        continue;
      return testing::AssertionFailure() << "(" << row << ", " << i << ") of " << count << " x " << channels
                                         << " in datatype " << output.encoding().datatype << " is " << output[index]
                                         << ", not " << (i < channels ? std::to_string(values[i]) : "untouched");
    }
  }
  return testing::AssertionSuccess();
}

xnn_status prepare_unary(Library library, xnn_unary_operator operation, const xnn_unary_params* params,
                         const Rows& rows, const AnyTensor& input, const AnyTensor& output, xnn_operator_t* op) {
  const Encoding& from = input.encoding();
  const Encoding& to = output.encoding();
  WEEBILL_TRY(XNN(library, xnn_create_unary_elementwise_nc)(operation, from.datatype, to.datatype, params,
                                                            &from.quantization, &to.quantization, 0, op));
  WEEBILL_TRY(XNN(library, xnn_reshape_unary_elementwise_nc)(*op, rows.count, rows.channels, rows.input_stride,
                                                             rows.output_stride, nullptr));
  return XNN(library, xnn_setup_unary_elementwise_nc)(*op, input.data(), output.data());
}

xnn_status prepare_softmax(Library library, const Rows& rows, const AnyTensor& input, const AnyTensor& output,
                           xnn_operator_t* op) {
  const auto prepare = [&](auto create, auto reshape, auto setup, auto... quantization) -> xnn_status {
    WEEBILL_TRY(create(quantization..., 0, op));
    WEEBILL_TRY(reshape(*op, rows.channels, rows.input_stride, rows.output_stride, rows.count, nullptr));
    return setup(*op, AnyPointer{input.data()}, AnyPointer{output.data()});
  };
  const Encoding& from = input.encoding();
  if (from.datatype == xnn_datatype_fp32) return prepare(XNN_STAGES(library, softmax_nc_f32));
  if (from.datatype == xnn_datatype_fp16) return prepare(XNN_STAGES(library, softmax_nc_f16));
  const xnn_quantization_params to = output.encoding().quantization;
  return prepare(XNN_STAGES(library, softmax_nc_qu8), from.quantization.scale, to.zero_point, to.scale);
}

xnn_status prepare_dynamic_quantization(Library library, const Rows& rows, const AnyTensor& input,
                                        const AnyTensor& output, xnn_quantization_params* quantizations,
                                        xnn_operator_t* op) {
  const auto prepare = [&](auto create, auto reshape, auto setup) -> xnn_status {
    WEEBILL_TRY(create(0, op));
    WEEBILL_TRY(reshape(*op, rows.count, rows.channels, rows.input_stride, rows.output_stride, nullptr));
    return setup(*op, AnyPointer{input.data()}, at<int8_t>(output.data()), quantizations);
  };
  if (input.encoding().datatype == xnn_datatype_fp32) return prepare(XNN_STAGES(library, convert_nc_f32_qd8));
  return prepare(XNN_STAGES(library, convert_nc_f16_qd8));
}

}  // namespace weebill::test
