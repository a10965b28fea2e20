#include "base/status.h"

#include <gtest/gtest.h>

#include <string>

namespace weebill {
namespace {

TEST(Status, AFailureLeavesItsSentence) {
  EXPECT_EQ(fail(xnn_status_invalid_state, "%s is %d", "depth", 3), xnn_status_invalid_state);
  EXPECT_STREQ(last_error(), "depth is 3");
  EXPECT_EQ(invalid("width is %zu", size_t{0}), xnn_status_invalid_parameter);
  add_error_context("convolution");
  EXPECT_STREQ(last_error(), "convolution: width is 0");
}

TEST(Status, ALongSentenceIsCutShort) {
  const std::string words(2 * kErrorCapacity, 'x');
  (void)invalid("%s", words.c_str());
  add_error_context("context");
  const std::string sentence = last_error();
  EXPECT_TRUE(sentence.starts_with("context: xxx"));
  EXPECT_LT(sentence.size(), kErrorCapacity);
}

}  // namespace
}  // namespace weebill
