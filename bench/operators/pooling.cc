#include <cmath>

#include "bench/operators/cases.h"

namespace weebill::bench {
namespace {

/// One square image and a square window.
struct Pool {
  size_t side;
  size_t channels;
  uint32_t window;
  uint32_t stride;
  uint32_t pad = 0;

  size_t output_side() const { return (side + 2 * size_t{pad} - window) / stride + 1; }
  size_t inputs() const { return side * side * channels; }
  size_t outputs() const { return output_side() * output_side() * channels; }
};

template <class T>
void max_pool(Workload& w, Pool p, auto create, auto reshape, auto setup, auto low, auto high) {
  check(w.library, "create",
        create(p.pad, p.pad, p.pad, p.pad, p.window, p.window, p.stride, p.stride, 1, 1, low, high, 0, &w.op));
  check(w.library, "reshape",
        reshape(w.op, 1, p.side, p.side, p.channels, p.channels, p.channels, nullptr, nullptr, w.pool));
  const T* input = w.input<T>(p.inputs());
  check(w.library, "setup", setup(w.op, input, w.output<T>(p.outputs(), 0)));
}

template <class T>
void average_pool(Workload& w, Pool p, auto create, auto reshape, auto setup, auto... parameters) {
  check(w.library, "create",
        create(p.pad, p.pad, p.pad, p.pad, p.window, p.window, p.stride, p.stride, parameters..., 0, &w.op));
  check(w.library, "reshape",
        reshape(w.op, 1, p.side, p.side, p.channels, p.channels, p.channels, &w.workspace_size, &w.workspace_alignment,
                nullptr, nullptr, w.pool));
  const T* input = w.input<T>(p.inputs());
  T* output = w.output<T>(p.outputs());
  check(w.library, "setup", setup(w.op, w.workspace(), input, output));
}

void max_f32(Workload& w, Pool p) {
  max_pool<float>(w, p, XNN_STAGES(w.library, max_pooling2d_nhwc_f32), -INFINITY, INFINITY);
}

void max_f16(Workload& w, Pool p) {
  max_pool<Half>(w, p, XNN_STAGES(w.library, max_pooling2d_nhwc_f16), -INFINITY, INFINITY);
}

void max_s8(Workload& w, Pool p) {
  max_pool<int8_t>(w, p, XNN_STAGES(w.library, max_pooling2d_nhwc_s8), INT8_MIN, INT8_MAX);
}

void max_u8(Workload& w, Pool p) {
  max_pool<uint8_t>(w, p, XNN_STAGES(w.library, max_pooling2d_nhwc_u8), 0, UINT8_MAX);
}

void average_f32(Workload& w, Pool p) {
  average_pool<float>(w, p, XNN_STAGES(w.library, average_pooling2d_nhwc_f32), -INFINITY, INFINITY);
}

void average_f16(Workload& w, Pool p) {
  average_pool<Half>(w, p, XNN_STAGES(w.library, average_pooling2d_nhwc_f16), -INFINITY, INFINITY);
}

void average_qu8(Workload& w, Pool p) {
  average_pool<uint8_t>(w, p, XNN_STAGES(w.library, average_pooling2d_nhwc_qu8), 128, 0.5F, 120, 0.4F, 0, UINT8_MAX);
}

void argmax(Workload& w, size_t side, size_t channels, uint32_t window) {
  const Pool p = {side, channels, window, window};
  XNN_CALL(w.library, xnn_create_argmax_pooling2d_nhwc_f32, 0, 0, 0, 0, window, window, 0, &w.op);
  XNN_CALL(w.library, xnn_reshape_argmax_pooling2d_nhwc_f32, w.op, 1, side, side, channels, channels, channels,
           &w.workspace_size, &w.workspace_alignment, nullptr, nullptr, w.pool);
  const auto* input = w.input<float>(p.inputs());
  auto* output = w.output<float>(p.outputs(), 0);
  auto* index = w.output<uint32_t>(p.outputs());
  XNN_CALL(w.library, xnn_setup_argmax_pooling2d_nhwc_f32, w.op, w.workspace(), input, output, index);
}

void unpool_2x2(Workload& w, size_t side, size_t channels) {
  const size_t count = side * side * channels;
  XNN_CALL(w.library, xnn_create_unpooling2d_nhwc_x32, 0, 0, 0, 0, 2, 2, channels, channels, channels, 0, &w.op);
  XNN_CALL(w.library, xnn_reshape_unpooling2d_nhwc_x32, w.op, 1, side, side, nullptr, nullptr, w.pool);
  const auto* input = w.input<float>(count);
  const auto* index = w.input<uint32_t>(count, 0, 3);
  XNN_CALL(w.library, xnn_setup_unpooling2d_nhwc_x32, w.op, input, index, w.output<float>(4 * count, 0));
}

const Cases kMax("max_pooling", {
                                    {"f32/resnet", [](Workload& w) { max_f32(w, {112, 64, 3, 2, 1}); }},
                                    {"f32/vgg", [](Workload& w) { max_f32(w, {28, 512, 2, 2}); }},
                                    {"f32/shufflenet", [](Workload& w) { max_f32(w, {112, 24, 3, 2, 1}); }},
                                    {"f32/yolo_sppf", [](Workload& w) { max_f32(w, {20, 256, 5, 1, 2}); }},
                                    {"f16/resnet", [](Workload& w) { max_f16(w, {112, 64, 3, 2, 1}); }},
                                    {"s8/resnet", [](Workload& w) { max_s8(w, {112, 64, 3, 2, 1}); }},
                                    {"u8/inception", [](Workload& w) { max_u8(w, {14, 480, 3, 1, 1}); }},
                                    {"u8/shufflenet", [](Workload& w) { max_u8(w, {112, 24, 3, 2, 1}); }},
                                });

const Cases kAverage("average_pooling",
                     {
                         {"f32/densenet", [](Workload& w) { average_f32(w, {56, 128, 2, 2}); }},
                         {"f32/inception", [](Workload& w) { average_f32(w, {35, 192, 3, 1, 1}); }},
                         {"f32/global", [](Workload& w) { average_f32(w, {7, 1280, 7, 1}); }},
                         {"f32/squeeze_excite", [](Workload& w) { average_f32(w, {28, 72, 28, 1}); }},
                         {"f16/inception", [](Workload& w) { average_f16(w, {35, 192, 3, 1, 1}); }},
                         {"qu8/inception", [](Workload& w) { average_qu8(w, {35, 192, 3, 1, 1}); }},
                         {"qu8/global", [](Workload& w) { average_qu8(w, {7, 1280, 7, 1}); }},
                     });

const Cases kArgmax("argmax_pooling", {
                                          {"f32/segnet", [](Workload& w) { argmax(w, 56, 128, 2); }},
                                          {"f32/enet", [](Workload& w) { argmax(w, 128, 16, 2); }},
                                      });

const Cases kUnpool("unpooling", {
                                     {"x32/segnet", [](Workload& w) { unpool_2x2(w, 28, 128); }},
                                     {"x32/enet", [](Workload& w) { unpool_2x2(w, 64, 16); }},
                                 });

}  // namespace
}  // namespace weebill::bench
