#include "base/threads.h"

#include "base/float_mode.h"

namespace weebill {
namespace {

constexpr size_t kMinTaskCycles = 4000;
constexpr size_t kMaxTasksPerThread = 8;

}  // namespace

Threads::Threads(pthreadpool_t pool, bool yield_workers)
    : pool_(pool), count_(pool == nullptr ? 1 : pthreadpool_get_threads_count(pool)), yield_workers_(yield_workers) {}

size_t Threads::tasks_for(size_t cycles) const {
  if (count_ == 1) return 1;
  const size_t tasks = lesser(cycles / kMinTaskCycles, count_ * kMaxTasksPerThread);
  return tasks > count_ ? round_down(tasks, count_) : greater<size_t>(tasks, 1);
}

void Threads::run(size_t tasks, const void* task, Call call) const {
  if (count_ == 1 || tasks <= 1) {
    const KernelFloatMode mode;
    for (size_t index = 0; index < tasks; ++index) call(task, index);
    return;
  }
  struct Job {
    const void* task;
    Call call;
  } job{task, call};
  const auto run_task = [](void* erased, size_t index) {
    const KernelFloatMode mode;
    const Job& shared = *static_cast<const Job*>(erased);
    shared.call(shared.task, index);
  };
  pthreadpool_parallelize_1d(pool_, run_task, &job, tasks, yield_workers_ ? PTHREADPOOL_FLAG_YIELD_WORKERS : 0);
}

}  // namespace weebill
