#include "api/life_cycle.h"

#include <gtest/gtest.h>

#include "operators/validation.h"
#include "test/support/allocator.h"
#include "test/support/operator.h"

namespace weebill::test {
namespace {

/// Adds `step` to a counter `count` times. A step of 0, a negative count and a NULL counter are refused.
class Counter : public Operator {
 public:
  Status create(size_t step) {
    step_ = step;
    return require_nonzero("step", step);
  }
  Status reshape(int count) {
    count_ = count;
    return count < 0 ? invalid("count is %d", count) : scratch_.reserve(static_cast<size_t>(count), "scratch");
  }
  Status setup(size_t* total) {
    total_ = total;
    return require_pointer("total", total);
  }
  bool is_empty() const override { return count_ == 0; }
  void run(const Threads& /*threads*/) const override { *total_ += step_ * count_; }

 private:
  size_t step_ = 0;
  int count_ = 0;
  size_t* total_ = nullptr;
  Buffer scratch_;
};

constexpr Kind<Counter> kCounter = {{"counter"}};
constexpr Kind<Counter> kOther = {{"other"}};

class LifeCycle : public testing::Test {
 protected:
  void SetUp() override { ASSERT_SUCCESS(create(kCounter, 0, op.out(), 2)); }
  Status run() const { return xnn_run_operator(op, nullptr); }
  void make_ready() {
    ASSERT_SUCCESS(reshape(kCounter, op, 3));
    ASSERT_SUCCESS(setup(kCounter, op, &total));
  }
  static testing::AssertionResult too_early(Status status, const char* phrase) {
    return refused(status, phrase, xnn_status_invalid_state);
  }

  ScopedOperator op;
  size_t total = 0;
};

TEST_F(LifeCycle, StepsComeInOrder) {
  EXPECT_TRUE(too_early(run(), "counter: run needs a successful reshape"));
  EXPECT_TRUE(too_early(setup(kCounter, op, &total), "counter: setup needs a successful reshape"));
  ASSERT_SUCCESS(reshape(kCounter, op, 3));
  EXPECT_TRUE(too_early(run(), "counter: run needs a successful setup"));
  ASSERT_SUCCESS(setup(kCounter, op, &total));
  EXPECT_EQ(total, 0U);
  ASSERT_SUCCESS(run());
  ASSERT_SUCCESS(run());
  EXPECT_EQ(total, 12U);
}

TEST_F(LifeCycle, ReshapeNeedsANewSetupEvenForTheSameShape) {
  make_ready();
  ASSERT_SUCCESS(reshape(kCounter, op, 3));
  EXPECT_TRUE(too_early(run(), "setup"));
}

TEST_F(LifeCycle, SetupCanBeRepeated) {
  make_ready();
  size_t other_total = 0;
  ASSERT_SUCCESS(setup(kCounter, op, &other_total));
  ASSERT_SUCCESS(run());
  EXPECT_EQ(total, 0U);
  EXPECT_EQ(other_total, 6U);
}

TEST_F(LifeCycle, AFailedStepMustBeMadeGood) {
  make_ready();
  EXPECT_TRUE(refused(reshape(kCounter, op, -1), "counter: count is -1"));
  EXPECT_TRUE(too_early(run(), "reshape"));
  EXPECT_TRUE(too_early(setup(kCounter, op, &total), "reshape"));
  make_ready();
  EXPECT_TRUE(refused(setup(kCounter, op, nullptr), "counter: total is NULL"));
  EXPECT_TRUE(too_early(run(), "setup"));
  EXPECT_EQ(total, 0U);
  ASSERT_SUCCESS(setup(kCounter, op, &total));
  ASSERT_SUCCESS(run());
  EXPECT_EQ(total, 6U);
}

TEST_F(LifeCycle, AnEmptyShapeRunsAndTouchesNothing) {
  ASSERT_SUCCESS(reshape(kCounter, op, 0));
  EXPECT_SUCCESS(run());
  EXPECT_SUCCESS(setup(kCounter, op, nullptr));
  EXPECT_SUCCESS(run());
}

TEST_F(LifeCycle, AnotherKindIsRefusedAndLeftAsItWas) {
  make_ready();
  EXPECT_TRUE(refused(reshape(kOther, op, 1), "other: the operator is of another type, counter"));
  EXPECT_TRUE(refused(setup(kOther, op, nullptr), "another type"));
  ASSERT_SUCCESS(run());
  EXPECT_EQ(total, 6U);
}

TEST_F(LifeCycle, NullHandlesAreRefused) {
  EXPECT_TRUE(refused(create(kCounter, 0, nullptr, 1), "receives the operator is NULL"));
  EXPECT_TRUE(refused(reshape(kCounter, nullptr, 1), "the operator is NULL"));
  EXPECT_TRUE(refused(setup(kCounter, nullptr, &total), "the operator is NULL"));
  EXPECT_TRUE(refused(xnn_run_operator(nullptr, nullptr), "to run is NULL"));
  EXPECT_TRUE(refused(xnn_delete_operator(nullptr), "to delete is NULL"));
}

TEST_F(LifeCycle, AFailedCreateChangesAndLeaksNothing) {
  const size_t live = live_blocks();
  xnn_operator_t handle = op;
  EXPECT_TRUE(refused(create(kCounter, 0, &handle, 0), "counter: step is 0"));
  EXPECT_EQ(handle, *op.out());
  EXPECT_EQ(live_blocks(), live);
}

TEST_F(LifeCycle, SurvivesEachFailedAllocation) {
  fail_each_allocation([] {
    ScopedOperator fresh;
    WEEBILL_TRY(create(kCounter, 0, fresh.out(), 1));
    return reshape(kCounter, fresh, 100);
  });
}

TEST_F(LifeCycle, OneShotStopsAtTheFirstFailure) {
  const auto once = [](int count, size_t* target) {
    const auto plan = [&](Counter& counter) {
      WEEBILL_TRY(counter.create(2));
      return counter.reshape(count);
    };
    return run_once(kCounter, 0, nullptr, plan, [&](Counter& counter) { return counter.setup(target); });
  };
  const size_t live = live_blocks();
  EXPECT_TRUE(refused(once(-1, &total), "counter: count is -1"));
  EXPECT_TRUE(refused(once(1, nullptr), "counter: total is NULL"));
  EXPECT_SUCCESS(once(0, nullptr));
  EXPECT_SUCCESS(once(5, &total));
  EXPECT_EQ(total, 10U);
  EXPECT_EQ(live_blocks(), live);
}

TEST(WithoutWorkspace, ReportsNoneOnlyAfterASuccess) {
  size_t size = 7;
  size_t alignment = 7;
  EXPECT_EQ(without_workspace(xnn_status_out_of_memory, &size, &alignment), xnn_status_out_of_memory);
  EXPECT_EQ(std::pair(size, alignment), std::pair(size_t{7}, size_t{7}));
  EXPECT_SUCCESS(without_workspace(kSuccess, nullptr, nullptr));
  EXPECT_SUCCESS(without_workspace(kSuccess, &size, &alignment));
  EXPECT_EQ(std::pair(size, alignment), std::pair(size_t{0}, size_t{1}));
}

}  // namespace
}  // namespace weebill::test
