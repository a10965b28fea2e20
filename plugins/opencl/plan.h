// The buffers and the launches that run some nodes at their present shapes.
#pragma once

#include <array>
#include <cmath>

#include "plugins/opencl/device.h"
#include "plugins/opencl/node.h"

namespace weebill::opencl {

/// What the user has chosen.
struct Settings {
  Device* device;
  Tuning tuning;
  std::string cache_folder = {};

  /// With room for a vector past its end. It is a copy of `contents`, unless that is NULL.
  Buffer allocate(size_t bytes, const void* contents = nullptr) const;
  template <class T>
  Buffer upload(const std::vector<T>& items) const {
    return allocate(items.size() * sizeof(T), items.data());
  }
};

/// A tensor on the device, as a kernel that computes sees it.
struct Operand {
  Buffer buffer;
  const char* type = "float";
  xnn_quantization_params quantization = {0, 1};
  float min = -INFINITY;
  float max = INFINITY;

  cl_float2 input_coding() const { return {{quantization.scale, static_cast<float>(quantization.zero_point)}}; }
  cl_float4 output_coding() const {
    return {{1 / quantization.scale, static_cast<float>(quantization.zero_point), min, max}};
  }
};

/// Every size and offset is below 2³¹, since every buffer's count of elements is.
inline cl_int2 ints(int64_t x, int64_t y) { return {{static_cast<cl_int>(x), static_cast<cl_int>(y)}}; }
inline cl_int4 ints(int64_t x, int64_t y, int64_t z, int64_t w = 0) {
  return {{static_cast<cl_int>(x), static_cast<cl_int>(y), static_cast<cl_int>(z), static_cast<cl_int>(w)}};
}

struct Kernel {
  const char* source;
  const char* function;
  /// Macros, and what they stand for.
  std::vector<std::pair<std::string, std::string>> definitions;
  /// How many work-items a group has along the first axis and no other, or 0 for any.
  size_t team = 0;
};

class Plan {
 public:
  using Grid = std::array<int64_t, 3>;

  struct Launch {
    Shared<cl_kernel> kernel;
    const char* name;
    std::array<size_t, 3> items;
    std::array<size_t, 3> group;
  };

  /// `constants` keeps those that have been uploaded, from one plan to the next.
  Plan(const Settings& with, std::map<const Tensor*, Buffer>& constants) : settings(with), constants_(constants) {}

  /// One that no node has written comes from the host.
  Operand read(const Tensor& x);
  Operand write(const Node& node, size_t output = 0);
  /// Gives `view` the same memory.
  void share(const Tensor& view, const Tensor& x) { placed_[&view] = read(x).buffer; }
  /// Later nodes may use its memory.
  void forget(const Tensor& x) { placed_.erase(&x); }
  /// It is free again once no copy of it is left.
  Buffer scratch(int64_t count, size_t bytes_each);

  template <class T>
  Buffer table(const std::vector<T>& items) {
    return tables_.emplace_back(settings.upload(items));
  }

  /// An empty grid is no work.
  void launch(const Kernel& kernel, Grid grid, const auto&... arguments) {
    if (product(grid) == 0) return;
    cl_kernel handle = add_launch(kernel, grid);
    cl_uint index = 0;
    (set_argument(handle, index++, arguments), ...);
  }

  const Settings& settings;
  std::vector<Launch> launches;
  std::vector<std::pair<const Tensor*, Buffer>> uploads;
  /// Of the node that is being planned.
  double multiply_adds = 0;

 private:
  cl_kernel add_launch(const Kernel& kernel, Grid grid);

  template <class T>
  static void set_argument(cl_kernel kernel, cl_uint index, const T& value) {
    if constexpr (std::is_same_v<T, Buffer>) {
      set_argument(kernel, index, value.get());
    } else {
      check(clSetKernelArg(kernel, index, sizeof(T), static_cast<const void*>(&value)),
            "pass an argument");  // NOLINT(bugprone-sizeof-expression)
    }
  }

  std::map<const Tensor*, Buffer>& constants_;
  std::map<const Tensor*, Buffer> placed_;
  /// By their sizes.
  std::multimap<size_t, Buffer> pool_;
  std::vector<Buffer> tables_;
  uint64_t pool_bytes_ = 0;
};

}  // namespace weebill::opencl
