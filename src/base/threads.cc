#include "base/threads.h"

#include <cstring>

#include "base/float_mode.h"

namespace weebill {
namespace {

constexpr size_t kMinTaskCycles = 4000;
constexpr size_t kMaxTasksPerThread = 8;

}  // namespace

Threads::Threads(pthreadpool_t pool, bool yield_workers)
    : pool_(pool),
      count_(pool == nullptr ? 1 : pthreadpool_get_threads_count(pool)),
      pool_flags_(yield_workers ? PTHREADPOOL_FLAG_YIELD_WORKERS : 0) {}

size_t Threads::tasks_for(size_t cycles) const {
  if (count_ == 1) return 1;
  const size_t tasks = lesser(cycles / kMinTaskCycles, count_ * kMaxTasksPerThread);
  return tasks > count_ ? round_down(tasks, count_) : greater<size_t>(tasks, 1);
}

void Threads::run(size_t tasks, const void* task, ParallelRegion::Call call) const {
  if (count_ == 1 || tasks <= 1) {
    const KernelFloatMode mode;
    for (size_t index = 0; index < tasks; ++index) call(task, index, 0);
    return;
  }
  if (region_ != nullptr) return region_->run(tasks, task, call);
  struct Job {
    const void* task;
    ParallelRegion::Call call;
  } job{task, call};
  const auto run_task = [](void* erased, size_t index) {
    const KernelFloatMode mode;
    const Job& shared = *static_cast<const Job*>(erased);
    shared.call(shared.task, index, 0);
  };
  pthreadpool_parallelize_1d(pool_, run_task, &job, tasks, pool_flags_);
}

Status Threads::lead(const void* work, Status (*call)(const void* work, const Threads& crew)) const {
  if (count_ == 1 || region_ != nullptr) return call(work, *this);
  Threads members = *this;
  members.count_ = lesser(count_, ParallelRegion::kMaxMembers);
  ParallelRegion crew(members.count_);
  members.region_ = &crew;
  Status status = kSuccess;
  char sentence[kErrorCapacity];
  auto join = [&](size_t member) {
    if (!crew.join(member)) return;
    status = call(work, members);
    crew.dismiss();
    if (status != kSuccess) std::memcpy(sentence, last_error(), kErrorCapacity);
  };
  const auto run_member = [](void* erased, size_t member) { (*static_cast<decltype(join)*>(erased))(member); };
  pthreadpool_parallelize_1d(pool_, run_member, &join, members.count_, pool_flags_);
  return status == kSuccess ? status : fail(status, "%s", sentence);
}

}  // namespace weebill
