// Gives each writing of a blob a name of its own, and has each layer translated.
#include <unordered_set>

#include "common/text.h"
#include "formats/caffe/call.h"
#include "formats/common/cut.h"
#include "formats/common/identify.h"
#include "formats/common/name_scope.h"
#include "formats/importers.h"
#include "model/metadata.h"

namespace weebill::formats::caffe {
namespace {

const Registry<Translation>& registry() {
  static const auto& layers = *new Registry<Translation>{{{}, detection_layers()},
                                                         {{}, elementwise_layers()},
                                                         {{}, shape_layers()},
                                                         {{}, weighted_layers()},
                                                         {{}, window_layers()}};
  return layers;
}

/// It refuses any others, which may be these misspelt.
Message parameters_of(const Layer& layer, const Translation& translation) {
  constexpr uint32_t kFirstOfForks = 145;
  Key own = {translation.parameters.name, layer.is_old ? translation.old_number : translation.parameters.number};
  layer.message.each_key([&](Key key) {
    if (translation.parameters.number == 0 && !own.name.empty() && !layer.is_old && key.number >= kFirstOfForks)
      own.number = key.number;
    bool says_nothing = key.name.ends_with("_param");
    if (says_nothing) layer.message.message(key).each_key([&](Key) { says_nothing = false; });
    if (!key.name.empty() && key.name != own.name && !says_nothing &&
        !is_one_of(key.name, {"name", "type", "bottom", "top", "blobs", "include", "exclude", "phase", "param",
                              "blobs_lr", "weight_decay", "blob_share_mode", "loss_weight", "propagate_down"}))
      unsupported("its field ", key.name, " is not supported");
  });
  return layer.message.message(own);
}

/// A net, cut as the user has asked.
class Importer {
 public:
  Importer(Net& net, const Cut& cut) : net_(net) {
    for (const Port& input : net.inputs) write(input.name);
    for (Layer& layer : net.layers) {
      for (std::string_view& bottom : layer.bottoms) {
        if (!latest_.contains(bottom))
          refuse("the layer \"", layer.name, "\" reads \"", bottom, "\", which no input or earlier layer gives",
                 net.inputs.empty() ? ". Weights from training need the prototxt that deploys them" : "");
        bottom = latest_[bottom];
      }
      for (std::string_view& top : layer.tops) top = write(top);
    }
    choose_ports(cut);
    MissingOperators missing;
    for (const Layer& layer : net.layers) registry().note_if_missing("", layer.type, 0, layer.name, missing);
    missing.refuse_any(inputs_.empty() ? "Caffe's training, since it declares no inputs" : "Caffe");
    if (outputs_.empty()) refuse("the model has no outputs");
  }

  /// With free sizes, an input keeps only the size of its channels.
  void import(Model& model, bool frees_sizes) const {
    Builder builder(model);
    NameScope names;
    for (auto [name, port] : inputs_) {
      if (frees_sizes && port.shape.has_rank()) {
        Shape shape = Shape::unknown(port.shape.least_rank());
        if (shape.rank > 1) shape[1] = port.shape.size(1);
        port.shape = shape;
      }
      names.bind(name, add_input(builder, port, {Element::kFloat}));
    }
    for (const Layer& layer : net_.layers)
      builder.at_node(layer.name, layer.type, [&] { translate(builder, layer, names); });
    for (const auto& [name, port] : outputs_) add_output(builder, port, names.find(name));
  }

 private:
  using NamedPorts = std::vector<std::pair<std::string_view, Port>>;

  /// Later writings have a null character and a number after the blob's name.
  std::string_view write(std::string_view blob) {
    const auto [place, is_first] = latest_.emplace(blob, blob);
    if (!is_first) place->second = renamed_.emplace_back(joined(blob, std::string(1, '\0'), renamed_.size()));
    return place->second;
  }

  /// A blob after all that works on it in place, or else the first top of a layer.
  std::string_view find(std::string_view name) const {
    if (latest_.contains(name)) return latest_.at(name);
    const auto layer = std::ranges::find(net_.layers, name, &Layer::name);
    if (layer == net_.layers.end() || layer->tops.empty()) refuse_unknown_tensor(name);
    return layer->tops[0];
  }

  void choose_ports(const Cut& cut) {
    std::vector<NamedNode> nodes;
    std::unordered_set<std::string_view> read;
    for (const Layer& layer : net_.layers) {
      nodes.push_back({layer.name, layer.bottoms, layer.tops});
      read.insert(layer.bottoms.begin(), layer.bottoms.end());
    }
    for (const std::string& name : cut.outputs) outputs_.emplace_back(find(name), Port{name});
    for (const Layer& layer : net_.layers) {
      for (const std::string_view top : layer.tops) {
        const std::string_view blob = top.substr(0, top.find('\0'));
        if (cut.outputs.empty() && !read.contains(top) && find(blob) == top)
          outputs_.emplace_back(top, Port{std::string(blob)});
      }
    }
    std::vector<std::string_view> starts;
    for (const Cut::Input& input : cut.inputs) {
      const auto declared = std::ranges::find(net_.inputs, input.name, &Port::name);
      const bool is_declared = declared != net_.inputs.end();
      inputs_.emplace_back(starts.emplace_back(is_declared ? declared->name : find(input.name)),
                           is_declared ? *declared : input.port());
    }
    std::vector<std::string_view> ends;
    for (const auto& output : outputs_) ends.push_back(output.first);
    keep_needed(net_.layers, needed_nodes(nodes, starts, ends));
    read = {ends.begin(), ends.end()};
    for (const Layer& layer : net_.layers) read.insert(layer.bottoms.begin(), layer.bottoms.end());
    for (const Port& input : net_.inputs) {
      if ((cut.is_empty() || read.contains(input.name)) && std::ranges::count(starts, input.name) == 0)
        inputs_.emplace_back(input.name, input);
    }
    given_ = {starts.begin(), starts.end()};
  }

  void translate(Builder& builder, const Layer& layer, NameScope& names) const {
    const Translation& translation = *registry().find("", layer.type, 0);
    Call call{Parameters(parameters_of(layer, translation)), builder, layer, {}};
    for (const std::string_view bottom : layer.bottoms) call.inputs.push_back(names.find(bottom));
    if (call.inputs.empty() || call.inputs.size() > translation.most_inputs)
      refuse("it has ", call.inputs.size(), " bottoms");
    const Results results = translation.translate(call);
    call.refuse_unread();
    if (call.has_more_blobs())
      refuse("the weights don't match: they have ", layer.blobs.size(), " blobs for it, not ", call.blobs_read);
    if (layer.tops.size() > results.size()) unsupported("its top ", results.size(), " is not supported");
    for (size_t index = 0; index < layer.tops.size(); ++index) {
      if (!given_.contains(layer.tops[index])) names.bind(layer.tops[index], results[index]);
    }
  }

  Net& net_;
  std::unordered_map<std::string_view, std::string_view> latest_;
  std::deque<std::string> renamed_;
  NamedPorts inputs_;
  NamedPorts outputs_;
  /// The blobs at which it is cut.
  std::unordered_set<std::string_view> given_;
};

void import(Model& model) {
  const protobuf::Document document(model.files[0].bytes());
  Net net(document.root());
  std::optional<protobuf::Document> weights;
  if (model.files.size() > 1) {
    const File& file = model.files[1];
    try {
      if (const char* other = describe_other_file(file.bytes())) refuse("it is ", other);
      if (identify(file.bytes()) != Format::kCaffe) refuse("it is a model of another format");
      protobuf::refusing_damage("it is", [&] { net.take_weights(weights.emplace(file.bytes()).root()); });
    } catch (Refusal& refusal) {
      refusal.sentence = joined("the weights", file.path().empty() ? "" : " in ", file.path(), ": ", refusal.sentence);
      throw;
    }
  }
  const Importer importer(net, model.cut);
  model.format = "Caffe";
  add_standard_metadata(model, "name", net.name);

  // The declared sizes must suit the weights, and are what the ports show.
  std::vector<Port> declared[2];
  {
    Model trial;
    trial.graph.memory_limit = model.graph.memory_limit;
    importer.import(trial, false);
    std::tie(declared[0], declared[1]) = std::tie(trial.inputs, trial.outputs);
  }
  importer.import(model, true);
  for (size_t side = 0; std::vector<Port>* const ports : {&model.inputs, &model.outputs}) {
    for (size_t index = 0; index < ports->size(); ++index) (*ports)[index].shape = declared[side][index].shape;
    ++side;
  }
}

}  // namespace
}  // namespace weebill::formats::caffe

void weebill::formats::import_caffe(Model& model) {
  protobuf::refusing_damage("the Caffe model is", [&] { caffe::import(model); });
}
