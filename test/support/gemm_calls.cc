// The calls of the C API that a GemmCase stands for.
#include <cstdlib>

#include "test/support/gemm_case.h"

namespace weebill::test {
namespace {

using enum GemmKind;

/// Passes the quantization only to a function that takes it.
template <class Setup, class... Arguments>
xnn_status call_setup(Setup setup, const Trial& trial, Arguments... arguments) {
  const AnyPointer input{trial.input.data()};
  const AnyPointer output{trial.output.data()};
  if constexpr (std::is_invocable_v<Setup, Arguments..., AnyPointer, AnyPointer>) {
    return setup(arguments..., input, output);
  } else {
    return setup(arguments..., input, output, trial.quantization.data());
  }
}

}  // namespace

/// Returns WEEBILL_CALL(the type's name, its arguments) if it is this case's type.
#define WEEBILL_IF_TYPE(Type, ...) \
  if (type == &gemm_types::Type) return WEEBILL_CALL(__VA_ARGS__);

std::span<const GemmType* const> types_of(GemmKind kind) {
#define WEEBILL_LIST(Type, ...) &gemm_types::Type,
  static constexpr const GemmType* kTypes[] = {WEEBILL_FULLY_CONNECTED_TYPES(WEEBILL_LIST)};
  constexpr size_t kCounts[] = {7, 6, 2, std::size(kTypes), 2};
  return {kTypes, kCounts[static_cast<size_t>(kind)]};
}

xnn_status GemmCase::create(Library library, const Weights& w, xnn_operator_t* op) const {
  const auto call = [&](auto function, auto... typed) {
    const Window& v = shape.window;
    return function(v.pad_top, v.pad_right, v.pad_bottom, v.pad_left, v.height, v.width, v.stride_height,
                    v.stride_width, v.dilation_height, v.dilation_width, shape.groups, shape.group_input_channels,
                    shape.group_output_channels, shape.input_stride, shape.output_stride, typed..., flags, nullptr,
                    w.arguments.weights_cache, op);
  };
  if (kind == kConvolution) {
#define WEEBILL_CALL(name, ...) call(XNN(library, xnn_create_convolution2d_nhwc_##name), __VA_ARGS__)
    WEEBILL_CONVOLUTION_TYPES(WEEBILL_IF_TYPE)
#undef WEEBILL_CALL
  } else if (kind == kDeconvolution) {
#define WEEBILL_CALL(name, ...) call(XNN(library, xnn_create_deconvolution2d_nhwc_##name), __VA_ARGS__)
    WEEBILL_DECONVOLUTION_TYPES(WEEBILL_IF_TYPE)
#undef WEEBILL_CALL
  } else if (kind == kPlanar) {
#define WEEBILL_CALL(name, ...) call(XNN(library, xnn_create_convolution2d_nchw_##name), __VA_ARGS__)
    WEEBILL_FLOAT_TYPES(WEEBILL_IF_TYPE)
#undef WEEBILL_CALL
  } else if (kind == kFullyConnected) {
#define WEEBILL_CALL(name, ...)                                                                                   \
  XNN(library, xnn_create_fully_connected_nc_##name)(shape.group_input_channels, shape.group_output_channels,     \
                                                     shape.input_stride, shape.output_stride, __VA_ARGS__, flags, \
                                                     nullptr, w.arguments.weights_cache, op)
    WEEBILL_FULLY_CONNECTED_TYPES(WEEBILL_IF_TYPE)
#undef WEEBILL_CALL
  } else {
#define WEEBILL_CALL(name, ...) XNN(library, xnn_create_dynamic_fully_connected_nc_##name)(WEEBILL_CLAMP, flags, op)
    WEEBILL_FLOAT_TYPES(WEEBILL_IF_TYPE)
#undef WEEBILL_CALL
  }
  std::abort();
}

xnn_status GemmCase::reshape(Library library, xnn_operator_t op, std::vector<std::byte>* workspace) const {
  size_t bytes = 0;
  size_t alignment = 1;
  size_t new_height = 1;
  size_t new_width = 1;
  const auto call = [&](auto function, auto... between) {
    return function(op, batch, height, width, between..., &new_height, &new_width, nullptr);
  };
  const xnn_status status = [&] {
    if (kind == kConvolution) {
#define WEEBILL_CALL(name, ...) call(XNN(library, xnn_reshape_convolution2d_nhwc_##name), &bytes, &alignment)
      WEEBILL_CONVOLUTION_TYPES(WEEBILL_IF_TYPE)
#undef WEEBILL_CALL
    } else if (kind == kDeconvolution) {
#define WEEBILL_CALL(name, ...) \
  call(XNN(library, xnn_reshape_deconvolution2d_nhwc_##name), adjustment_height, adjustment_width)
      WEEBILL_DECONVOLUTION_TYPES(WEEBILL_IF_TYPE)
#undef WEEBILL_CALL
    } else if (kind == kPlanar) {
#define WEEBILL_CALL(name, ...) call(XNN(library, xnn_reshape_convolution2d_nchw_##name))
      WEEBILL_FLOAT_TYPES(WEEBILL_IF_TYPE)
#undef WEEBILL_CALL
    } else if (kind == kFullyConnected) {
#define WEEBILL_CALL(name, ...) XNN(library, xnn_reshape_fully_connected_nc_##name)(op, batch, nullptr)
      WEEBILL_FULLY_CONNECTED_TYPES(WEEBILL_IF_TYPE)
#undef WEEBILL_CALL
    } else {
#define WEEBILL_CALL(name, ...)                                                                                \
  XNN(library, xnn_reshape_dynamic_fully_connected_nc_##name)(op, batch, shape.group_input_channels,           \
                                                              shape.group_output_channels, shape.input_stride, \
                                                              shape.output_stride, &bytes, &alignment, nullptr)
      WEEBILL_FLOAT_TYPES(WEEBILL_IF_TYPE)
#undef WEEBILL_CALL
    }
    std::abort();
  }();
  if (status != xnn_status_success) return status;
  EXPECT_EQ(new_height, output_height()) << describe();
  EXPECT_EQ(new_width, output_width()) << describe();
  if (workspace != nullptr) workspace->resize(bytes + kCacheLineBytes + XNN_EXTRA_BYTES);
  return status;
}

xnn_status GemmCase::setup(Library library, xnn_operator_t op, const Weights& w, const Trial& trial,
                           void* workspace) const {
  if (kind == kConvolution) {
#define WEEBILL_CALL(name, ...) call_setup(XNN(library, xnn_setup_convolution2d_nhwc_##name), trial, op, workspace)
    WEEBILL_CONVOLUTION_TYPES(WEEBILL_IF_TYPE)
#undef WEEBILL_CALL
  } else if (kind == kDeconvolution) {
#define WEEBILL_CALL(name, ...) call_setup(XNN(library, xnn_setup_deconvolution2d_nhwc_##name), trial, op)
    WEEBILL_DECONVOLUTION_TYPES(WEEBILL_IF_TYPE)
#undef WEEBILL_CALL
  } else if (kind == kPlanar) {
#define WEEBILL_CALL(name, ...) call_setup(XNN(library, xnn_setup_convolution2d_nchw_##name), trial, op)
    WEEBILL_FLOAT_TYPES(WEEBILL_IF_TYPE)
#undef WEEBILL_CALL
  } else if (kind == kFullyConnected) {
#define WEEBILL_CALL(name, ...) call_setup(XNN(library, xnn_setup_fully_connected_nc_##name), trial, op)
    WEEBILL_FULLY_CONNECTED_TYPES(WEEBILL_IF_TYPE)
#undef WEEBILL_CALL
  } else {
#define WEEBILL_CALL(name, ...)                                                                                        \
  XNN(library, xnn_setup_dynamic_fully_connected_nc_##name)(op, workspace, AnyPointer{trial.input.data()}, w.kernel(), \
                                                            w.bias(), AnyPointer{trial.output.data()})
    WEEBILL_FLOAT_TYPES(WEEBILL_IF_TYPE)
#undef WEEBILL_CALL
  }
  std::abort();
}

xnn_status GemmCase::prepare(Library library, const Weights& w, xnn_operator_t* op) const {
  const xnn_status status = create(library, w, op);
  return status != xnn_status_success ? status : reshape(library, *op);
}

}  // namespace weebill::test
