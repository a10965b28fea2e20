#pragma once

#include <map>
#include <mutex>
#include <span>
#include <vector>

#include "plugins/opencl/handles.h"

namespace weebill::opencl {

/// How kernels cut up their work.
struct Tuning {
  /// Whether neighbouring work-items run in step, and so should read neighbouring memory.
  bool is_gpu;
  int lanes;
  /// Of a product's tile.
  int rows;
  int vectors;
};

/// It lasts as long as the process, and so do the programs that have been built for it.
class Device {
 public:
  /// GPUs come first. It refuses a system that has none.
  static std::span<const std::unique_ptr<Device>> all();

  explicit Device(cl_device_id of_id);

  Tuning tuning(bool for_gpu) const;
  cl_context context();
  /// With a `folder`, its binary is kept there for later processes.
  cl_program program(const std::string& source, const std::string& folder);

  const cl_device_id id;
  const std::string name;
  const bool is_gpu;
  const uint64_t largest_buffer;
  const uint64_t memory;
  /// Of a work-group, on each axis.
  std::vector<size_t> most_items;

 private:
  Shared<cl_program> build(const std::string& source);
  Shared<cl_program> load_or_build(const std::string& source, const std::string& folder);

  std::recursive_mutex mutex_;
  Shared<cl_context> context_;
  std::map<std::string, Shared<cl_program>> programs_;
};

}  // namespace weebill::opencl
