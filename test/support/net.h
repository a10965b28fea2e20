// Building and running graphs through the C API.
#pragma once

#include <gtest/gtest.h>
#include <weebill.h>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "api/subgraph.h"
#include "test/support/any_tensor.h"
#include "test/support/operator.h"

namespace weebill::test {

using Id = uint32_t;
using Dims = std::vector<size_t>;
using Values = std::vector<double>;
using graph::Clamp;

inline constexpr Id kNoId = XNN_INVALID_VALUE_ID;
inline constexpr Encoding kFp32{xnn_datatype_fp32};

struct Conv {
  size_t outputs;
  uint32_t size = 1;
  uint32_t stride = 1;
  uint32_t groups = 1;
  Clamp clamp = {};
  /// Top, right, bottom and left. Without any, `size` above 1 means SAME unless `is_valid`.
  std::array<uint32_t, 4> padding = {};
  bool is_valid = false;
  uint32_t dilation = 1;
  bool has_bias = true;
};

/// A recipe for a subgraph, which either library can follow. It knows each value's shape as soon as its node is added.
class Net {
 public:
  explicit Net(uint64_t seed = 1);

  /// Without `values`, the contents are random. Bytes are given as they are stored.
  Id input(const Dims& dims, const Values& values = {}, const Encoding& encoding = kFp32);
  Id constant(const Dims& dims, const Values& values = {}, const Encoding& encoding = kFp32);
  Id state(const Dims& dims);
  /// For a node to write.
  Id value(const Encoding& encoding = kFp32);
  Id like(Id other) { return value(encoding(other)); }
  /// A value that `define(library, subgraph, id)` defines.
  Id custom(const std::function<xnn_status(Library, xnn_subgraph_t, Id)>& define);
  Id output(Id id);

  /// See DEFINE. The node is kept only if Weebill accepts it.
  xnn_status add(const std::function<xnn_status(Library, xnn_subgraph_t)>& define);

  // These add a node, with random weights if it has any, and return its output.
  Id convolve(Id x, const Conv& conv);
  Id depthwise(Id x, uint32_t size, uint32_t stride = 1, Clamp clamp = {});
  Id fully_connect(Id x, size_t outputs, uint32_t flags = 0);
  Id unary(xnn_unary_operator operation, Id x);
  Id clamp(Id x, float min, float max);
  Id binary(xnn_binary_operator operation, Id a, Id b);
  Id max_pool(Id x, uint32_t size, uint32_t stride);
  Id mean(Id x, const Dims& axes);
  Id transpose(Id x, const Dims& order);
  Id reshape(Id x, const Dims& sizes);
  Id pad(Id x, const Dims& before, const Dims& after, float value = 0);
  Id concatenate(int32_t axis, Id a, Id b);
  Id copy(Id x);

  Dims dims(Id id) const;
  const Encoding& encoding(Id id) const { return values_[id].encoding; }
  std::shared_ptr<xnn_subgraph> build(Library library) const;

  /// The names of the nodes that are left after `pass`, as in "pad, convolution".
  std::string nodes_after(Status (*pass)(graph::Graph&)) const;
  /// Whether the outputs are the same optimized and not, within `tolerance` of the largest.
  testing::AssertionResult optimizes_faithfully(double tolerance = 0) const;

  Random random;

 private:
  friend class Session;

  struct Entry {
    Encoding encoding;
    uint32_t flags;
    std::vector<AnyTensor> contents;
    std::function<xnn_status(Library, xnn_subgraph_t, Id)> define;
  };

  Id filled(const Dims& dims, const Values& values, const Encoding& encoding, uint32_t flags);
  Id remember(const Entry& entry, const Dims& dims);
  void define_value(Library library, xnn_subgraph_t subgraph, Id id, const Dims& dims) const;
  std::pair<Id, Id> weights(Id x, const Dims& dims, size_t outputs);

  std::vector<Entry> values_;
  std::vector<std::function<xnn_status(Library, xnn_subgraph_t)>> nodes_;
  std::shared_ptr<xnn_subgraph> draft_;
};

struct Result {
  Dims dims;
  Values values;

  bool operator==(const Result&) const = default;
};

/// The shapes are equal, and the values within `tolerance` of the largest expected one.
testing::AssertionResult agree(const std::vector<Result>& actual, const std::vector<Result>& expected,
                               double tolerance = 0);

struct SessionOptions {
  uint32_t flags = 0;
  size_t threads = 1;
  Library library = Library::kWeebill;
  xnn_weights_cache_t cache = nullptr;
  xnn_workspace_t workspace = nullptr;
};

/// A net's runtime, with buffers of the exact size for its inputs and outputs. The net must outlive it.
class Session {
 public:
  explicit Session(const Net& net, const SessionOptions& options = {});

  operator xnn_runtime_t() const {
    return runtime_.get();
  }  // NOLINT(google-explicit-constructor): stands in for the handle

  /// Gives an input a new shape, and contents that depend only on that.
  void resize(Id input, const Dims& dims);
  /// The first failure of create, reshape and setup.
  xnn_status prepare();
  /// Prepares and invokes. The outputs are in the order of their ids.
  std::vector<Result> run();
  std::vector<Result> results() const;

 private:
  const Net& net_;
  Library library_;
  xnn_status created_;
  std::shared_ptr<xnn_runtime> runtime_;
  std::vector<std::pair<Id, AnyTensor>> inputs_;
  std::vector<std::pair<Dims, AnyTensor>> outputs_;
};

}  // namespace weebill::test

/// Adds a node to a Net, and gives Weebill's status. The arguments are those after the subgraph, and are copied.
#define DEFINE(net, function, ...)                                     \
  (net).add([=](::weebill::Library library, xnn_subgraph_t subgraph) { \
    return XNN(library, function)(subgraph, __VA_ARGS__);              \
  })
