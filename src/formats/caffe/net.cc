#include "formats/caffe/net.h"

#include <algorithm>
#include <map>

#include "builder/expressions.h"

namespace weebill::formats::caffe {
namespace {

// The types of the list `layers`, at their numbers, and what became of each.
// clang-format off
constexpr std::string_view kOldTypes[] = {
    "NONE", "ACCURACY", "BNLL", "CONCAT", "CONVOLUTION", "DATA", "DROPOUT", "EUCLIDEAN_LOSS", "FLATTEN", "HDF5_DATA",
    "HDF5_OUTPUT", "IM2COL", "IMAGE_DATA", "INFOGAIN_LOSS", "INNER_PRODUCT", "LRN", "MULTINOMIAL_LOGISTIC_LOSS",
    "POOLING", "RELU", "SIGMOID", "SOFTMAX", "SOFTMAX_LOSS", "SPLIT", "TANH", "WINDOW_DATA", "ELTWISE", "POWER",
    "SIGMOID_CROSS_ENTROPY_LOSS", "HINGE_LOSS", "MEMORY_DATA", "ARGMAX", "THRESHOLD", "DUMMY_DATA", "SLICE", "MVN",
    "ABSVAL", "SILENCE", "CONTRASTIVE_LOSS", "EXP", "DECONVOLUTION"};
constexpr std::pair<int64_t, std::string_view> kNewTypes[] = {
    {3, "Concat"}, {4, "Convolution"}, {6, "Dropout"}, {8, "Flatten"}, {14, "InnerProduct"}, {17, "Pooling"},
    {18, "ReLU"}, {19, "Sigmoid"}, {20, "Softmax"}, {22, "Split"}, {23, "TanH"}, {25, "Eltwise"}, {26, "Power"},
    {30, "ArgMax"}, {31, "Threshold"}, {33, "Slice"}, {35, "AbsVal"}, {36, "Silence"}, {38, "Exp"},
    {39, "Deconvolution"}};
// clang-format on

std::string_view old_type_of(const Message& layer) {
  if (layer.has({"layer", 1})) unsupported("its layers are of Caffe's first version: upgrade the file with Caffe");
  const int64_t number = layer.choice({"type", 5}, kOldTypes);
  for (const auto& [known, type] : kNewTypes) {
    if (known == number) return type;
  }
  return kOldTypes[number > 0 && number < std::ssize(kOldTypes) ? number : 0];
}

std::vector<Layer> layers_of(const Message& net) {
  std::vector<Layer> layers;
  for (const bool is_old : {true, false}) {
    const auto key = [&](std::string_view name, uint32_t number, uint32_t old) {
      return Key{name, is_old ? old : number};
    };
    net.each_message(is_old ? Key{"layers", 2} : Key{"layer", 100}, [&](const Message& message) {
      Layer& layer = layers.emplace_back(Layer{message.string(key("name", 1, 4)),
                                               is_old ? old_type_of(message) : message.string({"type", 2}),
                                               message.strings(key("bottom", 3, 2)),
                                               message.strings(key("top", 4, 3)),
                                               {},
                                               message,
                                               is_old});
      message.each_message(key("blobs", 7, 6), [&](const Message& blob) { layer.blobs.push_back(blob); });
    });
  }
  return layers;
}

/// What decides which layers a net has. The phase is always TEST.
struct State {
  int64_t level;
  std::vector<std::string_view> stages;

  bool meets(const Message& rule) const {
    constexpr std::string_view kPhases[] = {"TRAIN", "TEST"};
    const auto is_on = [&](std::string_view stage) { return std::ranges::binary_search(stages, stage); };
    return rule.choice({"phase", 1}, kPhases, 1) == 1 && level >= rule.integer({"min_level", 2}, level) &&
           level <= rule.integer({"max_level", 3}, level) && std::ranges::all_of(rule.strings({"stage", 4}), is_on) &&
           std::ranges::none_of(rule.strings({"not_stage", 5}), is_on);
  }

  bool has(const Layer& layer) const {
    const auto meets_any = [&](Key rules) {
      bool is_met = false;
      layer.message.each_message(rules, [&](const Message& rule) { is_met |= meets(rule); });
      return is_met;
    };
    const Key include = {"include", layer.is_old ? 32U : 8U};
    return layer.message.has(include) ? meets_any(include) : !meets_any({"exclude", layer.is_old ? 33U : 9U});
  }
};

std::vector<Integers> shapes_in(const Message& message, Key key) {
  std::vector<Integers> shapes;
  message.each_message(key, [&](const Message& shape) { shapes.push_back(shape.integers({"dim", 1})); });
  return shapes;
}

/// There is no shape, one for all, or one for each.
void add_inputs(std::vector<Port>& ports, const std::vector<std::string_view>& names,
                const std::vector<Integers>& shapes) {
  if (shapes.size() > 1 && shapes.size() != names.size())
    refuse("it declares ", names.size(), " inputs, and ", shapes.size(), " shapes for them");
  for (size_t index = 0; index < names.size(); ++index) {
    ports.push_back({std::string(names[index])});
    if (shapes.empty()) continue;
    const Integers& sizes = shapes[index % shapes.size()];
    if (std::ranges::any_of(sizes, [](int64_t size) { return size < 0; }))
      refuse("the input \"", names[index], "\" has a negative size: declare any that suits the layers");
    ports.back().shape = to_shape(sizes);
  }
}

}  // namespace

Net::Net(const Message& message) : name(message.string({"name", 1})) {
  std::vector<Integers> shapes = shapes_in(message, {"input_shape", 8});
  const Integers sizes = message.integers({"input_dim", 4});
  if (sizes.size() % 4 != 0) refuse("it has input_dim ", sizes.size(), " times, and not four times for each input");
  for (auto first = sizes.begin(); first != sizes.end(); first += 4) shapes.emplace_back(first, first + 4);
  add_inputs(inputs, message.strings({"input", 3}), shapes);

  const Message given = message.message({"state", 6});
  State state{given.integer({"level", 2}), given.strings({"stage", 3})};
  std::ranges::sort(state.stages);
  for (Layer& layer : layers_of(message)) {
    if (!state.has(layer)) continue;
    if (layer.type == "Input") {
      add_inputs(inputs, layer.tops, shapes_in(layer.message.message({"input_param", 143}), {"shape", 1}));
    } else {
      layers.push_back(std::move(layer));
    }
  }
}

void Net::take_weights(const Message& weights) {
  // Layers that share a name take their blobs in turn.
  std::multimap<std::string_view, std::vector<Message>> blobs;
  for (Layer& layer : layers_of(weights)) {
    if (!layer.blobs.empty()) blobs.emplace(layer.name, std::move(layer.blobs));
  }
  std::map<std::string_view, size_t> namesakes;
  for (const Layer& layer : layers) ++namesakes[layer.name];
  for (Layer& layer : layers) {
    const auto found = blobs.lower_bound(layer.name);
    // An activation in place may have the name of the layer before it.
    const bool is_bare = namesakes[layer.name] > 1 && layer.type == "ReLU";
    if (found != blobs.end() && found->first == layer.name && !is_bare)
      layer.blobs = std::move(blobs.extract(found).mapped());
  }
}

Integers sizes_of_blob(const Message& blob) {
  constexpr Key kOldSizes[] = {{"num", 1}, {"channels", 2}, {"height", 3}, {"width", 4}};
  if (std::ranges::none_of(kOldSizes, [&](Key key) { return blob.has(key); }))
    return blob.message({"shape", 7}).integers({"dim", 1});
  Integers sizes;
  for (const Key key : kOldSizes) sizes.push_back(blob.integer(key));
  return sizes;
}

Tensor read_blob(Builder& builder, const Message& blob, const Shape& shape) {
  const auto of_bytes = [&](Element element, std::string_view bytes) {
    return cast(builder.constant({element}, shape, bytes), Element::kFloat);
  };
  const auto of_list = [&](Element element, const auto& numbers) {
    const std::string_view bytes(at<char>(numbers.data()), std::span(numbers).size_bytes());
    return of_bytes(element, {builder.model().keep(bytes), bytes.size()});
  };
  // NVIDIA's fork has raw bytes.
  if (blob.has({"raw_data", 12})) {
    constexpr std::string_view kTypes[] = {"DOUBLE", "FLOAT", "FLOAT16"};
    constexpr Element kTypesElements[] = {Element::kDouble, Element::kFloat, Element::kHalf};
    const auto type = static_cast<uint64_t>(blob.choice({"raw_data_type", 10}, kTypes));
    if (type >= std::size(kTypes) || blob.text() != nullptr) unsupported("its raw weights are not supported");
    return of_bytes(kTypesElements[type], blob.string({"raw_data", 12}));
  }
  if (blob.has({"double_data", 8})) return of_list(Element::kDouble, blob.reals<double>({"double_data", 8}));
  std::string_view packed;
  protobuf::for_each_field(blob.bytes(), [&](const protobuf::Field& field) {
    if (field.number() == 5 && field.has_bytes()) packed = field.bytes();
  });
  const bool is_whole = !packed.empty() && packed.size() / sizeof(float) == shape.elements();
  return is_whole ? of_bytes(Element::kFloat, packed) : of_list(Element::kFloat, blob.reals({"data", 5}));
}

}  // namespace weebill::formats::caffe
