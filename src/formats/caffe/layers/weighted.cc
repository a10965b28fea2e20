// InnerProduct, and the layers that scale, shift and normalize.
#include "formats/caffe/call.h"

namespace weebill::formats::caffe {
namespace {

/// −1 if it isn't known.
int64_t known_size(Tensor x, int64_t axis) { return x.shape().size(axis) == kUnknown ? -1 : x.size(axis); }

Tensor next_per_channel(Call& c) { return along_axis(c.next_blob({known_size(c[0], 1)}), c[0], 1); }

Results inner_product(Call& c) {
  c.ignore({{"weight_filler", 3}, {"bias_filler", 4}});
  const int64_t outputs = c.integer({"num_output", 1}, 0);
  if (outputs < 1) refuse("its num_output is ", outputs);
  const int64_t axis = c.integer({"axis", 5}, 1);
  const bool is_transposed = c.flag({"transpose", 6}, false);
  const Tensor rows = flatten(c[0], {axis});
  const int64_t depth = known_size(rows, 1);
  const Tensor filter = c.next_blob(is_transposed ? Integers{depth, outputs} : Integers{outputs, depth});
  const Tensor y =
      fully_connect(rows, filter, c.flag({"bias_term", 2}, true) ? c.next_blob({outputs}) : Tensor(), is_transposed);
  return axis == 1 ? y : reshape(y, concatenate({slice(shape_of(c[0]), 0, 0, axis), size_of(y, 1)}));
}

/// The operands of Scale and Bias, which are lined up with some axes of the first bottom.
class Operands {
 public:
  explicit Operands(Call& c) : c_(c), axis_(c.integer({"axis", 1}, 1)) {
    c.ignore({{"filler", 3}});
    const auto rank = static_cast<int64_t>(c[0].rank());
    const int64_t given = c.integer({"num_axes", 2}, 1);
    axis_ += axis_ < 0 ? rank : 0;
    count_ = c[1] ? static_cast<int64_t>(c[1].rank()) : given == -1 ? rank - axis_ : given;
    if (count_ != 0 && (axis_ < 0 || count_ < 0 || count_ > rank - axis_))
      refuse("its axis and its ", count_, " axes lie outside its bottom's ", rank);
  }

  Tensor first() { return c_[1] ? lined_up(c_[1]) : learned(); }

  Tensor learned() {
    Integers sizes = c_.next_sizes();
    for (int64_t index = 0; index < count_ && std::ssize(sizes) == count_; ++index) {
      if (const int64_t size = known_size(c_[0], axis_ + index); size >= 0) sizes[index] = size;
    }
    if (count_ <= 1) sizes = count_ == 0 ? Integers() : Integers{known_size(c_[0], axis_)};
    return lined_up(c_.next_blob(sizes));
  }

 private:
  Tensor lined_up(Tensor x) const {
    if (count_ == 0) return x;
    Integers added;
    for (int64_t axis = count_; axis_ + axis < static_cast<int64_t>(c_[0].rank()); ++axis) added.push_back(axis);
    return ensure_within(expand_dims(x, added), c_[0]);
  }

  Call& c_;
  int64_t axis_;
  int64_t count_;
};

Results scale(Call& c) {
  c.ignore({{"bias_filler", 5}});
  Operands operands(c);
  const Tensor y = c[0] * operands.first();
  return c.flag({"bias_term", 4}, false) ? y + operands.learned() : y;
}

Tensor mean_of(Tensor x, Tensor axes) { return reduce(Reduction::kMean, x, axes, true, false); }

/// Its third blob is how much the first two have summed. NVIDIA's fork adds a scale and a shift.
Results batch_norm(Call& c) {
  c.ignore(
      {{"moving_average_fraction", 2}, {"scale_filler", 5}, {"bias_filler", 6}, {"scale_bias", 7}, {"engine", 15}});
  Tensor mean = next_per_channel(c);
  Tensor variance = next_per_channel(c);
  if (c.has_more_blobs()) {
    const Tensor count = c.next_blob({});
    const Tensor factor = where(equal(count, 0), 0, 1 / count);
    std::tie(mean, variance) = std::pair(mean * factor, variance * factor);
  }
  if (!c.flag({"use_global_stats", 1}, true)) {
    const Tensor axes = concatenate({c.builder.list({0}), axes_from(c[0], 2)});
    mean = mean_of(c[0], axes);
    variance = mean_of(unary(xnn_unary_square, c[0] - mean), axes);
  }
  Tensor gain = 1 / unary(xnn_unary_square_root, variance + c.real({"eps", 3}, 1e-5F));
  if (!c.has_more_blobs()) return c[0] * gain - mean * gain;
  gain = gain * next_per_channel(c);
  return c[0] * gain + (next_per_channel(c) - mean * gain);
}

Results mean_and_variance(Call& c) {
  const Tensor axes = axes_from(c[0], c.flag({"across_channels", 2}, false) ? 1 : 2);
  const Tensor centred = c[0] - mean_of(c[0], axes);
  const float epsilon = c.real({"eps", 3}, 1e-9F);
  if (!c.flag({"normalize_variance", 1}, true)) return centred;
  return centred / (unary(xnn_unary_square_root, mean_of(unary(xnn_unary_square, centred), axes)) + epsilon);
}

Tensor next_shared(Call& c, bool is_shared) { return is_shared ? c.next_blob({}) : next_per_channel(c); }

Results normalize(Call& c) {
  c.ignore({{"scale_filler", 2}});
  const Tensor axes = c.flag({"across_spatial", 1}, true) ? axes_from(c[0], 1) : c.builder.list({1});
  const Tensor sums = reduce(Reduction::kSum, unary(xnn_unary_square, c[0]), axes, true, false);
  const Tensor y = c[0] / unary(xnn_unary_square_root, sums + c.real({"eps", 4}, 1e-10F));
  return y * next_shared(c, c.flag({"channel_shared", 3}, true));
}

Results parametric_relu(Call& c) {
  c.ignore({{"filler", 1}});
  return prelu(c[0], next_shared(c, c.flag({"channel_shared", 2}, false)));
}

constexpr Translation kRows[] = {
    {"BatchNorm", batch_norm, {"batch_norm_param", 139}},
    {"Bias", [](Call& c) -> Results { return c[0] + Operands(c).first(); }, {"bias_param", 141}, 0, 2},
    {"InnerProduct", inner_product, {"inner_product_param", 117}, 17},
    {"MVN", mean_and_variance, {"mvn_param", 120}, 34},
    {"Normalize", normalize, {"norm_param", 0}},
    {"PReLU", parametric_relu, {"prelu_param", 131}},
    {"Scale", scale, {"scale_param", 142}, 0, 2},
};

}  // namespace

Translations weighted_layers() { return kRows; }

}  // namespace weebill::formats::caffe
