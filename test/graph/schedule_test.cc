#include "test/support/net.h"

namespace weebill::test {
namespace {

xnn_status negate(Net& net, Id from, Id to) {
  return DEFINE(net, xnn_define_unary, xnn_unary_negate, nullptr, from, to, 0);
}

TEST(Schedule, TakesNodesInAnyOrder) {
  Net net;
  const Id x = net.input({2}, {1, -2});
  const Id middle = net.value();
  net.output(net.binary(xnn_binary_multiply, middle, x));
  EXPECT_SUCCESS(negate(net, x, middle));
  EXPECT_TRUE(agree(Session(net).run(), {{{2}, {-1, -4}}}));
}

TEST(Schedule, NamesANodeOnACycle) {
  Net net;
  const Id back = net.value();
  EXPECT_SUCCESS(negate(net, net.output(net.binary(xnn_binary_add, net.input({2}), back)), back));
  EXPECT_TRUE(refused(Session(net).prepare(), "node 1 (unary): it lies on a cycle"));
}

TEST(Schedule, NamesBothProducersOfAValue) {
  Net net;
  const Id x = net.input({2});
  EXPECT_SUCCESS(negate(net, x, net.output(net.copy(x))));
  EXPECT_TRUE(refused(Session(net).prepare(), "node 1 (unary): it writes value 1, and so does node 0"));
}

TEST(Schedule, RefusesAValueThatNothingWrites) {
  Net reader;
  reader.output(reader.copy(reader.value()));
  EXPECT_TRUE(refused(Session(reader).prepare(), "node 0 (copy): it reads value 0, which no node writes"));
  Net empty;
  empty.output(empty.value());
  EXPECT_TRUE(refused(Session(empty).prepare(), "value 0 is an output"));
}

TEST(Schedule, RefusesAWriteToAnInputOrAConstant) {
  Net net;
  const Id x = net.input({2});
  EXPECT_SUCCESS(negate(net, x, net.constant({2})));
  EXPECT_TRUE(refused(Session(net).prepare(), "node 0 (unary): it writes value 1, which is a constant"));
}

TEST(Definitions, NameTheNodeAndLeaveNoTrace) {
  Net net;
  const Id x = net.input({1, 2, 2, 1});
  const Id half = net.value({xnn_datatype_fp16});
  const Id y = net.output(net.copy(x));
  const Dims twice = {0, 0};
  EXPECT_TRUE(refused(negate(net, 77, y), "node 1 (unary): input 0 is value 77, which is not defined"));
  EXPECT_TRUE(refused(negate(net, x, kNoId), "output 0"));
  EXPECT_TRUE(refused(negate(net, x, half), "node 1 (unary): it can't go from the types or scales FP32 to FP16"));
  EXPECT_TRUE(refused(DEFINE(net, xnn_define_fully_connected, 1, 0, x, x, kNoId, y, 0), "node 1 (fully_connected)"));
  EXPECT_TRUE(refused(DEFINE(net, xnn_define_static_transpose, 2, twice.data(), x, y, 0), "must list axis 0 once"));
  EXPECT_TRUE(
      refused(DEFINE(net, xnn_define_convolution_2d, 0, 0, 0, 0, 1, 1, 1, 1, 1, 1, 1, 1, 1, 0, 1, x, x, kNoId, y, 0),
              "must be a constant"));
  EXPECT_EQ(Session(net).run().size(), 1);
  Id id = 0;
  EXPECT_TRUE(refused(
      xnn_define_tensor_value(net.build(Library::kWeebill).get(), xnn_datatype_fp16, 0, nullptr, nullptr, x, 0, &id),
      "node 0 (copy)"));
}

TEST(Definitions, RefuseBadValues) {
  const size_t dims[] = {2, SIZE_MAX / 2};
  const float scales[] = {1, 0};
  EXPECT_SUCCESS(xnn_validate_quantized_tensor(xnn_datatype_quint8, 255, 1, 1, dims));
  EXPECT_TRUE(refused(xnn_validate_quantized_tensor(xnn_datatype_qint8, 255, 1, 1, dims), "zero_point is 255"));
  EXPECT_TRUE(refused(xnn_validate_quantized_tensor(xnn_datatype_qint8, 0, 1, 2, dims), "overflows"));
  EXPECT_TRUE(
      refused(xnn_validate_channelwise_quantized_tensor(xnn_datatype_qcint8, 0, scales, 1, 0, dims), "scale is 0"));
  EXPECT_TRUE(refused(xnn_validate_channelwise_quantized_tensor(xnn_datatype_qcint8, 0, scales, 1, 1, dims),
                      "channel_dim is 1"));
}

}  // namespace

}  // namespace weebill::test
