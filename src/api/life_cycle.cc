#include "api/life_cycle.h"

#include "operators/validation.h"

namespace weebill {
namespace {

using State = xnn_operator::State;

Status require_kind(const KindName& kind, xnn_operator_t handle) {
  if (handle == nullptr) return invalid("%s: the operator is NULL", kind.name);
  if (handle->kind != &kind) return invalid("%s: the operator is of another type, %s", kind.name, handle->kind->name);
  return kSuccess;
}

Status out_of_order(xnn_operator_t handle, const char* step, const char* missing_step) {
  return fail(xnn_status_invalid_state, "%s: %s needs a successful %s first", handle->kind->name, step, missing_step);
}

}  // namespace

Status in_context(const KindName& kind, Status status) {
  if (status != kSuccess) add_error_context(kind.name);
  return status;
}

Status begin_create(xnn_operator_t* handle_out) {
  WEEBILL_TRY(require_initialized());
  return require_pointer("the pointer that receives the operator", static_cast<const void*>(handle_out));
}

Status end_create(const KindName& kind, Owned<Operator> op, uint32_t flags, xnn_operator_t* handle_out) {
  Owned<xnn_operator> handle = make_owned<xnn_operator>("an operator");
  if (handle == nullptr) return in_context(kind, xnn_status_out_of_memory);
  *handle = {&kind, std::move(op), flags};
  *handle_out = handle.release();
  return kSuccess;
}

Status begin_reshape(const KindName& kind, xnn_operator_t handle) {
  WEEBILL_TRY(require_kind(kind, handle));
  handle->state = State::kNeedsReshape;
  return kSuccess;
}

Status end_reshape(xnn_operator_t handle, Status status) {
  if (status == kSuccess) handle->state = handle->op->is_empty() ? State::kEmpty : State::kNeedsSetup;
  return in_context(*handle->kind, status);
}

Status begin_setup(const KindName& kind, xnn_operator_t handle) {
  WEEBILL_TRY(require_kind(kind, handle));
  return handle->state == State::kNeedsReshape ? out_of_order(handle, "setup", "reshape") : kSuccess;
}

Status end_setup(xnn_operator_t handle, Status status) {
  handle->state = status == kSuccess ? State::kReady : State::kNeedsSetup;
  return in_context(*handle->kind, status);
}

Status without_workspace(Status status, size_t* workspace_size, size_t* workspace_alignment) {
  if (status != kSuccess) return status;
  if (workspace_size != nullptr) *workspace_size = 0;
  if (workspace_alignment != nullptr) *workspace_alignment = 1;
  return kSuccess;
}

}  // namespace weebill

using namespace weebill;

xnn_status xnn_run_operator(xnn_operator_t op, pthreadpool_t threadpool) {
  WEEBILL_TRY(require_pointer("the operator to run", op));
  if (op->state == State::kNeedsReshape) return out_of_order(op, "run", "reshape");
  if (op->state == State::kNeedsSetup) return out_of_order(op, "run", "setup");
  if (op->state == State::kReady) op->op->run(Threads(threadpool, (op->flags & XNN_FLAG_YIELD_WORKERS) != 0));
  return kSuccess;
}

xnn_status xnn_delete_operator(xnn_operator_t op) {
  WEEBILL_TRY(require_initialized());
  WEEBILL_TRY(require_pointer("the operator to delete", op));
  Destroy()(op);
  return kSuccess;
}
