#include "test/support/net_cases.h"

namespace weebill::test {
namespace {

class Grower {
 public:
  Grower(Net& net, bool is_resizable) : net_(net), random_(net.random), is_resizable_(is_resizable) {}

  /// A few nodes from one image to another.
  Id grow(Id x) {
    const Dims dims = net_.dims(x);
    switch (random_.between(0, 15)) {
      case 0:
        return activate(scale_and_shift(net_.convolve(x, convolution())));
      case 1:
        return activate(net_.convolve(pad(x), {.outputs = channels(), .size = 2, .is_valid = true}));
      case 2:
        return net_.max_pool(pad(x), 2, 1);
      case 3:
      case 4:
        return block(x);
      case 5:
        return net_.transpose(sometimes_keep(net_.transpose(x, {0, 3, 1, 2})),
                              random_.pick<Dims>({{0, 2, 3, 1}, {0, 3, 2, 1}}));
      case 6:
        return net_.binary(xnn_binary_multiply, x, net_.transpose(net_.mean(x, {1, 2}), {0, 2, 1, 3}));
      case 7:
        return net_.binary(xnn_binary_subtract, net_.unary(xnn_unary_abs, x),
                           net_.copy(net_.unary(xnn_unary_abs, activate(x))));
      case 8:
        return net_.concatenate(-1, net_.unary(xnn_unary_negate, x), net_.unary(xnn_unary_negate, x));
      case 9:
        return scale_and_shift(net_.fully_connect(x, channels(), random_.one_in(2) ? XNN_FLAG_TRANSPOSE_WEIGHTS : 0));
      case 10:
        return net_.binary(xnn_binary_add, net_.unary(xnn_unary_tanh, constant({dims[3]}, x)), x);
      case 11:
        if (is_resizable_) return net_.copy(x);
        return net_.reshape(activate(sometimes_keep(net_.reshape(x, {0, dims[3]}))), {dims[0], dims[2], 0, dims[3]});
      case 12:
        return net_.concatenate(-1, branch(x), branch(x));
      case 13:
        return net_.concatenate(random_.pick({0, 1}), activate(net_.depthwise(x, 3)), activate(x));
      default:
        return activate(x);
    }
  }

  Id sometimes_keep(Id x) { return x != 0 && random_.one_in(8) ? net_.output(x) : x; }

 private:
  size_t channels() { return random_.pick<size_t>({1, 3, 8, 16, 21, 40}); }
  Id constant(const Dims& dims, Id like, const Values& values = {}) {
    return net_.constant(dims, values, net_.encoding(like));
  }
  bool is_float(Id x) const { return !net_.encoding(x).is_quantized(); }

  Conv convolution() { return {.outputs = channels(), .size = random_.pick({1U, 3U}), .has_bias = !random_.one_in(4)}; }

  Id pad(Id x) {
    const auto side = [&] { return random_.between(0, 2); };
    return sometimes_keep(
        net_.pad(x, {0, side(), 1, 0}, {0, 1, side(), random_.one_in(8) ? 1U : 0U}, random_.one_in(4) ? 0.5F : 0));
  }

  Id activate(Id x) {
    x = sometimes_keep(x);
    switch (random_.between(0, 4)) {
      case 0:
        return net_.clamp(x, random_.pick({0.0F, -0.5F}), random_.pick({1.0F, INFINITY}));
      case 1:
        if (!is_float(x)) return x;
        return net_.binary(xnn_binary_minimum, constant({}, x, {0.75}),
                           net_.binary(xnn_binary_maximum, x, constant({1}, x, {-0.25})));
      case 2:
        return net_.unary(xnn_unary_hardswish, x);
      default:
        return x;
    }
  }

  Id scale_and_shift(Id x) {
    while (random_.one_in(2)) {
      const auto operation = random_.pick({xnn_binary_multiply, xnn_binary_add, xnn_binary_subtract});
      const Id other = constant(random_.pick<Dims>({{}, {net_.dims(x)[3]}, {1, 1, net_.dims(x)[3]}}), x);
      x = sometimes_keep(x);
      x = random_.one_in(2) ? net_.binary(operation, x, other) : net_.binary(operation, other, x);
    }
    return x;
  }

  /// An image of the same size.
  Id branch(Id x) { return activate(random_.one_in(3) ? net_.depthwise(x, 3) : net_.convolve(x, convolution())); }

  Id block(Id x) {
    const uint32_t stride = random_.pick({1U, 1U, 2U});
    Id y = random_.one_in(4) ? x : activate(net_.convolve(x, convolution()));
    y = activate(net_.depthwise(y, random_.pick({3U, 5U}), stride));
    y = net_.convolve(y, {net_.dims(x)[3]});
    return stride == 1 ? activate(net_.binary(xnn_binary_add, x, y)) : y;
  }

  Net& net_;
  Random& random_;
  bool is_resizable_;
};

}  // namespace

void add_random_nodes(Net& net, const Encoding& encoding, bool is_resizable) {
  Random& random = net.random;
  Grower grower(net, is_resizable);
  std::vector<Id> images = {net.input(
      {random.between(1, 2), random.between(1, 12), random.between(1, 12), random.between(1, 20)}, {}, encoding)};
  // Some branches lead nowhere.
  for (size_t count = random.between(1, 6); count > 0; --count) {
    images.push_back(grower.sometimes_keep(
        grower.grow(random.one_in(5) ? images[random.between(0, images.size() - 1)] : images.back())));
  }
  net.output(images.back() == 0 ? net.copy(0) : images.back());
}

}  // namespace weebill::test
