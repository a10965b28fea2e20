// What every entry point does around its operator's own step: check the handle, its kind and its state.
#pragma once

#include <xnnpack.h>

#include <cstdint>

#include "base/memory.h"
#include "base/status.h"
#include "operators/operator.h"

namespace weebill {

/// One kind of operator in the C API, such as convolution2d_nhwc_f32, and the class that implements it. Kinds are told
/// apart by address.
struct KindName {
  const char* name;
};

template <class Op>
struct Kind : KindName {};

}  // namespace weebill

/// The handle that callers hold.
struct xnn_operator {
  enum class State : uint8_t { kNeedsReshape, kNeedsSetup, kReady, kEmpty };

  const weebill::KindName* kind = nullptr;
  weebill::Owned<weebill::Operator> op;
  uint32_t flags = 0;
  State state = State::kNeedsReshape;
};

namespace weebill {

[[nodiscard]] Status require_initialized();

/// Passes `status` on, with the kind's name put before the error sentence if it is a failure.
Status in_context(const KindName& kind, Status status);

[[nodiscard]] Status begin_create(xnn_operator_t* handle_out);
[[nodiscard]] Status end_create(const KindName& kind, Owned<Operator> op, uint32_t flags, xnn_operator_t* handle_out);
[[nodiscard]] Status begin_reshape(const KindName& kind, xnn_operator_t handle);
[[nodiscard]] Status end_reshape(xnn_operator_t handle, Status status);
[[nodiscard]] Status begin_setup(const KindName& kind, xnn_operator_t handle);
[[nodiscard]] Status end_setup(xnn_operator_t handle, Status status);

template <class Op, class... Arguments>
Status create(const Kind<Op>& kind, uint32_t flags, xnn_operator_t* handle_out, const Arguments&... arguments) {
  WEEBILL_TRY(in_context(kind, begin_create(handle_out)));
  Owned<Op> op = make_owned<Op>("an operator");
  WEEBILL_TRY(in_context(kind, op == nullptr ? xnn_status_out_of_memory : op->create(arguments...)));
  return end_create(kind, std::move(op), flags, handle_out);
}

template <class Op, class... Arguments>
Status reshape(const Kind<Op>& kind, xnn_operator_t handle, const Arguments&... arguments) {
  WEEBILL_TRY(begin_reshape(kind, handle));
  return end_reshape(handle, static_cast<Op&>(*handle->op).reshape(arguments...));
}

template <class Op, class... Arguments>
Status setup(const Kind<Op>& kind, xnn_operator_t handle, const Arguments&... arguments) {
  WEEBILL_TRY(begin_setup(kind, handle));
  if (handle->state == xnn_operator::State::kEmpty) return kSuccess;
  return end_setup(handle, static_cast<Op&>(*handle->op).setup(arguments...));
}

/// The one-shot xnn_run_* form. `plan(op)` creates and reshapes the operator, and `bind(op)` sets it up.
template <class Op, class Plan, class Bind>
Status run_once(const Kind<Op>& kind, uint32_t flags, pthreadpool_t pool, Plan plan, Bind bind) {
  WEEBILL_TRY(in_context(kind, require_initialized()));
  Op op;
  WEEBILL_TRY(in_context(kind, plan(op)));
  if (op.is_empty()) return kSuccess;
  WEEBILL_TRY(in_context(kind, bind(op)));
  op.run(Threads(pool, (flags & XNN_FLAG_YIELD_WORKERS) != 0));
  return kSuccess;
}

/// Ends the reshape of an operator that needs no workspace. Either pointer may be NULL.
Status without_workspace(Status status, size_t* workspace_size, size_t* workspace_alignment);

}  // namespace weebill
