#pragma once

#include <cstdint>
#include <cstdlib>

#include "base/status.h"
#include "base/threads.h"

namespace weebill {

inline constexpr size_t kMaxRank = 8;

/// The base of every operator family. A family adds three steps of its own, each returning a Status:
///
///   create(...)   validates the attributes, picks kernels and packs weights. Called once.
///   reshape(...)  validates a shape and plans for it. The last step that may allocate; cheap if nothing changed.
///   setup(...)    records the tensors' addresses.
///
/// A step that fails leaves the caller's memory untouched and the operator safe to destroy or to reshape again.
class Operator {
 public:
  Operator() = default;
  Operator(const Operator&) = delete;
  Operator& operator=(const Operator&) = delete;
  virtual ~Operator() = default;

  /// Whether the current shape has no output elements. An empty operator is neither set up nor run.
  virtual bool is_empty() const = 0;

  /// Can't fail, allocates nothing, and works with any threads, whichever reshape was told of.
  virtual void run(const Threads& threads) const = 0;

  /// Allows what the C API doesn't: tensors of kMaxRank axes, and some more operations.
  void lift_api_limits() { has_api_limits_ = false; }

  // Operators are made with make_owned(). This keeps the virtual destructor from needing the C++ runtime.
  static void* operator new(size_t) = delete;
  static void operator delete(void* /*block*/) { std::abort(); }

 protected:
  bool has_api_limits() const { return has_api_limits_; }
  size_t max_rank() const { return has_api_limits_ ? XNN_MAX_TENSOR_DIMS : kMaxRank; }

 private:
  bool has_api_limits_ = true;
};

}  // namespace weebill
