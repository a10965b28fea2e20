// Preloaded in front of the library, this counts how often a client has it run something.
#include <dlfcn.h>
#include <xnnpack.h>

#include <atomic>

namespace {

std::atomic<int> operator_runs;
std::atomic<int> runtime_runs;

template <class Function>
Function* next(Function& /*like*/, const char* name) {
  return reinterpret_cast<Function*>(dlsym(dlopen("libXNNPACK.so.0.20241108", RTLD_NOW | RTLD_NOLOAD), name));
}

}  // namespace

extern "C" int counted_runs(bool of_runtimes) { return of_runtimes ? runtime_runs : operator_runs; }

xnn_status xnn_run_operator(xnn_operator_t op, pthreadpool_t pool) {
  static auto* const run = next(xnn_run_operator, __func__);
  ++operator_runs;
  return run(op, pool);
}

xnn_status xnn_invoke_runtime(xnn_runtime_t runtime) {
  static auto* const invoke = next(xnn_invoke_runtime, __func__);
  ++runtime_runs;
  return invoke(runtime);
}
