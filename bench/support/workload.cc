#include "bench/support/workload.h"

#include <utility>

namespace weebill::bench {

Workload::Workload(Library side, size_t threads) : Workload(side, make_pool(threads)) {}

Workload::Workload(Library side, std::shared_ptr<pthreadpool> owned_pool)
    : library(side),
      pool(owned_pool.get()),
      run([this] { XNN_CALL(library, xnn_run_operator, op, pool); }),
      owned_pool_(std::move(owned_pool)) {}

Workload::~Workload() {
  if (op != nullptr) XNN(library, xnn_delete_operator)(op);
}

void* Workload::input(Element element, size_t count) {
  tensors_.emplace_back(element, count).randomize(inputs_++);
  return tensors_.back().data();
}

void* Workload::input(Element element, size_t count, double low, double high) {
  tensors_.emplace_back(element, count).randomize(inputs_++, low, high);
  return tensors_.back().data();
}

void* Workload::output(Element element, size_t count, std::optional<double> tolerance) {
  outputs_.push_back({tensors_.size(), tolerance.value_or(operator_tolerance(element))});
  return tensors_.emplace_back(element, count).data();
}

void* Workload::scratch(size_t bytes) { return tensors_.emplace_back(Element::kUint8, bytes).data(); }

void Workload::check_outputs(const Workload& peer) const {
  if (outputs_.empty()) throw std::runtime_error("the case has no output to check");
  for (size_t index = 0; index < outputs_.size(); ++index) {
    const auto [tensor, tolerance] = outputs_[index];
    check_agreement("output " + std::to_string(index), tensors_[tensor], peer.tensors_[peer.outputs_[index].tensor],
                    tolerance);
  }
}

}  // namespace weebill::bench
