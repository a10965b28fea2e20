#pragma once

#include <xnnpack.h>
#include <memory>
#include <vector>

#include "bench/models/parameters.h"
#include "bench/support/calls.h"

namespace weebill::bench {

/// A network as a subgraph and its runtime, with a node for each layer.
class Subgraph {
 public:
  /// Ready to run. The arguments must outlive it.
  Subgraph(Library library, const ModelSpec& spec, const Parameters& parameters, pthreadpool_t pool,
           const Tensor& logits, uint32_t flags = 0, xnn_weights_cache_t cache = nullptr);

  void run() const { XNN_CALL(library_, xnn_invoke_runtime, runtime_.get()); }
  /// Each node's seconds in the last run. It needs XNN_FLAG_BASIC_PROFILING.
  std::vector<double> profile() const;

 private:
  Library library_;
  std::shared_ptr<xnn_runtime> runtime_;
};

}  // namespace weebill::bench
