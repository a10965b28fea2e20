// The plug-in's entry points, and a region of nodes that runs on one queue.
#include <optional>

#include "common/text.h"
#include "plugins/opencl/ops.h"

namespace weebill::opencl {
namespace {

using Nodes = const weebill_backend_node* const*;

const Op* find_op(std::string_view name) {
  for (const auto list : {elementwise_ops, move_ops, product_ops, reduction_ops, resize_ops, window_ops}) {
    for (const Op& op : list()) {
      if (op.name == name) return &op;
    }
  }
  return nullptr;
}

class Region {
 public:
  Region(Settings settings, std::span<const weebill_backend_node* const> nodes) : settings_(std::move(settings)) {
    make_queue(0);
    for (const weebill_backend_node* given : nodes) {
      const Node node{*given};
      for (const Tensor* input : std::span(node.inputs, node.input_count)) last_readers_[input] = steps_.size();
      steps_.push_back({node, find_op(node.op)->compile(node, settings_)});
    }
  }

  void start_profiling() {
    make_queue(CL_QUEUE_PROFILING_ENABLE);
    profiles_ = true;
  }

  void reshape() {
    downloads_.clear();
    Plan& plan = plan_.emplace(settings_, constants_);
    for (size_t index = 0; Step & step : steps_) {
      const std::span outputs(step.node.outputs, step.node.output_count);
      const size_t first = plan.launches.size();
      plan.multiply_adds = 0;
      if (std::ranges::any_of(outputs, [](const Tensor* y) { return count_of(*y) != 0; })) step.plan(plan);
      step.launches = plan.launches.size() - first;
      step.report = {step.launches == 0 ? "view" : plan.launches.back().name, 2 * plan.multiply_adds, 0};
      for (size_t output = 0; output < outputs.size(); ++output) {
        const Buffer written = plan.write(step.node, output).buffer;
        if (outputs[output]->is_needed) downloads_.emplace_back(outputs[output], written);
      }
      for (const Tensor* input : std::span(step.node.inputs, step.node.input_count)) {
        if (input != nullptr && last_readers_[input] == index) plan.forget(*input);
      }
      ++index;
    }
  }

  void run() {
    // The device must be done with the host's memory, even after a failure.
    const std::unique_ptr<std::remove_pointer_t<cl_command_queue>, decltype(&clFinish)> at_end(queue_.get(), clFinish);
    for (const auto& [x, buffer] : plan_->uploads) {
      if (bytes_of(*x) == 0) continue;
      check(clEnqueueWriteBuffer(queue_.get(), buffer.get(), CL_FALSE, 0, bytes_of(*x), x->data, 0, nullptr, nullptr),
            "upload a tensor");
    }
    std::vector<Shared<cl_event>> events;
    for (const Plan::Launch& launch : plan_->launches) {
      cl_event event = nullptr;
      check(clEnqueueNDRangeKernel(queue_.get(), launch.kernel.get(), 3, nullptr, launch.items.data(),
                                   launch.group.data(), 0, nullptr, profiles_ ? &event : nullptr),
            "start a kernel");
      if (profiles_) events.emplace_back(event, clReleaseEvent);
    }
    // A read that blocks also tells of a kernel's failure.
    for (const auto& [y, buffer] : downloads_) {
      if (bytes_of(*y) == 0) continue;
      check(clEnqueueReadBuffer(queue_.get(), buffer.get(), CL_TRUE, 0, bytes_of(*y), y->data, 0, nullptr, nullptr),
            "finish a run");
    }
    if (profiles_) take_times(events);
  }

  const weebill_backend_report& report(size_t node) const { return steps_[node].report; }

 private:
  struct Step {
    Node node;
    Planner plan;
    size_t launches = 0;
    weebill_backend_report report = {"none", 0, 0};
  };

  void make_queue(cl_command_queue_properties properties) {
    queue_ = create<clReleaseCommandQueue>("make a queue", clCreateCommandQueue, settings_.device->context(),
                                           settings_.device->id, properties);
  }

  void take_times(const std::vector<Shared<cl_event>>& events) {
    check(clFinish(queue_.get()), "finish a run");
    for (auto event = events.begin(); Step & step : steps_) {
      step.report.nanoseconds = 0;
      for (size_t launch = 0; launch < step.launches; ++launch, ++event) {
        step.report.nanoseconds += ask<cl_ulong>(clGetEventProfilingInfo, event->get(), CL_PROFILING_COMMAND_END) -
                                   ask<cl_ulong>(clGetEventProfilingInfo, event->get(), CL_PROFILING_COMMAND_START);
      }
    }
  }

  Settings settings_;
  Shared<cl_command_queue> queue_;
  bool profiles_ = false;
  std::vector<Step> steps_;
  std::map<const Tensor*, size_t> last_readers_;
  std::map<const Tensor*, Buffer> constants_;
  std::optional<Plan> plan_;
  std::vector<std::pair<const Tensor*, Buffer>> downloads_;
};

struct Context {
  Device* device = Device::all()[0].get();
  std::optional<bool> tunes_for_gpu;
  std::string cache_folder;

  Settings settings() const { return {device, device->tuning(tunes_for_gpu.value_or(device->is_gpu)), cache_folder}; }

  /// By its place in the list, or by a part of its name.
  void choose_device(std::string_view wanted) {
    std::string names;
    for (size_t index = 0; const auto& each : Device::all()) {
      const std::optional<size_t> number = to_number<size_t>(wanted);
      if (number ? number == index : lower_case(each->name).find(lower_case(wanted)) != std::string::npos) {
        device = each.get();
        return;
      }
      names += (index == 0 ? "" : ", ") + std::to_string(index) + ": " + each->name;
      ++index;
    }
    throw Error("there is no device " + in_quotes(wanted) + ". There is " + names);
  }

  void set_option(std::string_view name, std::string_view value) {
    if (name == "device") return choose_device(value);
    if (name == "cache") {
      cache_folder = value;
    } else if (name == "tuning" && is_one_of(value, {"gpu", "cpu"})) {
      tunes_for_gpu = value == "gpu";
    } else {
      throw Error("its options are device, cache, and a tuning of gpu or cpu");
    }
  }
};

/// No exception may reach the host.
const char* failure_of(const auto& work) {
  thread_local std::string sentence;
  try {
    Device::all();
    work();
    return nullptr;
  } catch (const std::bad_alloc&) {
    return "the host is out of memory";
  } catch (const std::exception& error) {
    return (sentence = error.what()).c_str();
  }
}

Region& region(void* executable) { return *static_cast<Region*>(executable); }

}  // namespace
}  // namespace weebill::opencl

const uint32_t weebill_backend_version[2] = {WEEBILL_BACKEND_MAJOR, WEEBILL_BACKEND_MINOR};

const char* weebill_backend_open(weebill_backend* backend) {
  using namespace weebill::opencl;
  backend->supports = [](void*, const weebill_backend_node* node) {
    const Op* const op = find_op(node->op);
    return op != nullptr && op->supports({*node});
  };
  backend->compile = [](void* context, size_t count, Nodes nodes, void** executable_out) {
    return failure_of(
        [&] { *executable_out = new Region(static_cast<Context*>(context)->settings(), {nodes, count}); });
  };
  backend->run = [](void* executable, size_t, Nodes) { return failure_of([&] { region(executable).run(); }); };
  backend->release = [](void* executable) { delete &region(executable); };
  backend->close = [](void* context) { delete static_cast<Context*>(context); };
  backend->set_option = [](void* context, const char* name, const char* value) {
    return failure_of([&] { static_cast<Context*>(context)->set_option(name, value); });
  };
  backend->device_name = [](void*, size_t index) {
    const char* name = nullptr;
    failure_of([&] { name = index < Device::all().size() ? Device::all()[index]->name.c_str() : nullptr; });
    return name;
  };
  backend->reshape = [](void* executable, size_t, Nodes) { return failure_of([&] { region(executable).reshape(); }); };
  backend->start_profiling = [](void* executable) { return failure_of([&] { region(executable).start_profiling(); }); };
  backend->report = [](void* executable, size_t node, weebill_backend_report* report_out) {
    *report_out = region(executable).report(node);
  };
  return failure_of([&] { backend->context = new Context(); });
}
