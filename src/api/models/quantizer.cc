#include <cmath>

#include "api/models/session.h"
#include "backends/reals.h"
#include "graph/passes/passes.h"
#include "operators/validation.h"
#include "quantize/watchers.h"
#include "quantize/weights_only.h"

using namespace weebill;

struct weebill_quantizer {
  weebill_quantizer(std::shared_ptr<DescribedModel> model, quantize::Options given, pthreadpool_t with_pool)
      : source(std::move(model)), options(std::move(given)), pool(with_pool) {}
  virtual ~weebill_quantizer() = default;

  virtual void calibrate(std::span<const weebill_array> sample) = 0;
  /// Gives the model its graph, and lists the `layers`, though only if it `measures` where that takes time.
  virtual void rewrite(Model& model, bool measures) = 0;

  weebill_model_t finish(bool measures) {
    const auto model = std::make_shared<DescribedModel>();
    model->source = source;
    model->format = "Weebill";
    model->inputs = source->inputs;
    model->outputs = source->outputs;
    model->operators = source->operators;
    model->metadata = source->metadata;
    layers.clear();
    rewrite(*model, measures);
    std::ranges::sort(layers, {}, [](const weebill_layer_error& layer) {
      return std::isnan(layer.decibels) ? -INFINITY : layer.decibels;
    });
    return publish(model);
  }

  const std::shared_ptr<DescribedModel> source;
  const quantize::Options options;
  pthreadpool_t pool;
  std::vector<weebill_layer_error> layers;
};

namespace {

struct DynamicQuantizer final : weebill_quantizer {
  using weebill_quantizer::weebill_quantizer;

  void calibrate(std::span<const weebill_array> /*sample*/) override { refuse("a dynamic quantizer takes no samples"); }

  void rewrite(Model& model, bool /*measures*/) override {
    for (const auto& [origin, decibels] : quantize::quantize_weights_only(source->graph, options, Threads(pool), model))
      layers.push_back({{origin.name, origin.type}, decibels});
    if (layers.empty()) refuse("it has no large product or table of real numbers to quantize");
  }
};

struct StaticQuantizer final : weebill_quantizer {
  /// The layers' errors are measured on so many samples, of which it keeps copies.
  static constexpr size_t kKeptSamples = 4;

  struct KeptArray {
    std::vector<int64_t> shape;
    std::vector<std::byte> bytes;
  };

  StaticQuantizer(const std::shared_ptr<DescribedModel>& model, quantize::Options given, pthreadpool_t with_pool)
      : weebill_quantizer(model, std::move(given), with_pool),
        calibrator(session.runtime, model->graph.values.size(), options.percentile < 100) {
    start(session, model, calibrator);
  }

  void start(weebill_session& watched, const std::shared_ptr<DescribedModel>& model, graph::Watcher& watcher) const {
    graph::Settings settings = model->settings();
    settings.narrow_gemm = nullptr;
    settings.watcher = &watcher;
    require(watched.create(model, model->graph, settings, pool, 0));
  }

  void calibrate(std::span<const weebill_array> sample) override {
    std::vector<KeptArray> copy;
    for (size_t index = 0; const auto& [type, rank, shape, data] : sample) {
      require(weebill_set_input(&session, index, type, rank, shape, data));
      const Port& port = session.model->inputs[index++];
      const graph::Value& value = session.runtime.value(port.id);
      if (value.type.is_float() &&
          std::ranges::any_of(backends::read_reals(value), [](double number) { return std::isnan(number); })) {
        refuse("the input \"", port.name, "\" holds a NaN");
      }
      if (kept.size() < kKeptSamples)
        copy.push_back({{shape, shape + rank}, {at(value.data), at(value.data, value.bytes().value())}});
    }
    calibrator.start_sample();
    require(session.run());
    if (kept.size() < kKeptSamples) kept.push_back(std::move(copy));
  }

  void measure(graph::Graph& quantized, const quantize::Rewrite& rewrite) {
    weebill_session replay;
    quantize::ErrorMeter meter(replay.runtime, quantized, rewrite);
    start(replay, session.model, meter);
    for (const std::vector<KeptArray>& sample : kept) {
      for (size_t index = 0; index < sample.size(); ++index) {
        require(weebill_set_input(&replay, index, replay.model->input_tensors[index].type, sample[index].shape.size(),
                                  sample[index].shape.data(), sample[index].bytes.data()));
      }
      require(replay.run());
    }
    for (const auto& [index, error] : meter.errors) {
      const graph::Origin& origin = quantized.origins[quantized[index]->number];
      layers.push_back(
          {{origin.name, origin.type}, error.noise == 0 ? INFINITY : 10 * std::log10(error.signal / error.noise)});
    }
  }

  void rewrite(Model& model, bool measures) override {
    if (kept.empty()) refuse("there are no samples to calibrate on");
    const quantize::Rewrite result = quantize::rewrite(source->graph, calibrator.statistics, options, model);
    if (result.layers.empty()) refuse("it has no FP32 convolution or matrix product to quantize, on finite numbers");
    if (measures) measure(model.graph, result);
    require(graph::fuse_blocks(model.graph));
  }

  weebill_session session;
  quantize::Calibrator calibrator;
  std::vector<std::vector<KeptArray>> kept;
};

bool has_node(const graph::Graph& graph, std::string_view name) {
  return std::ranges::any_of(graph.nodes,
                             [&](const graph::Node& node) { return graph.origins[node.number].name == name; }) ||
         std::ranges::any_of(graph.nested, [&](const Shared<graph::Graph>& nested) { return has_node(*nested, name); });
}

/// It takes INT8, and one `other` type.
template <class Quantizer>
Status create(weebill_model_t model, const weebill_quantizer_options* options, Element other,
              weebill_quantizer_t* quantizer_out) {
  WEEBILL_TRY(require_pointer("model", model));
  WEEBILL_TRY(require_pointer("options", options));
  WEEBILL_TRY(require_pointer("quantizer_out", static_cast<const void*>(quantizer_out)));
  WEEBILL_TRY(model->model->require_whole("quantized"));
  const ElementFacts& type = options->type == 0 ? facts(Element::kInt8) : facts_of_number(options->type);
  const double percentile = options->percentile;
  if (type.element != Element::kInt8 && type.element != other)
    return invalid("the type must be int8 or %s, not %s", facts(other).numpy_name, type.numpy_name);
  if (percentile != 0 && !(percentile > 50 && percentile <= 100))
    return invalid("the percentile is %g, and must be above 50 and at most 100", percentile);
  quantize::Options chosen{type.element, percentile == 0 ? 100 : percentile, {}};
  return catching([&] {
    for (size_t index = 0; index < options->kept_count; ++index) {
      WEEBILL_TRY(
          require_pointer("a node's name", options->kept_float == nullptr ? nullptr : options->kept_float[index]));
      if (const std::string& name = *chosen.kept_float.emplace(options->kept_float[index]).first;
          !has_node(model->model->graph, name))
        return invalid("the optimized graph has no node \"%s\". The report of a quantization lists its layers",
                       name.c_str());
    }
    *quantizer_out = new Quantizer(model->model, std::move(chosen), options->pool);
    return kSuccess;
  });
}

}  // namespace

xnn_status weebill_create_quantizer(weebill_model_t model, const weebill_quantizer_options* options,
                                    weebill_quantizer_t* quantizer_out) {
  return create<StaticQuantizer>(model, options, Element::kUint8, quantizer_out);
}

xnn_status weebill_create_dynamic_quantizer(weebill_model_t model, const weebill_quantizer_options* options,
                                            weebill_quantizer_t* quantizer_out) {
  return create<DynamicQuantizer>(model, options, Element::kInt4, quantizer_out);
}

void weebill_delete_quantizer(weebill_quantizer_t quantizer) { delete quantizer; }

xnn_status weebill_calibrate(weebill_quantizer_t quantizer, const weebill_array* sample) {
  WEEBILL_TRY(require_pointer("quantizer", quantizer));
  WEEBILL_TRY(require_pointer("sample", sample));
  return catching([&] {
    quantizer->calibrate({sample, quantizer->source->inputs.size()});
    return kSuccess;
  });
}

xnn_status weebill_quantize(weebill_quantizer_t quantizer, weebill_model_t* model_out,
                            weebill_quantizer_report* report_out) {
  WEEBILL_TRY(require_pointer("quantizer", quantizer));
  WEEBILL_TRY(require_pointer("model_out", static_cast<const void*>(model_out)));
  return catching([&] {
    *model_out = quantizer->finish(report_out != nullptr);
    if (report_out != nullptr) *report_out = {quantizer->layers.size(), quantizer->layers.data()};
    return kSuccess;
  });
}
