#pragma once

#include <atomic>
#include <memory>
#include <mutex>

#include "python/gil.h"

namespace weebill::python {

/// A session that Python's threads take turns on, and that goes on in a forked child. Calls need the GIL.
class SharedSession {
 public:
  SharedSession(const tools::Model& model, size_t threads, uint32_t flags, tools::Backends backends)
      : threads_(threads), flags_(flags), backends_(std::move(backends)) {
    current_ = without_gil([&](NoGil&) { return std::make_shared<Instance>(*this, model); });
  }

  const tools::Model& model() const { return current_->session.model; }

  /// Calls work(const Session&) without the GIL. A signal can end the wait for its turn, and a run.
  template <class Work>
  void use(Work work) {
    if (current_->generation != os::process_generation()) recover_from_fork();
    const std::shared_ptr<Instance> instance = current_;
    without_gil([&](NoGil& no_gil) {
      const Turn turn(*instance, no_gil);
      const auto should_stop = [](void* context) { return static_cast<NoGil*>(context)->is_interrupted(); };
      tools::check(
          weebill_set_interrupt(instance->session.get(), no_gil.handles_signals() ? +should_stop : nullptr, &no_gil));
      work(instance->session);
    });
  }

 private:
  /// Each call owns it too. So in a forked child, one that a lost thread was using shows that, and is never deleted.
  struct Instance {
    Instance(const SharedSession& owner, const tools::Model& model)
        : session(model, owner.threads_, owner.flags_, owner.backends_) {}

    uint32_t generation = os::process_generation();
    tools::Session session;
    std::timed_mutex mutex;
    std::atomic<std::thread::id> user;
  };

  class Turn {
   public:
    Turn(Instance& instance, NoGil& no_gil) : user_(instance.user), lock_(instance.mutex, std::defer_lock) {
      if (user_.load(std::memory_order_relaxed) == std::this_thread::get_id())
        throw tools::Error("a signal handler can't use the session whose run it has interrupted");
      while (!lock_.try_lock() && !lock_.try_lock_for(NoGil::kSignalInterval)) {
        if (no_gil.is_interrupted()) throw tools::Error("the wait for the session was interrupted");
      }
      user_.store(std::this_thread::get_id(), std::memory_order_relaxed);
    }
    Turn(const Turn&) = delete;
    ~Turn() { user_.store({}, std::memory_order_relaxed); }

   private:
    std::atomic<std::thread::id>& user_;
    std::unique_lock<std::timed_mutex> lock_;
  };

  /// The child has neither the pool's threads nor any that was in a call.
  void recover_from_fork() {
    if (current_.use_count() == 1 && current_->session.threads() == 1) {
      current_->generation = os::process_generation();
      return;
    }
    auto fresh = std::make_shared<Instance>(*this, model());
    tools::check(weebill_copy_state(fresh->session.get(), current_->session.get()));
    current_ = std::move(fresh);
  }

  size_t threads_;
  uint32_t flags_;
  tools::Backends backends_;
  std::shared_ptr<Instance> current_;
};

}  // namespace weebill::python
