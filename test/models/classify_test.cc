// MobileNetV2 with trained weights, on real photos.
#include <gtest/gtest.h>

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <optional>

#include "examples/classify/classifier.h"
#include "test/support/allocator.h"
#include "test/support/operator.h"
#include "tools/files/file.h"
#include "tools/files/labels.h"
#include "tools/files/photo.h"

namespace classify {
namespace {

using namespace weebill::tools;
using weebill::test::pool_of;

struct Subject {
  const char* name;
  const char* extension;
  ptrdiff_t top_class;
  const char* label;
};

constexpr Subject kSubjects[] = {
    {"beagle", ".jpg", 163, "beagle"},
    {"cat_chelsea", ".png", 286, "Egyptian cat"},
    {"espresso", ".png", 968, "espresso"},
    {"pizza", ".jpg", 964, "pizza"},
    {"space_shuttle", ".jpg", 813, "space shuttle"},
    {"taxis", ".jpg", 469, "taxi"},
};

class TrainedMobileNet : public testing::Test {
 protected:
  void SetUp() override {
    const char* const folder = std::getenv("WEEBILL_TEST_DATA");
    if (folder == nullptr || *folder == '\0') GTEST_SKIP() << "WEEBILL_TEST_DATA does not name the test data's folder";
    data_ = std::string(folder) + "/";
    classifier_.emplace(Weights(data_ + "mobilenet_v2/weights.safetensors"));
  }

  std::vector<float> input_of(const std::string& photo) const { return to_input(load_photo(data_ + photo)); }

  std::vector<float> stored_logits(const std::string& name) const {
    const std::string file = read_file(data_ + "mobilenet_v2/" + name + "_logits.npy");
    EXPECT_NE(file.find("'descr': '<f4', 'fortran_order': False, 'shape': (1001,)"), std::string::npos);
    std::vector<float> logits(1001);
    const size_t bytes = logits.size() * sizeof(float);
    std::memcpy(logits.data(), &file.at(file.size() - bytes), bytes);
    return logits;
  }

  std::string data_;
  std::optional<Classifier> classifier_;
};

TEST_F(TrainedMobileNet, LogitsAreThoseOfOnnxRuntime) {
  for (const Subject& subject : kSubjects) {
    const std::string name = subject.name;
    const std::span<const float> logits = classifier_->run(input_of("mobilenet_v2/" + name + "_224.png"), nullptr);
    const std::vector<float> expected = stored_logits(name);
    ASSERT_EQ(logits.size(), expected.size());
    for (size_t index = 0; index < logits.size(); ++index) {
      ASSERT_NEAR(logits[index], expected[index], 1e-3) << name << ", class " << index;
    }
  }
}

TEST_F(TrainedMobileNet, NamesTheFullSizePhotos) {
  const std::vector<std::string> labels = load_labels(data_ + "labels/imagenet_labels_1001.txt", 1001);
  const std::vector<std::string> synsets = load_labels(data_ + "labels/imagenet_synset_1000.txt", 1001);
  for (const auto& [name, extension, top_class, label] : kSubjects) {
    const std::span<const float> logits =
        classifier_->run(input_of(std::string("photos/") + name + extension), nullptr);
    EXPECT_EQ(std::ranges::max_element(logits) - logits.begin(), top_class) << name;
    EXPECT_NE(labels[top_class].find(label), std::string::npos) << labels[top_class];
    EXPECT_NE(synsets[top_class].find(label), std::string::npos) << synsets[top_class];
  }
}

TEST_F(TrainedMobileNet, RunsAlikeOnAnyThreadsAndAllocatesNothing) {
  const std::vector<float> input = input_of("mobilenet_v2/beagle_224.png");
  std::vector<float> first;
  for (const size_t threads : {1, 2, 3, 8}) {
    // A new classifier holds no results that could stand in for work left undone.
    classifier_.emplace(Weights(data_ + "mobilenet_v2/weights.safetensors"));
    const size_t allocations = weebill::test::allocation_count();
    const std::span<const float> logits = classifier_->run(input, pool_of(threads));
    EXPECT_EQ(weebill::test::allocation_count(), allocations) << threads << " threads";
    if (threads == 1) first.assign(logits.begin(), logits.end());
    EXPECT_EQ(std::memcmp(logits.data(), first.data(), logits.size_bytes()), 0) << threads << " threads";
  }
}

}  // namespace
}  // namespace classify
