#include "bench/models/many_nodes.h"

#include <vector>

#include "bench/support/calls.h"

namespace weebill::bench {

float prepare_many_nodes(size_t count, bool is_chain, bool runs) {
  constexpr Library kLibrary = Library::kWeebill;
  constexpr size_t kElements = 4;
  xnn_subgraph_t subgraph = nullptr;
  XNN_CALL(kLibrary, xnn_create_subgraph, 0, 0, &subgraph);
  const std::shared_ptr<xnn_subgraph> subgraph_owner(subgraph, xnn_delete_subgraph);
  const auto value = [&](const float* data, uint32_t flags) {
    uint32_t id = 0;
    XNN_CALL(kLibrary, xnn_define_tensor_value, subgraph, xnn_datatype_fp32, 1, &kElements, data, XNN_INVALID_VALUE_ID,
             flags, &id);
    return id;
  };
  const auto add = [&](uint32_t a, uint32_t b, uint32_t flags = 0) {
    const uint32_t sum = value(nullptr, flags);
    XNN_CALL(kLibrary, xnn_define_binary, subgraph, xnn_binary_add, nullptr, a, b, sum, 0);
    return sum;
  };
  float ones[kElements] = {1, 1, 1, 1};
  const uint32_t input = value(nullptr, XNN_VALUE_FLAG_EXTERNAL_INPUT);
  std::vector<uint32_t> terms(is_chain ? count : count / 2, input);
  // Each has a constant of its own, or the optimizer would merge them.
  for (size_t index = 0; index < terms.size() && !is_chain; ++index) terms[index] = add(input, value(ones, 0));
  uint32_t sum = terms[0];
  for (size_t index = 1; index < terms.size(); ++index) {
    sum = add(sum, terms[index], index + 1 == terms.size() ? XNN_VALUE_FLAG_EXTERNAL_OUTPUT : 0);
  }

  xnn_runtime_t runtime = nullptr;
  XNN_CALL(kLibrary, xnn_create_runtime, subgraph, &runtime);
  const std::shared_ptr<xnn_runtime> runtime_owner(runtime, xnn_delete_runtime);
  float output[kElements] = {};
  const xnn_external_value ends[] = {{input, ones}, {sum, output}};
  XNN_CALL(kLibrary, xnn_setup_runtime, runtime, 2, ends);
  if (runs) XNN_CALL(kLibrary, xnn_invoke_runtime, runtime);
  return output[0];
}

}  // namespace weebill::bench
