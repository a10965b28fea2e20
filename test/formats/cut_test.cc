// The C API for old formats and for cuts. test/python has the tests of their layers and operators.
#include <gtest/gtest.h>
#include <weebill.h>

#include <string_view>

namespace weebill::test {
namespace {

using Load = decltype(&weebill_load_caffe);

constexpr std::string_view kCaffe = R"(
  input: "x" input_shape { dim: 1 dim: 4 }
  layer { name: "a" type: "ReLU" bottom: "x" top: "a" }
  layer { name: "b" type: "Unheard" bottom: "a" top: "b" })";
constexpr std::string_view kGraphDef = R"(
  node { name: "x" op: "Placeholder" attr { key: "dtype" value { type: DT_FLOAT } } }
  node { name: "a" op: "Relu" input: "x" }
  node { name: "b" op: "Unheard" input: "a" })";

/// The sentence with which it is refused, or nothing.
std::string load_as_far_as(Load load, std::string_view text, const char* output) {
  const weebill_source source = {nullptr, text.data(), text.size(), nullptr, 0, 0, nullptr};
  const weebill_extras extras = {nullptr, nullptr, 0, 0, nullptr, 1, &output};
  weebill_model_t model = nullptr;
  if (load(&source, &extras, &model) != xnn_status_success) return weebill_last_error();
  weebill_delete_model(model);
  return "";
}

TEST(Cut, WhatLiesPastTheOutputsNeedNotBeSupported) {
  for (const auto& [own, text] :
       {std::pair<Load, std::string_view>{weebill_load_caffe, kCaffe}, {weebill_load_graphdef, kGraphDef}}) {
    for (const Load load : {own, weebill_load_model_with}) {
      EXPECT_EQ(load_as_far_as(load, text, "a"), "");
      EXPECT_NE(load_as_far_as(load, text, "b").find("Unheard"), std::string::npos);
    }
  }
}

TEST(Cut, WithoutOneAllOfAModelMustBeSupported) {
  const weebill_source source = {nullptr, kCaffe.data(), kCaffe.size(), nullptr, 0, 0, nullptr};
  weebill_model_t model = nullptr;
  EXPECT_EQ(weebill_load_model(&source, &model), xnn_status_unsupported_parameter);
}

}  // namespace
}  // namespace weebill::test
