#include "formats/tflite/variables.h"

#include "graph/primitives/reshape.h"

namespace weebill::formats::tflite {

Variables::Name Variables::name_of(const schema::VarHandle* options) {
  constexpr size_t kLongestName = 1024;
  const Name name = options == nullptr ? Name() : Name(text_of(options->container()), text_of(options->name()));
  if (name.first.size() + name.second.size() > kLongestName)
    unsupported("a variable's name is longer than the limit of ", kLongestName);
  return name;
}

void Variables::declare(const schema::VarHandle* options, const schema::Tensor& contents, Use use) {
  const auto [place, is_new] = indices_.emplace(name_of(options), variables_.size());
  if (is_new) variables_.push_back({place->first, &contents, use});
  Variable& variable = variables_[place->second];
  if (use > variable.use) std::tie(variable.contents, variable.use) = std::pair(&contents, use);
  variable.is_assigned |= use == Use::kAssigned;
}

void Variables::create() {
  for (Variable& variable : variables_) {
    variable.state =
        builder_.state({element_of(variable.contents->type())}, to_shape(integers_in(variable.contents->shape())));
    values.push_back(variable.state);
  }
}

void Variables::add_transient(const schema::Tensor& tensor) {
  if (transients_.emplace(&tensor, values.size()).second)
    values.push_back(filled(builder_.list(integers_in(tensor.shape())), 0, Element::kFloat));
}

Tensor* Variables::find_transient(const schema::Tensor& tensor) {
  const auto found = transients_.find(&tensor);
  return found != transients_.end() ? &values[found->second] : nullptr;
}

Tensor Variables::handle(const schema::VarHandle* options) const {
  const auto found = indices_.find(name_of(options));
  return builder_.scalar(found != indices_.end() ? static_cast<double>(found->second) : -1, Element::kInt32);
}

size_t Variables::index_of(Tensor handle) const {
  const double index = handle.number().value_or(-1);
  if (!(index >= 0 && index < static_cast<double>(variables_.size())))
    unsupported("its variable is chosen in a run, or no subgraph that names it tells its type");
  return static_cast<size_t>(index);
}

void Variables::assign(Tensor handle, Tensor value) {
  Tensor& current = values[index_of(handle)];
  if (value.element() != current.element())
    refuse("its variable is ", current.type().text().c_str(), ", and is given ", facts(value.element()).name);
  current = reinterpret(value, current.type());
}

void Variables::once(const std::function<void()>& initialize) {
  const Tensors before = values;
  initialize();
  const Tensor has_run = builder_.state({Element::kBool}, {});
  for (size_t index = 0; index < variables_.size(); ++index) {
    Tensor& value = values[index];
    // Weights may be variables that never change.
    if (value == before[index] || (value.is_constant() && !variables_[index].is_assigned && !are_all_assigned_))
      continue;
    const std::span bytes(at<uint8_t>(value.value().data), value.is_constant() ? value.value().bytes().value() : 0);
    const bool is_as_reset = value.is_constant() && before[index] == variables_[index].state &&
                             value.shape() == before[index].shape() && std::ranges::all_of(bytes, std::logical_not());
    value = is_as_reset ? before[index] : where(has_run, ensure_shape(before[index], shape_of(value)), value);
  }
  builder_.save(builder_.scalar(1, Element::kBool), has_run);
}

void Variables::save() {
  // One may have got what another began with, which is about to be overwritten.
  for (size_t index = 0; index < variables_.size(); ++index) {
    if (values[index] != variables_[index].state && values[index].value().source == graph::Source::kState)
      values[index] = apply(graph::kCopy, {}, {values[index]});
  }
  for (size_t index = 0; index < variables_.size(); ++index) {
    const Variable& variable = variables_[index];
    if (values[index] == variable.state || (values[index].is_constant() && !variable.is_assigned && !are_all_assigned_))
      continue;
    if (graph::shapes_differ(values[index].shape(), variable.state.shape()))
      unsupported("the variable \"", variable.name.second, "\" changes its shape from ",
                  variable.state.shape().text().c_str(), " to ", values[index].shape().text().c_str(),
                  ", which is not supported");
    const auto keep = [&] { builder_.save(ensure_shape(values[index], shape_of(variable.state)), variable.state); };
    // A run that gives it another shape then names the variable.
    values[index].shape().is_known() ? keep() : builder_.at_node(variable.name.second, "ASSIGN_VARIABLE", keep);
  }
}

}  // namespace weebill::formats::tflite
