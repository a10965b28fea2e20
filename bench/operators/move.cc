#include <functional>
#include <vector>

#include "bench/operators/cases.h"
#include "bench/support/shape.h"

namespace weebill::bench {
namespace {

using Sizes = std::vector<size_t>;

/// Sets up on tensors that must agree exactly.
void bind(Workload& w, xnn_status (*setup)(xnn_operator_t, const void*, void*), Element element, size_t inputs,
          size_t outputs) {
  const void* input = w.input(element, inputs);
  check(w.library, "setup", setup(w.op, input, w.output(element, outputs, 0)));
}

void transpose(Workload& w, Element element, const Sizes& shape, const Sizes& order) {
  const auto prepare = [&](auto create, auto reshape, auto setup) {
    check(w.library, "create", create(0, &w.op));
    check(w.library, "reshape", reshape(w.op, shape.size(), shape.data(), order.data(), w.pool));
    bind(w, setup, element, elements_in(shape), elements_in(shape));
  };
  if (element == Element::kFloat) {
    prepare(XNN_STAGES(w.library, transpose_nd_x32));
  } else if (element == Element::kHalf) {
    prepare(XNN_STAGES(w.library, transpose_nd_x16));
  } else {
    prepare(XNN_STAGES(w.library, transpose_nd_x8));
  }
}

void copy_x32(Workload& w, size_t rows, size_t channels, size_t output_stride) {
  XNN_CALL(w.library, xnn_create_copy_nc_x32, 0, &w.op);
  XNN_CALL(w.library, xnn_reshape_copy_nc_x32, w.op, rows, channels, channels, output_stride, w.pool);
  bind(w, XNN(w.library, xnn_setup_copy_nc_x32), Element::kFloat, rows * channels, rows * output_stride);
}

void slice_x32(Workload& w, const Sizes& shape, const Sizes& offsets, const Sizes& sizes) {
  XNN_CALL(w.library, xnn_create_slice_nd_x32, 0, &w.op);
  XNN_CALL(w.library, xnn_reshape_slice_nd_x32, w.op, shape.size(), shape.data(), offsets.data(), sizes.data(), w.pool);
  bind(w, XNN(w.library, xnn_setup_slice_nd_x32), Element::kFloat, elements_in(shape), elements_in(sizes));
}

void pad(Workload& w, Element element, const Sizes& shape, const Sizes& before, const Sizes& after) {
  const float value = 0.1F;
  size_t outputs = 1;
  for (size_t i = 0; i < shape.size(); ++i) outputs *= before[i] + shape[i] + after[i];
  const auto prepare = [&](auto create, auto reshape, auto setup) {
    check(w.library, "create", create(&value, 0, &w.op));
    check(w.library, "reshape", reshape(w.op, shape.size(), shape.data(), before.data(), after.data(), w.pool));
    bind(w, setup, element, elements_in(shape), outputs);
  };
  if (element == Element::kFloat) {
    prepare(XNN_STAGES(w.library, constant_pad_nd_x32));
  } else {
    prepare(XNN_STAGES(w.library, constant_pad_nd_x8));
  }
}

void shuffle(Workload& w, Element element, size_t pixels, size_t groups, size_t channels) {
  const auto prepare = [&](auto create, auto reshape, auto setup) {
    check(w.library, "create", create(groups, channels / groups, channels, channels, 0, &w.op));
    check(w.library, "reshape", reshape(w.op, pixels, w.pool));
    bind(w, setup, element, pixels * channels, pixels * channels);
  };
  if (element == Element::kFloat) {
    prepare(XNN_STAGES(w.library, channel_shuffle_nc_x32));
  } else {
    prepare(XNN_STAGES(w.library, channel_shuffle_nc_x8));
  }
}

enum class Blocks : uint8_t { kToSpace, kPlanesToSpace, kToDepth };

void move_blocks_x32(Workload& w, Blocks direction, size_t side, size_t channels, uint32_t block) {
  const auto prepare = [&](auto create, auto reshape, auto setup) {
    check(w.library, "create", create(block, 0, &w.op));
    check(w.library, "reshape", reshape(w.op, 1, side, side, channels, nullptr, nullptr, nullptr, w.pool));
    bind(w, setup, Element::kFloat, side * side * channels, side * side * channels);
  };
  if (direction == Blocks::kToSpace) {
    prepare(XNN_STAGES(w.library, depth_to_space_nhwc_x32));
  } else if (direction == Blocks::kPlanesToSpace) {
    prepare(XNN_STAGES(w.library, depth_to_space_nchw2nhwc_x32));
  } else {
    prepare(XNN_STAGES(w.library, space_to_depth_nhwc_x32));
  }
}

using enum Element;

const Cases kTranspose("transpose",
                       {
                           {"x32/image_to_nhwc", [](Workload& w) { transpose(w, kFloat, {3, 224, 224}, {1, 2, 0}); }},
                           {"x32/image_to_nchw", [](Workload& w) { transpose(w, kFloat, {224, 224, 3}, {2, 0, 1}); }},
                           {"x32/resnet_to_nchw", [](Workload& w) { transpose(w, kFloat, {56, 56, 64}, {2, 0, 1}); }},
                           {"x32/resnet_to_nhwc", [](Workload& w) { transpose(w, kFloat, {256, 14, 14}, {1, 2, 0}); }},
                           {"x32/bert_heads", [](Workload& w) { transpose(w, kFloat, {128, 12, 64}, {1, 0, 2}); }},
                           {"x32/bert_keys", [](Workload& w) { transpose(w, kFloat, {128, 12, 64}, {1, 2, 0}); }},
                           {"x32/weights", [](Workload& w) { transpose(w, kFloat, {1024, 1024}, {1, 0}); }},
                           {"x16/vit_tokens", [](Workload& w) { transpose(w, kHalf, {768, 196}, {1, 0}); }},
                           {"x16/weights", [](Workload& w) { transpose(w, kHalf, {1024, 1024}, {1, 0}); }},
                           {"x8/image_to_nchw", [](Workload& w) { transpose(w, kUint8, {224, 224, 3}, {2, 0, 1}); }},
                           {"x8/resnet_to_nhwc", [](Workload& w) { transpose(w, kUint8, {128, 28, 28}, {1, 2, 0}); }},
                           {"x8/weights", [](Workload& w) { transpose(w, kUint8, {1024, 1024}, {1, 0}); }},
                       });

const Cases kCopy("copy", {
                              {"x32/reshape", [](Workload& w) { copy_x32(w, 128, 768, 768); }},
                              {"x32/densenet_concat", [](Workload& w) { copy_x32(w, 784, 32, 256); }},
                              {"x32/inception_concat", [](Workload& w) { copy_x32(w, 196, 208, 512); }},
                          });

const Cases kSlice("slice",
                   {
                       {"x32/bert_keys", [](Workload& w) { slice_x32(w, {128, 2304}, {0, 768}, {128, 768}); }},
                       {"x32/unet_crop", [](Workload& w) { slice_x32(w, {64, 64, 128}, {4, 4, 0}, {56, 56, 128}); }},
                       {"x32/shufflenet_split",
                        [](Workload& w) { slice_x32(w, {28, 28, 116}, {0, 0, 58}, {28, 28, 58}); }},
                       {"x32/yolo_boxes", [](Workload& w) { slice_x32(w, {4800, 85}, {0, 0}, {4800, 4}); }},
                   });

const Cases kPad("pad", {
                            {"x32/image", [](Workload& w) { pad(w, kFloat, {224, 224, 3}, {3, 3, 0}, {3, 3, 0}); }},
                            {"x32/mobilenet", [](Workload& w) { pad(w, kFloat, {56, 56, 144}, {0, 0, 0}, {1, 1, 0}); }},
                            {"x32/blazeface_channels",
                             [](Workload& w) { pad(w, kFloat, {64, 64, 24}, {0, 0, 0}, {0, 0, 4}); }},
                            {"x8/mobilenet", [](Workload& w) { pad(w, kUint8, {28, 28, 192}, {0, 0, 0}, {1, 1, 0}); }},
                        });

const Cases kShuffle("channel_shuffle", {
                                            {"x32/shufflenet_v2", [](Workload& w) { shuffle(w, kFloat, 784, 2, 116); }},
                                            {"x32/shufflenet_g3", [](Workload& w) { shuffle(w, kFloat, 784, 3, 60); }},
                                            {"x32/shufflenet_g8", [](Workload& w) { shuffle(w, kFloat, 196, 8, 192); }},
                                            {"x8/shufflenet_v2", [](Workload& w) { shuffle(w, kUint8, 196, 2, 232); }},
                                            {"x8/shufflenet_g3", [](Workload& w) { shuffle(w, kUint8, 784, 3, 60); }},
                                            {"x8/shufflenet_g8", [](Workload& w) { shuffle(w, kUint8, 784, 8, 96); }},
                                        });

const Cases kDepthToSpace("depth_to_space",
                          {
                              {"x32/espcn", [](Workload& w) { move_blocks_x32(w, Blocks::kToSpace, 112, 27, 3); }},
                              {"x32/edsr", [](Workload& w) { move_blocks_x32(w, Blocks::kToSpace, 48, 256, 2); }},
                              {"x32/nchw_espcn",
                               [](Workload& w) { move_blocks_x32(w, Blocks::kPlanesToSpace, 112, 12, 2); }},
                          });

const Cases kSpaceToDepth("space_to_depth",
                          {
                              {"x32/yolo_focus", [](Workload& w) { move_blocks_x32(w, Blocks::kToDepth, 320, 3, 2); }},
                              {"x32/yolo_passthrough",
                               [](Workload& w) { move_blocks_x32(w, Blocks::kToDepth, 26, 64, 2); }},
                          });

}  // namespace
}  // namespace weebill::bench
