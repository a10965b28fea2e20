// Owning, running and judging operators in tests.
#pragma once

#include <gtest/gtest.h>
#include <pthreadpool.h>
#include <xnnpack.h>

#include <cstddef>
#include <span>
#include <string_view>
#include <type_traits>

#include "bench/support/library.h"

namespace weebill::test {

/// Deletes its operator. Pass out() to a create function.
class ScopedOperator {
 public:
  explicit ScopedOperator(Library library = Library::kWeebill) : library_(library) {}
  ScopedOperator(const ScopedOperator&) = delete;
  ScopedOperator& operator=(const ScopedOperator&) = delete;
  ~ScopedOperator();

  xnn_operator_t* out() { return &op_; }
  operator xnn_operator_t() const { return op_; }  // NOLINT(google-explicit-constructor): stands in for the handle

 private:
  Library library_;
  xnn_operator_t op_ = nullptr;
};

/// Passes for a pointer to any type.
struct AnyPointer {
  const void* address;

  template <class T>
  operator T*() const {
    return static_cast<T*>(const_cast<void*>(address));
  }
};

/// Whether a function that sets up an operator takes more than an input and an output.
template <class Setup>
constexpr bool kTakesWorkspace = !std::is_invocable_v<Setup, xnn_operator_t, AnyPointer, AnyPointer>;

/// A pool that lives as long as the program. NULL for one thread.
pthreadpool_t pool_of(size_t threads);

testing::AssertionResult succeeded(xnn_status status);

/// The call gave `expected`, and weebill_last_error() holds `phrase`.
testing::AssertionResult refused(xnn_status status, std::string_view phrase,
                                 xnn_status expected = xnn_status_invalid_parameter);

/// Runs a set-up operator on 1, 2, 3 and 8 threads, each time from `output`'s present contents. Every run must succeed,
/// allocate nothing and leave the same bits, which stay in `output`.
testing::AssertionResult runs_alike_on_any_threads(xnn_operator_t op, std::span<std::byte> output);

}  // namespace weebill::test

#define ASSERT_SUCCESS(...) ASSERT_TRUE(::weebill::test::succeeded(__VA_ARGS__))
#define EXPECT_SUCCESS(...) EXPECT_TRUE(::weebill::test::succeeded(__VA_ARGS__))
