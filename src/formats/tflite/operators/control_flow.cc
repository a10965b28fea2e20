// The operators that call subgraphs, and those on resource variables.
#include "builder/control_flow.h"

#include "formats/tflite/call.h"

namespace weebill::formats::tflite {
namespace {

Tensors without_scales(Tensors values) {
  for (Tensor& value : values)
    value = value.type().scaling == Scaling::kPerTensor ? reinterpret(value, {value.element()}) : value;
  return values;
}

/// A branch or a loop passes on the variables after its own values.
Tensors with_variables(const Call& c, Tensors values) {
  values.insert(values.end(), c.variables.values.begin(), c.variables.values.end());
  return values;
}

Tensors take_variables(Call& c, Tensors values) {
  const auto own_end = values.end() - std::ssize(c.variables.values);
  std::copy(own_end, values.end(), c.variables.values.begin());
  values.erase(own_end, values.end());
  return values;
}

Results branch(Call& c) {
  const auto& options = c.options<schema::If>();
  const Tensor condition = as_scalar(c[0]);
  const Tensors all = with_variables(c, c.all_stored());
  const auto call = [&](int64_t subgraph) {
    return with_variables(c,
                          without_scales(c.inline_subgraph(subgraph, take_variables(c, {all.begin() + 1, all.end()}))));
  };
  return take_variables(
      c,
      choose(condition, [&] { return call(options.then_subgraph()); }, [&] { return call(options.else_subgraph()); }));
}

Results loop(Call& c) {
  const auto& options = c.options<schema::While>();
  const auto holds = [&](const Tensors& values) {
    const Tensors results = c.inline_subgraph(options.condition(), values);
    if (results.size() != 1) refuse("its condition has ", results.size(), " outputs");
    return as_scalar(results[0]);
  };
  const Tensors first = c.all_stored();
  const Tensor condition = holds(first);
  return take_variables(c, repeat({}, condition, with_variables(c, first), [&](Tensor, const Tensors& carried) {
                          Tensors next = c.inline_subgraph(options.body(), take_variables(c, carried));
                          const Tensor goes_on = holds(next);
                          for (size_t index = 0; index < std::min(next.size(), first.size()); ++index) {
                            if (next[index].element() == first[index].element())
                              next[index] = reinterpret(next[index], first[index].type());
                          }
                          return Iteration{with_variables(c, next), goes_on};
                        }));
}

Results call_once(Call& c) {
  c.variables.once([&] { c.inline_subgraph(c.options<schema::CallOnce>().subgraph(), {}); });
  return Tensors();
}

Results assign(Call& c) {
  c.variables.assign(c[0], c.stored(1));
  return Tensors();
}

}  // namespace

Translations control_flow_operators() {
  static constexpr Translation kRows[] = {
      {"ASSIGN_VARIABLE", {1, 1}, assign, false},
      {"CALL_ONCE", {1, 1}, call_once, false},
      {"IF", {1, 1}, branch, false},
      {"READ_VARIABLE", {1, 1}, [](Call& c) -> Results { return c.variables.read(c[0]); }},
      {"VAR_HANDLE", {1, 1}, [](Call& c) -> Results { return c.variables.handle(c.op.options_as_VarHandle()); }},
      {"WHILE", {1, 1}, loop, false},
  };
  return kRows;
}

}  // namespace weebill::formats::tflite
