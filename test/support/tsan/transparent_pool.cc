// ThreadSanitizer can't see how the system's pthreadpool synchronizes, and would take every job for a race. This stands
// in for its one parallel loop. It also deals neighbouring tasks to different threads, where a real pool's first
// thread often does all of a small job and hides the races between its tasks.
#include <pthreadpool.h>

#include <algorithm>
#include <thread>
#include <vector>

void pthreadpool_parallelize_1d(pthreadpool_t pool, pthreadpool_task_1d_t task, void* context, size_t tasks,
                                uint32_t /*flags*/) {
  const size_t threads = std::min(pthreadpool_get_threads_count(pool), tasks);
  const auto run_share = [=](size_t first) {
    for (size_t index = first; index < tasks; index += threads) task(context, index);
  };
  std::vector<std::jthread> workers;
  for (size_t first = 1; first < threads; ++first) workers.emplace_back(run_share, first);
  run_share(0);
}
