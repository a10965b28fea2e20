#pragma once

#include <functional>
#include <map>
#include <string_view>

#include "formats/tflite/encoding.h"

namespace weebill::formats::tflite {

/// The resource variables. Each is a state of the main graph, which gets its last value at the end of a run. Until then
/// an assignment only changes which tensor stands for it, and so branches and loops must pass the `values` on.
class Variables {
 public:
  explicit Variables(Builder& builder) : builder_(builder) {}

  enum class Use : uint8_t { kRead, kAssigned, kInitialized };

  // These three come before all else. The options may be NULL.
  void declare(const schema::VarHandle* options, const schema::Tensor& contents, Use use);
  /// There is one through a handle that was passed to its subgraph.
  void expect_any_assignment() { are_all_assigned_ = true; }
  void create();
  /// After those, adds a recurrent layer's state that lies in a branch or a loop. As in LiteRT, each run starts it at
  /// 0.
  void add_transient(const schema::Tensor& tensor);
  /// NULL for any other tensor.
  Tensor* find_transient(const schema::Tensor& tensor);

  /// A constant.
  Tensor handle(const schema::VarHandle* options) const;
  Tensor read(Tensor handle) const { return values[index_of(handle)]; }
  void assign(Tensor handle, Tensor value);
  /// Keeps what `initialize` assigns only in a session's first run, and in the first after a reset.
  void once(const std::function<void()>& initialize);
  void save();

  /// Without their scales.
  Tensors values;

 private:
  using Name = std::pair<std::string_view, std::string_view>;

  struct Variable {
    Name name;
    const schema::Tensor* contents;
    /// That which told the `contents`.
    Use use;
    /// After its initialization.
    bool is_assigned = false;
    Tensor state = {};
  };

  static Name name_of(const schema::VarHandle* options);
  size_t index_of(Tensor handle) const;

  Builder& builder_;
  std::vector<Variable> variables_;
  std::map<Name, size_t> indices_;
  std::map<const schema::Tensor*, size_t> transients_;
  bool are_all_assigned_ = false;
};

}  // namespace weebill::formats::tflite
