#include "api/models/model.h"

#include <algorithm>

#include "operators/validation.h"

namespace weebill {
namespace {

using graph::Element;

constexpr std::pair<Element, const char*> kTypes[] = {{Element::kNone, "an unknown type"},
                                                      {Element::kFloat, "float32"},
                                                      {Element::kHalf, "float16"},
                                                      {Element::kInt8, "int8"},
                                                      {Element::kUint8, "uint8"},
                                                      {Element::kInt16, "int16"},
                                                      {Element::kInt32, "int32"},
                                                      {Element::kInt64, "int64"},
                                                      {Element::kBool, "bool"}};

std::vector<weebill_tensor> describe_ports(const graph::Graph& graph, const std::vector<formats::Port>& ports) {
  std::vector<weebill_tensor> tensors;
  for (const formats::Port& port : ports) {
    weebill_tensor& tensor = tensors.emplace_back(describe(graph.values[port.id].type, port.shape));
    tensor.name = port.name.c_str();
    tensor.alias = port.alias.c_str();
    std::ranges::transform(port.symbols, tensor.symbols, &std::string::c_str);
  }
  return tensors;
}

size_t count_weight_bytes(graph::Graph& graph) {
  size_t bytes = 0;
  std::vector<bool> is_counted(graph.values.size());
  for (size_t index = 0; index < graph.nodes.size(); ++index) {
    graph[index].for_each_input([&](size_t, graph::ValueId id) {
      if (graph.values[id].is_constant() && !is_counted[id]) bytes += graph.values[id].bytes().value();
      is_counted[id] = true;
    });
  }
  for (const Shared<graph::Graph>& nested : graph.nested) bytes += count_weight_bytes(*nested);
  return bytes;
}

Status find_port(weebill_model_t model, std::vector<formats::Port> formats::Model::* list, const char* kind,
                 const char* name, size_t* index_out) {
  WEEBILL_TRY(require_pointer("model", model));
  WEEBILL_TRY(require_pointer("name", name));
  WEEBILL_TRY(require_pointer("index_out", index_out));
  const std::vector<formats::Port>& ports = (*model->model).*list;
  auto found = std::ranges::find(ports, name, &formats::Port::name);
  if (found == ports.end() && *name != '\0') found = std::ranges::find(ports, name, &formats::Port::alias);
  *index_out = found - ports.begin();
  return found != ports.end() ? kSuccess : catching([&] {
    std::string names;
    for (const formats::Port& port : ports) names += formats::joined(names.empty() ? "\"" : ", \"", port.name, "\"");
    return invalid("the model has no %s \"%s\". It has %s", kind, name, names.empty() ? "none" : names.c_str());
  });
}

}  // namespace

weebill_tensor describe(const graph::Type& type, const graph::Shape& shape) {
  const auto* found = std::ranges::find(kTypes, type.element, &std::pair<Element, const char*>::first);
  weebill_tensor tensor{"",
                        "",
                        static_cast<weebill_type>((found - kTypes) % std::size(kTypes)),
                        static_cast<int32_t>(shape.rank),
                        {},
                        {},
                        {type.zero_point, type.scaling == graph::Scaling::kPerTensor ? type.scale : 0}};
  if (shape.has_rank()) std::ranges::copy(shape, tensor.shape);
  std::ranges::fill(tensor.symbols, "");
  return tensor;
}

const char* type_name(weebill_type type) {
  return kTypes[static_cast<size_t>(type) < std::size(kTypes) ? static_cast<size_t>(type) : 0].second;
}

Status load(const weebill_source* source, void (*import)(formats::Model&, const weebill_source&),
            weebill_model_t* model_out) {
  WEEBILL_TRY(require_pointer("source", source));
  WEEBILL_TRY(require_pointer("model_out", static_cast<const void*>(model_out)));
  if (source->path == nullptr && source->size != 0) WEEBILL_TRY(require_pointer("the source's data", source->data));
  WEEBILL_TRY(xnn_initialize(nullptr));
  const Status status = catching([&] {
    const auto model = std::make_shared<DescribedModel>();
    model->files.push_back(source->path != nullptr
                               ? formats::File(std::string(source->path))
                               : formats::File(std::string_view(at<char>(source->data), source->size)));
    const std::string_view bytes = model->files[0].bytes();
    if (const char* other = formats::is_tflite(bytes) ? nullptr : formats::describe_other_file(bytes))
      formats::refuse("it is no model. It is ", other);
    model->graph.memory_limit = source->memory_limit != 0 ? source->memory_limit : formats::kDefaultMemoryLimit;
    model->packed_weights.trust_addresses();
    import(*model, *source);
    if ((source->flags & WEEBILL_FLAG_NO_OPTIMIZATION) == 0) model->optimize();

    model->input_tensors = describe_ports(model->graph, model->inputs);
    model->output_tensors = describe_ports(model->graph, model->outputs);
    for (const graph::Origin& origin : std::span(model->operators).subspan(1))
      model->operator_list.push_back({origin.name, origin.type});
    model->info = {model->format,
                   model->inputs.size(),
                   model->input_tensors.data(),
                   model->outputs.size(),
                   model->output_tensors.data(),
                   model->operator_list.size(),
                   model->operator_list.data(),
                   count_weight_bytes(model->graph)};
    *model_out = new weebill_model{model};
    return kSuccess;
  });
  if (status != kSuccess && source->path != nullptr) add_error_context(source->path);
  return status;
}

}  // namespace weebill

using namespace weebill;

void weebill_delete_model(weebill_model_t model) { delete model; }

const weebill_model_info* weebill_describe_model(weebill_model_t model) {
  return model == nullptr ? nullptr : &model->model->info;
}

xnn_status weebill_find_input(weebill_model_t model, const char* name, size_t* index_out) {
  return find_port(model, &formats::Model::inputs, "input", name, index_out);
}

xnn_status weebill_find_output(weebill_model_t model, const char* name, size_t* index_out) {
  return find_port(model, &formats::Model::outputs, "output", name, index_out);
}
