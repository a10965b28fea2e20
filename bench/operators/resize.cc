#include <type_traits>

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
void resize(Workload& w, Resize r) {
  const auto prepare = [&](auto create, auto reshape, auto setup) {
    check(w.library, "create", create(r.to, r.to, 0, &w.op));
    check(w.library, "reshape",
          reshape(w.op, 1, r.from, r.from, r.channels, r.channels, r.channels, &w.workspace_size,
                  &w.workspace_alignment, w.pool));
    const T* input = w.input<T>(r.from * r.from * r.channels);
    T* output = w.output<T>(r.to * r.to * r.channels);
    check(w.library, "setup", setup(w.op, w.workspace(), input, output));
  };
  if constexpr (std::is_same_v<T, float>) prepare(XNN_STAGES(w.library, resize_bilinear2d_nhwc_f32));
  if constexpr (std::is_same_v<T, Half>) prepare(XNN_STAGES(w.library, resize_bilinear2d_nhwc_f16));
  if constexpr (std::is_same_v<T, int8_t>) prepare(XNN_STAGES(w.library, resize_bilinear2d_nhwc_s8));
  if constexpr (std::is_same_v<T, uint8_t>) prepare(XNN_STAGES(w.library, resize_bilinear2d_nhwc_u8));
}

const Cases kResize("resize", {
                                  {"f32/deeplab_logits", [](Workload& w) { resize<float>(w, {33, 257, 21}); }},
                                  {"f32/unet", [](Workload& w) { resize<float>(w, {28, 56, 128}); }},
                                  {"f32/mask", [](Workload& w) { resize<float>(w, {128, 512, 1}); }},
                                  {"f32/photo", [](Workload& w) { resize<float>(w, {500, 224, 3}); }},
                                  {"f16/unet", [](Workload& w) { resize<Half>(w, {28, 56, 128}); }},
                                  {"s8/unet", [](Workload& w) { resize<int8_t>(w, {28, 56, 128}); }},
                                  {"u8/deeplab_logits", [](Workload& w) { resize<uint8_t>(w, {33, 257, 21}); }},
                                  {"u8/photo", [](Workload& w) { resize<uint8_t>(w, {500, 224, 3}); }},
                              });

}  // namespace
}  // namespace weebill::bench
