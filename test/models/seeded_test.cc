// The benchmarks' models: that they are the networks they claim to be, and that comparing their outputs means
// something.
#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <cstring>

#include "bench/models/layers.h"
#include "bench/models/model.h"
#include "bench/models/transformer.h"
#include "test/support/allocator.h"

namespace weebill::bench {
namespace {

// Each network and each type, small enough to emulate.
constexpr const char* kSmallModels[] = {"v1/f32/33/w0.25/b2", "v2/f32/47/w0.35",    "v3/f32/40/w0.35/b2",
                                        "v3/f16/36/w0.25",    "v2/qc8/49/w0.35/b2", "v3/qc8/40/w0.25",
                                        "v3/qu8/33/w0.25/b2"};

size_t count_parameters(const Network& network) {
  size_t count = 0;
  for (const Layer& layer : network.layers) {
    if (layer.kind == Layer::Kind::kConvolution) count += layer.output_shape.channels * (layer.filter_size() + 1);
  }
  return count;
}

TEST(Networks, HaveTheirPublishedSizes) {
  struct Size {
    const char* name;
    double multiply_adds, parameters;
  };
  // In millions. The papers round them, and count the parameters of batch normalization too.
  for (const Size size : {Size{"v1/f32", 569, 4.2},
                          {"v1/f32/w0.5", 149, 1.33},
                          {"v2/f32", 300, 3.47},
                          {"v2/f32/w1.4", 585, 6.06},
                          {"v3/f32", 217, 5.4}}) {
    const ModelSpec spec(size.name);
    EXPECT_NEAR(spec.flops() / 2e6, size.multiply_adds, size.multiply_adds / 100) << size.name;
    EXPECT_NEAR(count_parameters(spec.network) / 1e6, size.parameters, size.parameters / 50) << size.name;
  }
}

TEST(Networks, V2HasItsAddsInPlace) {
  const std::vector<Layer> layers = mobilenet_v2(224, 1).layers;
  std::vector<size_t> adds;
  for (size_t index = 0; index < layers.size(); ++index) {
    if (layers[index].kind == Layer::Kind::kAdd) adds.push_back(index);
  }
  EXPECT_EQ(layers.size(), 64);
  EXPECT_TRUE(adds == std::vector<size_t>({9, 16, 20, 27, 31, 35, 42, 46, 53, 57}));
}

TEST(ModelSpec, RefusesMalformedNames) {
  for (const char* name :
       {"", "v4/f32", "v2", "v2/f64", "v2/f32/", "v2/f32/0", "v2/f32/w", "v2/f32/b1.5", "v2/f32/x"}) {
    EXPECT_THROW(ModelSpec{name}, std::invalid_argument) << name;
  }
}

TEST(SeededModels, ActivationsNeitherFadeNorSaturate) {
  for (const char* name : kSmallModels) {
    const ModelSpec spec(name);
    const Parameters parameters(spec);
    const Model model(Library::kWeebill, spec, parameters, 1);
    model.run();
    for (size_t index = 0; const Layer& layer : spec.network.layers) {
      const Tensor& tensor = model.tensor(++index);
      std::vector<double> values(tensor.size());
      for (size_t item = 0; item < values.size(); ++item) values[item] = tensor.get(item);
      std::ranges::sort(values);
      // The range of the middle three quarters, in steps if they are quantized.
      const double spread = values[values.size() * 7 / 8] - values[values.size() / 8];
      const bool lively = is_integer(spec.element) ? spread >= 16 && spread < 255 : spread > 0.1 && spread < 30;
      ASSERT_TRUE(lively) << name << ", " << describe(layer) << ": " << spread;
    }
  }
}

TEST(SeededModels, RunAlikeOnTwoThreadsAndReusedBuffersAndAllocateNothing) {
  for (const std::string name : kSmallModels) {
    const ModelSpec spec(name);
    const ModelSpec reusing(name + "/reuse");
    const Parameters parameters(spec);
    const Model first(Library::kWeebill, spec, parameters, 1);
    const Model second(Library::kWeebill, reusing, parameters, 2);
    const size_t allocations = test::allocation_count();
    first.run();
    second.run();
    EXPECT_EQ(test::allocation_count(), allocations) << name;
    EXPECT_EQ(std::memcmp(first.logits().data(), second.logits().data(), first.logits().bytes()), 0) << name;
  }
}

TEST(SeededModels, ATransformerGivesTheSameLivelyNumbersOnTwoThreads) {
  for (const size_t bits : {32, 8, 4}) {
    const Transformer first({1, 2, 9, bits}, 1);
    const Transformer second({1, 2, 9, bits}, 2);
    first.workload().run();
    second.workload().run();
    EXPECT_TRUE(std::ranges::equal(first.output(), second.output())) << bits;
    EXPECT_TRUE(std::ranges::max(first.output()) > 1 && std::ranges::max(first.output()) < 10) << bits;
  }
}

TEST(SeededModels, GiveTheSameBitsAsSubgraphs) {
  std::vector<std::string> names(std::begin(kSmallModels), std::end(kSmallModels));
  names.insert(names.end(), {"v2/f32/97/w0.5", "v3/qc8/161/w0.35"});  // These are large enough to be fused.
  for (const std::string& name : names) {
    const ModelSpec spec(name);
    const ModelSpec graph(name + "/graph");
    const Parameters parameters(spec);
    const Model first(Library::kWeebill, spec, parameters, 1);
    first.run();
    for (const size_t threads : {1, 3}) {
      const Model second(Library::kWeebill, graph, parameters, threads);
      second.run();
      EXPECT_EQ(std::memcmp(first.logits().data(), second.logits().data(), first.logits().bytes()), 0) << name;
    }
  }
}

}  // namespace
}  // namespace weebill::bench
