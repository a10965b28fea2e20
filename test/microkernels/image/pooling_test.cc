#include "microkernels/image/pooling.h"

#include "dispatch/families.h"
#include "test/support/pooling_case.h"
#include "test/support/variants.h"

namespace weebill::test {
namespace {

constexpr PoolingKernel PoolingKernels::* kKernels[kPoolingKinds] = {
    &PoolingKernels::max_f32,     &PoolingKernels::max_f16,     &PoolingKernels::max_s8,
    &PoolingKernels::max_u8,      &PoolingKernels::average_f32, &PoolingKernels::average_f16,
    &PoolingKernels::average_qu8, &PoolingKernels::argmax_f32,  &PoolingKernels::unpool_x32};

void check(const PoolingCase& c, Random& random) {
  PoolingValues input = c.draw_input(random);
  if (size_of(c.type()) > 1) {
    for (const float special : {NAN, -NAN, -INFINITY})
      input.values[random.between(0, input.values.size() - 1)] = special;
  }
  const PoolingValues expected = c.expected(input);
  const size_t channels = c.batch.channels;
  const PoolingShape shape = {c.rows(), c.columns(), channels, c.batch.input_stride, c.batch.output_stride, channels};
  const double scale = double{c.input_scale} / c.output_scale / static_cast<double>(c.window.taps());
  const PoolingParameters parameters = {c.output_min, c.output_max, static_cast<float>(scale), c.input_zero_point,
                                        c.output_zero_point};
  for_each_variant(families::kPooling, [&](const PoolingKernels& kernels) {
    const PoolingTensorSet set = c.tensors(input, random.edge());
    const size_t middle = random.between(0, shape.rows.output);
    for (const Range rows : {Range{middle, shape.rows.output}, Range{0, middle}}) {
      (kernels.*kKernels[static_cast<size_t>(c.kind)])(
          shape, parameters, rows, {set.input.data(), set.output.data(), set.index.data<uint32_t>()});
    }
    ASSERT_TRUE(c.holds(set, expected)) << c.describe();
  });
}

TEST(PoolingKernel, MatchesPlainLoopsOnEveryRemainderOfChannels) {
  Random random(1);
  for (size_t kind = 0; kind < kPoolingKinds; ++kind) {
    const bool packs_bytes = kind == size_t(PoolingKind::kMaxS8) || kind == size_t(PoolingKind::kMaxU8);
    for (size_t channels = 1; channels <= (packs_bytes ? 340 : 90); channels += channels < 66 ? 1 : channels / 3) {
      PoolingCase c = PoolingCase::draw(random, static_cast<PoolingKind>(kind));
      c.batch = {1, c.batch.height, c.batch.width, channels, channels + channels % 2, channels + channels % 3};
      check(c, random);
    }
  }
}

}  // namespace
}  // namespace weebill::test
