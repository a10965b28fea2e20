#include "bench/support/library.h"

#include <gtest/gtest.h>

#include <vector>

#include "test/support/operator.h"
#include "test/support/random.h"

namespace weebill::test {
namespace {

// These programs are built only where XNNPACK is installed. If it didn't load, the others would all skip.
TEST(Xnnpack, Loads) { EXPECT_TRUE(load_xnnpack()); }

TEST(Xnnpack, HasAnotherBuildIdentifier) {
  ASSERT_TRUE(load_xnnpack());
  for (const Library maker : {Library::kWeebill, Library::kXnnpack}) {
    const void* data = XNN(maker, xnn_experimental_get_build_identifier_data)();
    const size_t size = XNN(maker, xnn_experimental_get_build_identifier_size)();
    for (const Library checker : {Library::kWeebill, Library::kXnnpack}) {
      EXPECT_EQ(XNN(checker, xnn_experimental_check_build_identifier)(data, size), checker == maker);
    }
  }
}

/// The statuses of a seeded sequence of steps on one operator, in any order.
std::vector<xnn_status> statuses_of_random_steps(Library library, uint64_t seed) {
  Random random(seed);
  float values[64] = {};
  ScopedOperator op(library);
  std::vector<xnn_status> statuses = {XNN(library, xnn_create_binary_elementwise_nd)(
      xnn_binary_add, xnn_datatype_fp32, nullptr, nullptr, nullptr, 0, op.out())};
  const auto step = [&] {
    const size_t length = random.between(0, 2);
    switch (random.between(0, 3)) {
      case 0:
        return XNN(library, xnn_reshape_binary_elementwise_nd)(op, 1, &length, 1, &length, nullptr);
      case 1:
        return XNN(library, xnn_setup_binary_elementwise_nd)(op, values, values, values);
      case 2:
        return XNN(library, xnn_delete_operator)(nullptr);
      default:
        return XNN(library, xnn_run_operator)(op, nullptr);
    }
  };
  while (statuses.size() < 12) statuses.push_back(step());
  return statuses;
}

TEST(Xnnpack, HasTheSameLifeCycle) {
  ASSERT_TRUE(load_xnnpack());
  for (uint64_t seed = 0; seed < 20; ++seed) {
    EXPECT_EQ(statuses_of_random_steps(Library::kWeebill, seed), statuses_of_random_steps(Library::kXnnpack, seed));
  }
}

}  // namespace
}  // namespace weebill::test
