// OpenCL's objects, each with an owner, and its errors as exceptions.
#pragma once

#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>

#include <memory>
#include <stdexcept>
#include <string>

namespace weebill::opencl {

using Error = std::runtime_error;

/// `action` completes "OpenCL could not".
inline void check(cl_int status, const char* action) {
  if (status == CL_SUCCESS) return;
  const bool lacks_memory = status == CL_MEM_OBJECT_ALLOCATION_FAILURE || status == CL_OUT_OF_RESOURCES ||
                            status == CL_OUT_OF_HOST_MEMORY || status == CL_INVALID_BUFFER_SIZE;
  throw Error(std::string("OpenCL could not ") + action + (lacks_memory ? ": it is out of memory" : "") + " (error " +
              std::to_string(status) + ")");
}

/// A driver's threads are gone in the child of a fork, where any call might wait for them for ever.
bool is_forked();

template <class Handle>
using Shared = std::shared_ptr<std::remove_pointer_t<Handle>>;

/// Calls create(arguments..., &status).
template <auto kRelease>
auto create(const char* action, auto function, auto... arguments) {
  cl_int status = CL_SUCCESS;
  const auto handle = function(arguments..., &status);
  check(status, action);
  return Shared<std::remove_const_t<decltype(handle)>>(handle,
                                                       [](auto owned) { is_forked() ? CL_SUCCESS : kRelease(owned); });
}

using Buffer = Shared<cl_mem>;

/// Calls query(arguments..., size, value, size_out) for a number, or for text.
template <class T>
T ask(auto query, auto... arguments) {
  T value{};
  if constexpr (std::is_same_v<T, std::string>) {
    size_t size = 0;
    check(query(arguments..., 0, nullptr, &size), "describe an object");
    value.resize(size);
    check(query(arguments..., size, value.data(), nullptr), "describe an object");
    value.resize(std::min(value.find('\0'), size));
  } else {
    check(query(arguments..., sizeof(T), &value, nullptr), "describe an object");
  }
  return value;
}

}  // namespace weebill::opencl
