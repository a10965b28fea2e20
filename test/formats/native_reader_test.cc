// Files whose checksums are right, and whose scales, blocks or sizes don't fit together.
#include "formats/native/container.h"
#include "formats/native/native.h"
#include "native_generated.h"
#include "test/support/draft.h"
#include "test/support/folder.h"

namespace weebill::test {
namespace {

namespace native = formats::native;
namespace schema = native::schema;

/// A constant, which by default is 4 × 32 of INT4, with an FP16 scale for each 16.
struct Constant {
  uint8_t element = weebill_type_int4;
  schema::Source source = schema::Source::Constant;
  std::vector<int64_t> shape = {4, 32};
  std::vector<float> scales = {};
  int32_t zero_point = 8;
  uint8_t axis = 0;
  uint64_t offset = 0;
  schema::Scaling scaling = schema::Scaling::PerBlock;
  uint32_t block_size = 16;
  uint8_t block_scale_element = weebill_type_float16;
  uint64_t block_scales_offset = 64;
  /// What reads it.
  const char* op = "dequantize";
};

std::string refusal_of_file(const Constant& c) {
  flatbuffers::FlatBufferBuilder b;
  const std::vector values = {
      schema::CreateValueDirect(b, c.element, c.source, &c.shape, c.scales.empty() ? nullptr : &c.scales, c.zero_point,
                                c.axis, c.offset, false, false, -1, c.scaling, c.block_size, c.block_scale_element,
                                c.block_scales_offset),
      schema::CreateValueDirect(b, weebill_type_float32, schema::Source::Node, nullptr, nullptr, 0, 0, 0, false, true)};
  const std::vector<uint32_t> operands[] = {{0}, {1}};
  const std::vector nodes = {
      schema::CreateNodeDirect(b, c.op, nullptr, &operands[0], &operands[1], -INFINITY, INFINITY, "", "")};
  const std::vector<flatbuffers::Offset<schema::Graph>> nested;
  const std::vector<flatbuffers::Offset<flatbuffers::String>> symbols;
  const std::vector<flatbuffers::Offset<schema::Port>> ports[] = {
      {}, {schema::CreatePortDirect(b, "y", "", 1, nullptr, &symbols)}};
  b.Finish(schema::CreateModelDirect(b, schema::CreateGraphDirect(b, &values, &nodes, &nested), &ports[0], &ports[1]));

  // The scales end where the file does.
  const std::string weights(64 + 8 * sizeof(Half), '\x11');
  const Folder folder;
  native::ContainerWriter container;
  container.add_weights(weights);
  container.write(folder / "m.weebill", kNativeMagic, 2, {at<char>(b.GetBufferPointer()), b.GetSize()});
  const std::string file = folder.read("m.weebill");
  const std::vector<char> bytes(file.begin(), file.end());
  return refusal_of([&] {
    weebill_source source{};
    source.data = bytes.data();
    source.size = bytes.size();
    weebill_model_t handle = nullptr;
    require(weebill_load_native(&source, &handle));
    const std::shared_ptr<Model> model = handle->model;
    weebill_delete_model(handle);
    Draft().run(*model, {.optimizes = false});
  });
}

TEST(NativeReader, RefusesScalesBlocksAndSizesThatDisagree) {
  using enum schema::Scaling;
  EXPECT_EQ(refusal_of_file({}), "");
  EXPECT_EQ(refusal_of_file({.scales = {1, 2, 3, 4}, .scaling = PerChannel}), "");
  const std::pair<Constant, const char*> cases[] = {
      {{.element = 99}, "a type"},
      {{.element = weebill_type_float16, .shape = {1, 32}}, "a quantization"},
      {{.element = weebill_type_int8}, "a constant's place"},
      {{.source = schema::Source::Input}, "a type"},
      {{.element = weebill_type_int8, .source = schema::Source::State}, "a constant's blocks"},
      {{.shape = {4, -1}}, "a constant's blocks"},
      {{.shape = {INT64_MAX, 32}}, "a constant's blocks"},
      {{.shape = {5, 32}}, "a constant's place"},
      {{.zero_point = 16}, "a quantization"},
      {{.axis = 2}, "a constant's blocks"},
      {{.axis = 1}, "a constant's blocks"},
      {{.offset = 64}, "a constant's place"},
      {{.scaling = static_cast<schema::Scaling>(9)}, "a quantization"},
      {{.block_size = 0}, "a constant's blocks"},
      {{.block_size = 24}, "a constant's blocks"},
      {{.block_size = 8}, "a constant's place"},
      {{.block_scale_element = weebill_type_float32}, "a constant's place"},
      {{.block_scale_element = weebill_type_int8}, "a quantization"},
      {{.block_scales_offset = 2}, "a constant's place"},
      {{.block_scales_offset = UINT64_MAX - 63}, "a constant's place"},
      {{.scales = {1, 2, 3}, .scaling = PerChannel}, "a list of scales"},
      {{.scales = {1}, .scaling = PerChannel}, "a list of scales"},
      {{.scales = {1, 2, 3, 4}, .axis = 7, .scaling = ByCount}, "a list of scales"},
      {{.scales = {1, 2, NAN, 4}, .scaling = PerChannel}, "a quantization"},
      {{.scaling = PerChannel}, "a quantization"},
      {{.scaling = Dynamic}, "a dynamic quantization"},
      {{.element = weebill_type_int8, .shape = {4, 16}, .zero_point = 0, .axis = 1, .scaling = Dynamic},
       "a constant's place"},
      {{.element = weebill_type_int32, .shape = {1, 16}, .op = "reinterpret"}, "the use of a quantized value"},
  };
  for (size_t index = 0; const auto& [constant, part] : cases) {
    const std::string refusal = refusal_of_file(constant);
    EXPECT_NE(refusal.find(joined(part, " makes no sense")), std::string::npos) << index << ": " << refusal;
    ++index;
  }
}

}  // namespace
}  // namespace weebill::test
