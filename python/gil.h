// Working without the GIL, in a way that a signal can end and that the interpreter's exit survives.
#pragma once

#include <nanobind/nanobind.h>

#include <chrono>
#include <thread>

#include "common/system/process.h"
#include "tools/handles.h"

namespace weebill::python {

/// The thread has let go of the GIL while this lives.
class NoGil {
 public:
  /// Taking the GIL from a busy thread costs 5 ms.
  static constexpr std::chrono::nanoseconds kSignalInterval = std::chrono::milliseconds(100);

  NoGil() = default;
  NoGil(const NoGil&) = delete;
  ~NoGil() { take_gil(); }

  /// Is called once, when the module is imported.
  static void find_main_thread() {
    namespace nb = nanobind;
    main_thread = nb::cast<ThreadId>(nb::module_::import_("threading").attr("main_thread")().attr("ident"));
    const nb::object at_fork = nb::getattr(nb::module_::import_("os"), "register_at_fork", nb::none());
    if (!at_fork.is_none())
      at_fork(nb::arg("after_in_child") = nb::cpp_function([] { main_thread = PyThread_get_thread_ident(); }));
  }

  /// No other thread does.
  bool handles_signals() const { return handles_signals_; }

  /// Runs Python's signal handlers now and then. True if one has raised an exception, which is left pending.
  bool is_interrupted() {
    if (!handles_signals_ || os::coarse_nanoseconds_now() - last_look_ < uint64_t{kSignalInterval.count()})
      return false;
    take_gil();
    const bool has_raised = PyErr_CheckSignals() != 0;
    state_ = PyEval_SaveThread();
    last_look_ = os::coarse_nanoseconds_now();
    return has_raised;
  }

 private:
  using ThreadId = decltype(PyThread_get_thread_ident());

  /// Once the interpreter is exiting, it ends any other thread that asks, by unwinding its stack. That would abort the
  /// process, so the thread sleeps until the process ends.
  void take_gil() const {
    try {
      PyEval_RestoreThread(state_);
    } catch (...) {
      while (true) std::this_thread::sleep_for(std::chrono::hours(1));
    }
  }

  /// The GIL guards it.
  static inline ThreadId main_thread = 0;

  const bool handles_signals_ = PyThread_get_thread_ident() == main_thread;
  uint64_t last_look_ = os::coarse_nanoseconds_now();
  PyThreadState* state_ = PyEval_SaveThread();
};

/// Returns work(NoGil&). What a signal handler has raised takes the place of the Error that it caused.
template <class Work>
auto without_gil(Work work) {
  try {
    NoGil no_gil;
    return work(no_gil);
  } catch (const tools::Error&) {
    if (PyErr_Occurred() != nullptr) throw nanobind::python_error();
    throw;
  }
}

}  // namespace weebill::python
