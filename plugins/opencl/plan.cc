#include "plugins/opencl/plan.h"

#include <bit>
#include <cstring>

#include "kernel_sources.h"

namespace weebill::opencl {
namespace {

/// Two of the widest vectors.
constexpr size_t kSpareBytes = 128;
/// Enough to fill any GPU's warp, and few enough to leave each its registers.
constexpr size_t kGroupItems = 64;

Operand operand_for(const Tensor& x, Buffer buffer) {
  return {std::move(buffer), type_name(x), x.quantization.scale != 0 ? x.quantization : xnn_quantization_params{0, 1}};
}

}  // namespace

Buffer Settings::allocate(size_t bytes, const void* contents) const {
  if (bytes + kSpareBytes > device->largest_buffer)
    throw Error("a tensor of " + std::to_string(bytes) + " bytes is above the " +
                std::to_string(device->largest_buffer) + " that " + device->name + " can allocate");
  std::vector<char> padded(contents != nullptr ? bytes + kSpareBytes : 0);
  if (contents != nullptr) std::memcpy(padded.data(), contents, bytes);
  return create<clReleaseMemObject>("allocate a tensor", clCreateBuffer, device->context(),
                                    contents != nullptr ? CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR : CL_MEM_READ_WRITE,
                                    bytes + kSpareBytes, contents != nullptr ? padded.data() : nullptr);
}

Buffer Plan::scratch(int64_t count, size_t bytes_each) {
  if (count > INT32_MAX - static_cast<int64_t>(kSpareBytes))
    throw Error("a tensor of " + std::to_string(count) + " elements is above the limit of 2^31");
  const size_t bytes = count * bytes_each;
  const auto free = std::find_if(pool_.lower_bound(bytes), pool_.end(),
                                 [](const auto& each) { return each.second.use_count() == 1; });
  if (free != pool_.end()) return free->second;
  Buffer fresh = settings.allocate(bytes);
  pool_bytes_ += bytes;
  // A driver may find that out only when a kernel runs.
  if (pool_bytes_ > settings.device->memory)
    throw Error("the tensors take more than the " + std::to_string(settings.device->memory) + " bytes of " +
                settings.device->name);
  return pool_.emplace(bytes, std::move(fresh))->second;
}

Operand Plan::read(const Tensor& x) {
  Buffer& buffer = (x.is_constant ? constants_ : placed_)[&x];
  if (buffer != nullptr) return operand_for(x, buffer);
  if (count_of(x) > INT32_MAX) throw Error("an input is above the limit of 2^31 elements");
  // It is written before any node runs, so it can't take what an earlier one has left.
  buffer = settings.allocate(bytes_of(x), x.is_constant ? x.data : nullptr);
  if (!x.is_constant) uploads.emplace_back(&x, buffer);
  return operand_for(x, buffer);
}

Operand Plan::write(const Node& node, size_t output) {
  const Tensor& y = node.output(output);
  Buffer& buffer = placed_[&y];
  if (buffer == nullptr) buffer = scratch(count_of(y), element_bytes(y));
  Operand operand = operand_for(y, buffer);
  std::tie(operand.min, operand.max) = std::pair(node.min, node.max);
  return operand;
}

cl_kernel Plan::add_launch(const Kernel& kernel, Grid grid) {
  Device& device = *settings.device;
  std::string source = "#define LANES " + std::to_string(settings.tuning.lanes) + "\n";
  for (const auto& [macro, meaning] : kernel.definitions)
    source.append("#define ").append(macro).append(" ").append(meaning) += '\n';
  source.append(sources::common).append(kernel.source);
  Launch& launch = launches.emplace_back(
      Launch{create<clReleaseKernel>("make a kernel", clCreateKernel, device.program(source, settings.cache_folder),
                                     kernel.function),
             kernel.function,
             {},
             {kernel.team, 1, 1}});
  if (kernel.team == 0) {
    const size_t most = std::min(
        kGroupItems, ask<size_t>(clGetKernelWorkGroupInfo, launch.kernel.get(), device.id, CL_KERNEL_WORK_GROUP_SIZE));
    // A CPU's driver compiles a kernel again for each shape of group. Its products go down one panel of weights.
    const size_t across = settings.tuning.is_gpu ? std::min<size_t>(std::bit_ceil<size_t>(grid[0]), 16)
                          : grid[0] >= 8 && kernel.source != sources::gemm ? 8
                                                                           : 1;
    launch.group[0] = std::bit_floor(std::min({across, most, device.most_items[0]}));
    launch.group[1] = std::bit_floor(std::min(
        {most / launch.group[0], device.most_items[1], settings.tuning.is_gpu ? std::bit_ceil<size_t>(grid[1]) : 8}));
  }
  for (size_t axis = 0; axis < grid.size(); ++axis)
    launch.items[axis] = divide_up(grid[axis], static_cast<int64_t>(launch.group[axis])) * launch.group[axis];
  return launch.kernel.get();
}

}  // namespace weebill::opencl
