// The pthreadpool wrapper.
#pragma once

#include <pthreadpool.h>

#include <cstddef>

#include "base/arithmetic.h"

namespace weebill {

/// The threads that one run may use. Every task runs under KernelFloatMode.
///
/// How work is cut into tasks may depend on count(). The order in which any one output is summed must not.
class Threads {
 public:
  /// A NULL pool means the calling thread. Workers that yield sleep after a job, where others spin for the next one.
  explicit Threads(pthreadpool_t pool, bool yield_workers = false);

  size_t count() const { return count_; }

  /// How many tasks to cut `cycles` of work into: one if waking the pool would cost more than it saves, else a few per
  /// thread so that a thread that falls behind can be helped. A rough estimate is enough.
  size_t tasks_for(size_t cycles) const;

  /// Calls task(index) for each index below `tasks`. Neighbouring indices mostly run on the same thread.
  template <class Task>
  void for_each(size_t tasks, const Task& task) const {
    run(tasks, &task, [](const void* erased, size_t index) { (*static_cast<const Task*>(erased))(index); });
  }

  /// Calls task(Range) on non-empty ranges that together cover `items`, each of which takes about `cycles_per_item`.
  template <class Task>
  void for_ranges(size_t items, size_t cycles_per_item, const Task& task) const {
    const size_t tasks = lesser(items, tasks_for(items * cycles_per_item));
    for_each(tasks, [&](size_t index) { task(even_part(items, tasks, index)); });
  }

 private:
  using Call = void (*)(const void* task, size_t index);
  void run(size_t tasks, const void* task, Call call) const;

  pthreadpool_t pool_;
  size_t count_;
  bool yield_workers_;
};

}  // namespace weebill
