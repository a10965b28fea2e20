#include "plugins/opencl/device.h"

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <sstream>

#include "common/system/files.h"
#include "common/system/process.h"

namespace weebill::opencl {
namespace {

constexpr const char* kBuildOptions = "-cl-std=CL1.2 -w";

/// Calls list(arguments..., count, items, count_out). A failure is none.
template <class Item>
std::vector<Item> listed(auto list, auto... arguments) {
  cl_uint count = 0;
  if (list(arguments..., 0, nullptr, &count) != CL_SUCCESS) return {};
  std::vector<Item> items(count);
  return list(arguments..., count, items.data(), nullptr) == CL_SUCCESS ? items : std::vector<Item>();
}

std::string digest_of(std::string_view bytes) { return std::to_string(std::hash<std::string_view>()(bytes)); }

}  // namespace

bool is_forked() {
  static const uint32_t first = os::process_generation();
  return os::process_generation() != first;
}

std::span<const std::unique_ptr<Device>> Device::all() {
  if (is_forked()) throw Error("OpenCL can't be used in a process that was forked after its first use");
  static const auto& devices = *new auto([] {
    std::vector<std::unique_ptr<Device>> found;
    for (cl_platform_id platform : listed<cl_platform_id>(clGetPlatformIDs)) {
      for (cl_device_id each : listed<cl_device_id>(clGetDeviceIDs, platform, CL_DEVICE_TYPE_ALL)) {
        if (ask<cl_bool>(clGetDeviceInfo, each, CL_DEVICE_AVAILABLE) == 0 ||
            ask<cl_bool>(clGetDeviceInfo, each, CL_DEVICE_COMPILER_AVAILABLE) == 0)
          continue;
        auto device = std::make_unique<Device>(each);
        const auto place = device->is_gpu ? std::ranges::find(found, false, &Device::is_gpu) : found.end();
        found.insert(place, std::move(device));
      }
    }
    return found;
  }());
  if (devices.empty()) throw Error("there is no OpenCL device");
  return devices;
}

Device::Device(cl_device_id of_id)
    : id(of_id),
      name(ask<std::string>(clGetDeviceInfo, id, CL_DEVICE_NAME)),
      is_gpu((ask<cl_device_type>(clGetDeviceInfo, id, CL_DEVICE_TYPE) & CL_DEVICE_TYPE_CPU) == 0),
      largest_buffer(ask<cl_ulong>(clGetDeviceInfo, id, CL_DEVICE_MAX_MEM_ALLOC_SIZE)),
      memory(ask<cl_ulong>(clGetDeviceInfo, id, CL_DEVICE_GLOBAL_MEM_SIZE)),
      most_items(ask<cl_uint>(clGetDeviceInfo, id, CL_DEVICE_MAX_WORK_ITEM_DIMENSIONS)) {
  check(clGetDeviceInfo(id, CL_DEVICE_MAX_WORK_ITEM_SIZES, most_items.size() * sizeof(size_t), most_items.data(),
                        nullptr),
        "describe a device");
}

Tuning Device::tuning(bool for_gpu) const {
  // A GPU's tile takes under the 64 registers at which Mali halves its threads. A CPU's fills its vector registers.
  if (for_gpu) return {true, 4, 4, 2};
  const auto width = ask<cl_uint>(clGetDeviceInfo, id, CL_DEVICE_NATIVE_VECTOR_WIDTH_FLOAT);
  return {false, width >= 16 ? 16 : width >= 8 ? 8 : 4, width >= 16 ? 8 : 6, 2};
}

cl_context Device::context() {
  const std::lock_guard lock(mutex_);
  if (context_ == nullptr)
    context_ = create<clReleaseContext>("open the device", clCreateContext, nullptr, 1, &id, nullptr, nullptr);
  return context_.get();
}

cl_program Device::program(const std::string& source, const std::string& folder) {
  const std::lock_guard lock(mutex_);
  Shared<cl_program>& known = programs_[source];
  if (known == nullptr) known = folder.empty() ? build(source) : load_or_build(source, folder);
  return known.get();
}

Shared<cl_program> Device::build(const std::string& source) {
  constexpr size_t kLongestLog = 600;
  const char* text = source.c_str();
  const auto built =
      create<clReleaseProgram>("take a program", clCreateProgramWithSource, context(), 1, &text, nullptr);
  if (clBuildProgram(built.get(), 1, &id, kBuildOptions, nullptr, nullptr) == CL_SUCCESS) return built;
  throw Error("OpenCL could not build a kernel for " + name + ": " +
              ask<std::string>(clGetProgramBuildInfo, built.get(), id, CL_PROGRAM_BUILD_LOG).substr(0, kLongestLog));
}

// A file has all that its binary was made from, the binary's digest, a line break and the binary. A driver may trust
// what it is given, so one that differs in any way is made again.
Shared<cl_program> Device::load_or_build(const std::string& source, const std::string& folder) {
  const std::string key = name + ask<std::string>(clGetDeviceInfo, id, CL_DRIVER_VERSION) + kBuildOptions + source;
  const std::string path = folder + "/" + digest_of(key) + ".opencl";
  const std::string file = (std::ostringstream() << std::ifstream(path, std::ios::binary).rdbuf()).str();
  if (const size_t end = file.find('\n', key.size()); end != std::string::npos) {
    const std::string_view binary = std::string_view(file).substr(end + 1);
    const auto* bytes = reinterpret_cast<const unsigned char*>(binary.data());
    const size_t size = binary.size();
    try {
      if (file.substr(0, end) != key + digest_of(binary)) throw Error("it is stale");
      const auto loaded = create<clReleaseProgram>("load a program", clCreateProgramWithBinary, context(), 1, &id,
                                                   &size, &bytes, nullptr);
      check(clBuildProgram(loaded.get(), 1, &id, kBuildOptions, nullptr, nullptr), "load a program");
      return loaded;
    } catch (const Error&) {  // NOLINT(bugprone-empty-catch): it is built again.
    }
  }
  const Shared<cl_program> built = build(source);
  std::string binary(ask<size_t>(clGetProgramInfo, built.get(), CL_PROGRAM_BINARY_SIZES), '\0');
  char* target = binary.data();
  check(clGetProgramInfo(built.get(), CL_PROGRAM_BINARIES, sizeof(target), static_cast<void*>(&target), nullptr),
        "give a program's binary");
  // A folder that can't be written only costs time.
  std::error_code ignored;
  std::filesystem::create_directories(folder, ignored);
  const std::string digest = digest_of(binary);
  ignored = os::write_whole_file(path, std::array<std::string_view, 4>{key, digest, "\n", binary});
  return built;
}

}  // namespace weebill::opencl
