#include "bench/operators/cases.h"

namespace weebill::bench {
namespace {

/// From one square image to another.
struct Resize {
  size_t from;
  size_t to;
  size_t channels;
};

template <class T>
void resize(Workload& w, Resize r, auto create, auto reshape, auto setup) {
  check(w.library, "create", create(r.to, r.to, 0, &w.op));
  check(w.library, "reshape",
        reshape(w.op, 1, r.from, r.from, r.channels, r.channels, r.channels, &w.workspace_size, &w.workspace_alignment,
                w.pool));
  const T* input = w.input<T>(r.from * r.from * r.channels);
  T* output = w.output<T>(r.to * r.to * r.channels);
  check(w.library, "setup", setup(w.op, w.workspace(), input, output));
}

void resize_f32(Workload& w, Resize r) {
  resize<float>(w, r, XNN(w.library, xnn_create_resize_bilinear2d_nhwc_f32),
                XNN(w.library, xnn_reshape_resize_bilinear2d_nhwc_f32),
                XNN(w.library, xnn_setup_resize_bilinear2d_nhwc_f32));
}

void resize_f16(Workload& w, Resize r) {
  resize<Half>(w, r, XNN(w.library, xnn_create_resize_bilinear2d_nhwc_f16),
               XNN(w.library, xnn_reshape_resize_bilinear2d_nhwc_f16),
               XNN(w.library, xnn_setup_resize_bilinear2d_nhwc_f16));
}

void resize_s8(Workload& w, Resize r) {
  resize<int8_t>(w, r, XNN(w.library, xnn_create_resize_bilinear2d_nhwc_s8),
                 XNN(w.library, xnn_reshape_resize_bilinear2d_nhwc_s8),
                 XNN(w.library, xnn_setup_resize_bilinear2d_nhwc_s8));
}

void resize_u8(Workload& w, Resize r) {
  resize<uint8_t>(w, r, XNN(w.library, xnn_create_resize_bilinear2d_nhwc_u8),
                  XNN(w.library, xnn_reshape_resize_bilinear2d_nhwc_u8),
                  XNN(w.library, xnn_setup_resize_bilinear2d_nhwc_u8));
}

const Cases kResize("resize", {
                                  {"f32/deeplab_logits", [](Workload& w) { resize_f32(w, {33, 257, 21}); }},
                                  {"f32/unet", [](Workload& w) { resize_f32(w, {28, 56, 128}); }},
                                  {"f32/mask", [](Workload& w) { resize_f32(w, {128, 512, 1}); }},
                                  {"f32/photo", [](Workload& w) { resize_f32(w, {500, 224, 3}); }},
                                  {"f16/unet", [](Workload& w) { resize_f16(w, {28, 56, 128}); }},
                                  {"s8/unet", [](Workload& w) { resize_s8(w, {28, 56, 128}); }},
                                  {"u8/deeplab_logits", [](Workload& w) { resize_u8(w, {33, 257, 21}); }},
                                  {"u8/photo", [](Workload& w) { resize_u8(w, {500, 224, 3}); }},
                              });

}  // namespace
}  // namespace weebill::bench
