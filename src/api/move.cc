#include "operators/move/move.h"

#include "api/life_cycle.h"

using namespace weebill;

namespace {

constexpr Kind<Copy> kCopyX8{{"copy_nc_x8"}};
constexpr Kind<Copy> kCopyX16{{"copy_nc_x16"}};
constexpr Kind<Copy> kCopyX32{{"copy_nc_x32"}};
constexpr Kind<Transpose> kTransposeX8{{"transpose_nd_x8"}};
constexpr Kind<Transpose> kTransposeX16{{"transpose_nd_x16"}};
constexpr Kind<Transpose> kTransposeX32{{"transpose_nd_x32"}};
constexpr Kind<Transpose> kTransposeX64{{"transpose_nd_x64"}};
constexpr Kind<Slice> kSliceX8{{"slice_nd_x8"}};
constexpr Kind<Slice> kSliceX16{{"slice_nd_x16"}};
constexpr Kind<Slice> kSliceX32{{"slice_nd_x32"}};
constexpr Kind<ChannelShuffle> kChannelShuffleX8{{"channel_shuffle_nc_x8"}};
constexpr Kind<ChannelShuffle> kChannelShuffleX32{{"channel_shuffle_nc_x32"}};
constexpr Kind<BlockMove> kDepthToSpaceX8{{"depth_to_space_nhwc_x8"}};
constexpr Kind<BlockMove> kDepthToSpaceX16{{"depth_to_space_nhwc_x16"}};
constexpr Kind<BlockMove> kDepthToSpaceX32{{"depth_to_space_nhwc_x32"}};
constexpr Kind<BlockMove> kNchwDepthToSpaceX16{{"depth_to_space_nchw2nhwc_x16"}};
constexpr Kind<BlockMove> kNchwDepthToSpaceX32{{"depth_to_space_nchw2nhwc_x32"}};
constexpr Kind<BlockMove> kSpaceToDepthX8{{"space_to_depth_nhwc_x8"}};
constexpr Kind<BlockMove> kSpaceToDepthX16{{"space_to_depth_nhwc_x16"}};
constexpr Kind<BlockMove> kSpaceToDepthX32{{"space_to_depth_nhwc_x32"}};

template <class Op, class... Shape>
Status move_once(const Kind<Op>& kind, size_t element_bytes, uint32_t flags, pthreadpool_t pool, const void* input,
                 void* output, Shape... shape) {
  const auto plan = [&](Op& op) {
    WEEBILL_TRY(op.create(element_bytes));
    return op.reshape(shape...);
  };
  return run_once(kind, flags, pool, plan, [&](Op& op) { return op.setup(input, output); });
}

}  // namespace

xnn_status xnn_create_copy_nc_x8(uint32_t flags, xnn_operator_t* op_out) {
  return create(kCopyX8, flags, op_out, sizeof(uint8_t));
}

xnn_status xnn_reshape_copy_nc_x8(xnn_operator_t op, size_t batch_size, size_t channels, size_t input_stride,
                                  size_t output_stride, pthreadpool_t /*threadpool*/) {
  return reshape(kCopyX8, op, batch_size, channels, input_stride, output_stride);
}

xnn_status xnn_setup_copy_nc_x8(xnn_operator_t op, const void* input, void* output) {
  return setup(kCopyX8, op, input, output);
}

xnn_status xnn_create_copy_nc_x16(uint32_t flags, xnn_operator_t* op_out) {
  return create(kCopyX16, flags, op_out, sizeof(uint16_t));
}

xnn_status xnn_reshape_copy_nc_x16(xnn_operator_t op, size_t batch_size, size_t channels, size_t input_stride,
                                   size_t output_stride, pthreadpool_t /*threadpool*/) {
  return reshape(kCopyX16, op, batch_size, channels, input_stride, output_stride);
}

xnn_status xnn_setup_copy_nc_x16(xnn_operator_t op, const void* input, void* output) {
  return setup(kCopyX16, op, input, output);
}

xnn_status xnn_create_copy_nc_x32(uint32_t flags, xnn_operator_t* op_out) {
  return create(kCopyX32, flags, op_out, sizeof(uint32_t));
}

xnn_status xnn_reshape_copy_nc_x32(xnn_operator_t op, size_t batch_size, size_t channels, size_t input_stride,
                                   size_t output_stride, pthreadpool_t /*threadpool*/) {
  return reshape(kCopyX32, op, batch_size, channels, input_stride, output_stride);
}

xnn_status xnn_setup_copy_nc_x32(xnn_operator_t op, const void* input, void* output) {
  return setup(kCopyX32, op, input, output);
}

xnn_status xnn_run_copy_nc_x32(size_t channels, size_t input_stride, size_t output_stride, size_t batch_size,
                               const uint32_t* input, uint32_t* output, uint32_t flags, pthreadpool_t threadpool) {
  return move_once(kCopyX32, sizeof(uint32_t), flags, threadpool, input, output, batch_size, channels, input_stride,
                   output_stride);
}

xnn_status xnn_create_transpose_nd_x8(uint32_t flags, xnn_operator_t* op_out) {
  return create(kTransposeX8, flags, op_out, sizeof(uint8_t));
}

xnn_status xnn_reshape_transpose_nd_x8(xnn_operator_t op, size_t num_dims, const size_t* input_shape,
                                       const size_t* output_perm, pthreadpool_t /*threadpool*/) {
  return reshape(kTransposeX8, op, num_dims, input_shape, output_perm);
}

xnn_status xnn_setup_transpose_nd_x8(xnn_operator_t op, const void* input, void* output) {
  return setup(kTransposeX8, op, input, output);
}

xnn_status xnn_run_transpose_nd_x8(const void* input, void* output, size_t num_dims, const size_t* input_shape,
                                   const size_t* output_perm, uint32_t flags, pthreadpool_t threadpool) {
  return move_once(kTransposeX8, sizeof(uint8_t), flags, threadpool, input, output, num_dims, input_shape, output_perm);
}

xnn_status xnn_create_transpose_nd_x16(uint32_t flags, xnn_operator_t* op_out) {
  return create(kTransposeX16, flags, op_out, sizeof(uint16_t));
}

xnn_status xnn_reshape_transpose_nd_x16(xnn_operator_t op, size_t num_dims, const size_t* input_shape,
                                        const size_t* output_perm, pthreadpool_t /*threadpool*/) {
  return reshape(kTransposeX16, op, num_dims, input_shape, output_perm);
}

xnn_status xnn_setup_transpose_nd_x16(xnn_operator_t op, const void* input, void* output) {
  return setup(kTransposeX16, op, input, output);
}

xnn_status xnn_run_transpose_nd_x16(const void* input, void* output, size_t num_dims, const size_t* input_shape,
                                    const size_t* output_perm, uint32_t flags, pthreadpool_t threadpool) {
  return move_once(kTransposeX16, sizeof(uint16_t), flags, threadpool, input, output, num_dims, input_shape,
                   output_perm);
}

xnn_status xnn_create_transpose_nd_x32(uint32_t flags, xnn_operator_t* op_out) {
  return create(kTransposeX32, flags, op_out, sizeof(uint32_t));
}

xnn_status xnn_reshape_transpose_nd_x32(xnn_operator_t op, size_t num_dims, const size_t* input_shape,
                                        const size_t* output_perm, pthreadpool_t /*threadpool*/) {
  return reshape(kTransposeX32, op, num_dims, input_shape, output_perm);
}

xnn_status xnn_setup_transpose_nd_x32(xnn_operator_t op, const void* input, void* output) {
  return setup(kTransposeX32, op, input, output);
}

xnn_status xnn_run_transpose_nd_x32(const void* input, void* output, size_t num_dims, const size_t* input_shape,
                                    const size_t* output_perm, uint32_t flags, pthreadpool_t threadpool) {
  return move_once(kTransposeX32, sizeof(uint32_t), flags, threadpool, input, output, num_dims, input_shape,
                   output_perm);
}

xnn_status xnn_create_transpose_nd_x64(uint32_t flags, xnn_operator_t* op_out) {
  return create(kTransposeX64, flags, op_out, sizeof(uint64_t));
}

xnn_status xnn_reshape_transpose_nd_x64(xnn_operator_t op, size_t num_dims, const size_t* input_shape,
                                        const size_t* output_perm, pthreadpool_t /*threadpool*/) {
  return reshape(kTransposeX64, op, num_dims, input_shape, output_perm);
}

xnn_status xnn_setup_transpose_nd_x64(xnn_operator_t op, const void* input, void* output) {
  return setup(kTransposeX64, op, input, output);
}

xnn_status xnn_run_transpose_nd_x64(const void* input, void* output, size_t num_dims, const size_t* input_shape,
                                    const size_t* output_perm, uint32_t flags, pthreadpool_t threadpool) {
  return move_once(kTransposeX64, sizeof(uint64_t), flags, threadpool, input, output, num_dims, input_shape,
                   output_perm);
}

xnn_status xnn_create_slice_nd_x8(uint32_t flags, xnn_operator_t* op_out) {
  return create(kSliceX8, flags, op_out, sizeof(uint8_t));
}

xnn_status xnn_reshape_slice_nd_x8(xnn_operator_t op, size_t num_dims, const size_t* input_shape, const size_t* offsets,
                                   const size_t* sizes, pthreadpool_t /*threadpool*/) {
  return reshape(kSliceX8, op, num_dims, input_shape, offsets, sizes);
}

xnn_status xnn_setup_slice_nd_x8(xnn_operator_t op, const void* input, void* output) {
  return setup(kSliceX8, op, input, output);
}

xnn_status xnn_create_slice_nd_x16(uint32_t flags, xnn_operator_t* op_out) {
  return create(kSliceX16, flags, op_out, sizeof(uint16_t));
}

xnn_status xnn_reshape_slice_nd_x16(xnn_operator_t op, size_t num_dims, const size_t* input_shape,
                                    const size_t* offsets, const size_t* sizes, pthreadpool_t /*threadpool*/) {
  return reshape(kSliceX16, op, num_dims, input_shape, offsets, sizes);
}

xnn_status xnn_setup_slice_nd_x16(xnn_operator_t op, const void* input, void* output) {
  return setup(kSliceX16, op, input, output);
}

xnn_status xnn_create_slice_nd_x32(uint32_t flags, xnn_operator_t* op_out) {
  return create(kSliceX32, flags, op_out, sizeof(uint32_t));
}

xnn_status xnn_reshape_slice_nd_x32(xnn_operator_t op, size_t num_dims, const size_t* input_shape,
                                    const size_t* offsets, const size_t* sizes, pthreadpool_t /*threadpool*/) {
  return reshape(kSliceX32, op, num_dims, input_shape, offsets, sizes);
}

xnn_status xnn_setup_slice_nd_x32(xnn_operator_t op, const void* input, void* output) {
  return setup(kSliceX32, op, input, output);
}

xnn_status xnn_run_slice_nd_x32(size_t num_dims, const size_t* input_shape, const size_t* offsets, const size_t* sizes,
                                const void* input, void* output, uint32_t flags, pthreadpool_t threadpool) {
  return move_once(kSliceX32, sizeof(uint32_t), flags, threadpool, input, output, num_dims, input_shape, offsets,
                   sizes);
}

xnn_status xnn_create_channel_shuffle_nc_x8(size_t groups, size_t group_channels, size_t input_stride,
                                            size_t output_stride, uint32_t flags, xnn_operator_t* op_out) {
  return create(kChannelShuffleX8, flags, op_out, sizeof(uint8_t), groups, group_channels, input_stride, output_stride);
}

xnn_status xnn_reshape_channel_shuffle_nc_x8(xnn_operator_t op, size_t batch_size, pthreadpool_t /*threadpool*/) {
  return reshape(kChannelShuffleX8, op, batch_size);
}

xnn_status xnn_setup_channel_shuffle_nc_x8(xnn_operator_t op, const void* input, void* output) {
  return setup(kChannelShuffleX8, op, input, output);
}

xnn_status xnn_create_channel_shuffle_nc_x32(size_t groups, size_t group_channels, size_t input_stride,
                                             size_t output_stride, uint32_t flags, xnn_operator_t* op_out) {
  return create(kChannelShuffleX32, flags, op_out, sizeof(uint32_t), groups, group_channels, input_stride,
                output_stride);
}

xnn_status xnn_reshape_channel_shuffle_nc_x32(xnn_operator_t op, size_t batch_size, pthreadpool_t /*threadpool*/) {
  return reshape(kChannelShuffleX32, op, batch_size);
}

xnn_status xnn_setup_channel_shuffle_nc_x32(xnn_operator_t op, const void* input, void* output) {
  return setup(kChannelShuffleX32, op, input, output);
}

xnn_status xnn_create_depth_to_space_nhwc_x8(uint32_t block_size, uint32_t flags, xnn_operator_t* op_out) {
  return create(kDepthToSpaceX8, flags, op_out, sizeof(uint8_t), BlockMove::Direction::kDepthToSpace, block_size);
}

xnn_status xnn_reshape_depth_to_space_nhwc_x8(xnn_operator_t op, size_t batch_size, size_t input_height,
                                              size_t input_width, size_t input_channels, size_t* output_height_out,
                                              size_t* output_width_out, size_t* output_channels_out,
                                              pthreadpool_t /*threadpool*/) {
  return reshape(kDepthToSpaceX8, op, batch_size, input_height, input_width, input_channels, output_height_out,
                 output_width_out, output_channels_out);
}

xnn_status xnn_setup_depth_to_space_nhwc_x8(xnn_operator_t op, const void* input, void* output) {
  return setup(kDepthToSpaceX8, op, input, output);
}

xnn_status xnn_create_depth_to_space_nhwc_x16(uint32_t block_size, uint32_t flags, xnn_operator_t* op_out) {
  return create(kDepthToSpaceX16, flags, op_out, sizeof(uint16_t), BlockMove::Direction::kDepthToSpace, block_size);
}

xnn_status xnn_reshape_depth_to_space_nhwc_x16(xnn_operator_t op, size_t batch_size, size_t input_height,
                                               size_t input_width, size_t input_channels, size_t* output_height_out,
                                               size_t* output_width_out, size_t* output_channels_out,
                                               pthreadpool_t /*threadpool*/) {
  return reshape(kDepthToSpaceX16, op, batch_size, input_height, input_width, input_channels, output_height_out,
                 output_width_out, output_channels_out);
}

xnn_status xnn_setup_depth_to_space_nhwc_x16(xnn_operator_t op, const void* input, void* output) {
  return setup(kDepthToSpaceX16, op, input, output);
}

xnn_status xnn_create_depth_to_space_nhwc_x32(uint32_t block_size, uint32_t flags, xnn_operator_t* op_out) {
  return create(kDepthToSpaceX32, flags, op_out, sizeof(uint32_t), BlockMove::Direction::kDepthToSpace, block_size);
}

xnn_status xnn_reshape_depth_to_space_nhwc_x32(xnn_operator_t op, size_t batch_size, size_t input_height,
                                               size_t input_width, size_t input_channels, size_t* output_height_out,
                                               size_t* output_width_out, size_t* output_channels_out,
                                               pthreadpool_t /*threadpool*/) {
  return reshape(kDepthToSpaceX32, op, batch_size, input_height, input_width, input_channels, output_height_out,
                 output_width_out, output_channels_out);
}

xnn_status xnn_setup_depth_to_space_nhwc_x32(xnn_operator_t op, const void* input, void* output) {
  return setup(kDepthToSpaceX32, op, input, output);
}

xnn_status xnn_create_depth_to_space_nchw2nhwc_x16(uint32_t block_size, uint32_t flags, xnn_operator_t* op_out) {
  return create(kNchwDepthToSpaceX16, flags, op_out, sizeof(uint16_t), BlockMove::Direction::kNchwDepthToSpace,
                block_size);
}

xnn_status xnn_reshape_depth_to_space_nchw2nhwc_x16(xnn_operator_t op, size_t batch_size, size_t input_height,
                                                    size_t input_width, size_t input_channels,
                                                    size_t* output_height_out, size_t* output_width_out,
                                                    size_t* output_channels_out, pthreadpool_t /*threadpool*/) {
  return reshape(kNchwDepthToSpaceX16, op, batch_size, input_height, input_width, input_channels, output_height_out,
                 output_width_out, output_channels_out);
}

xnn_status xnn_setup_depth_to_space_nchw2nhwc_x16(xnn_operator_t op, const void* input, void* output) {
  return setup(kNchwDepthToSpaceX16, op, input, output);
}

xnn_status xnn_create_depth_to_space_nchw2nhwc_x32(uint32_t block_size, uint32_t flags, xnn_operator_t* op_out) {
  return create(kNchwDepthToSpaceX32, flags, op_out, sizeof(uint32_t), BlockMove::Direction::kNchwDepthToSpace,
                block_size);
}

xnn_status xnn_reshape_depth_to_space_nchw2nhwc_x32(xnn_operator_t op, size_t batch_size, size_t input_height,
                                                    size_t input_width, size_t input_channels,
                                                    size_t* output_height_out, size_t* output_width_out,
                                                    size_t* output_channels_out, pthreadpool_t /*threadpool*/) {
  return reshape(kNchwDepthToSpaceX32, op, batch_size, input_height, input_width, input_channels, output_height_out,
                 output_width_out, output_channels_out);
}

xnn_status xnn_setup_depth_to_space_nchw2nhwc_x32(xnn_operator_t op, const void* input, void* output) {
  return setup(kNchwDepthToSpaceX32, op, input, output);
}

xnn_status xnn_create_space_to_depth_nhwc_x8(uint32_t block_size, uint32_t flags, xnn_operator_t* op_out) {
  return create(kSpaceToDepthX8, flags, op_out, sizeof(uint8_t), BlockMove::Direction::kSpaceToDepth, block_size);
}

xnn_status xnn_reshape_space_to_depth_nhwc_x8(xnn_operator_t op, size_t batch_size, size_t input_height,
                                              size_t input_width, size_t input_channels, size_t* output_height_out,
                                              size_t* output_width_out, size_t* output_channels_out,
                                              pthreadpool_t /*threadpool*/) {
  return reshape(kSpaceToDepthX8, op, batch_size, input_height, input_width, input_channels, output_height_out,
                 output_width_out, output_channels_out);
}

xnn_status xnn_setup_space_to_depth_nhwc_x8(xnn_operator_t op, const void* input, void* output) {
  return setup(kSpaceToDepthX8, op, input, output);
}

xnn_status xnn_create_space_to_depth_nhwc_x16(uint32_t block_size, uint32_t flags, xnn_operator_t* op_out) {
  return create(kSpaceToDepthX16, flags, op_out, sizeof(uint16_t), BlockMove::Direction::kSpaceToDepth, block_size);
}

xnn_status xnn_reshape_space_to_depth_nhwc_x16(xnn_operator_t op, size_t batch_size, size_t input_height,
                                               size_t input_width, size_t input_channels, size_t* output_height_out,
                                               size_t* output_width_out, size_t* output_channels_out,
                                               pthreadpool_t /*threadpool*/) {
  return reshape(kSpaceToDepthX16, op, batch_size, input_height, input_width, input_channels, output_height_out,
                 output_width_out, output_channels_out);
}

xnn_status xnn_setup_space_to_depth_nhwc_x16(xnn_operator_t op, const void* input, void* output) {
  return setup(kSpaceToDepthX16, op, input, output);
}

xnn_status xnn_create_space_to_depth_nhwc_x32(uint32_t block_size, uint32_t flags, xnn_operator_t* op_out) {
  return create(kSpaceToDepthX32, flags, op_out, sizeof(uint32_t), BlockMove::Direction::kSpaceToDepth, block_size);
}

xnn_status xnn_reshape_space_to_depth_nhwc_x32(xnn_operator_t op, size_t batch_size, size_t input_height,
                                               size_t input_width, size_t input_channels, size_t* output_height_out,
                                               size_t* output_width_out, size_t* output_channels_out,
                                               pthreadpool_t /*threadpool*/) {
  return reshape(kSpaceToDepthX32, op, batch_size, input_height, input_width, input_channels, output_height_out,
                 output_width_out, output_channels_out);
}

xnn_status xnn_setup_space_to_depth_nhwc_x32(xnn_operator_t op, const void* input, void* output) {
  return setup(kSpaceToDepthX32, op, input, output);
}
