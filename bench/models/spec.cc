#include "bench/models/spec.h"

#include <sstream>
#include <stdexcept>

#include "bench/support/number.h"

namespace weebill::bench {
namespace {

auto* network_named(const std::string& name) {
  if (name == "v1") return &mobilenet_v1;
  if (name == "v2") return &mobilenet_v2;
  if (name == "v3") return &mobilenet_v3_large;
  throw std::invalid_argument("the network is \"" + name + "\", not v1, v2 or v3");
}

Element element_named(const std::string& name) {
  if (name == "f32") return Element::kFloat;
  if (name == "f16") return Element::kHalf;
  if (name == "qc8") return Element::kInt8;
  if (name == "qu8") return Element::kUint8;
  throw std::invalid_argument("the type is \"" + name + "\", not f32, f16, qc8 or qu8");
}

}  // namespace

ModelSpec::ModelSpec(const std::string& name) {
  std::istringstream parts(name);
  const auto next_part = [&] {
    std::string part;
    std::getline(parts, part, '/');
    return part;
  };
  auto* const define = network_named(next_part());
  element = element_named(next_part());
  size_t resolution = 224;
  double width = 1;
  while (!parts.eof()) {
    const std::string part = next_part();
    if (part == "reuse") {
      reuses_buffers = true;
    } else if (part == "graph") {
      is_graph = true;
    } else if (part.starts_with('w')) {
      width = parse_number("the width", part.substr(1), 0.01, 8.0);
    } else if (part.starts_with('b')) {
      batch = parse_number<size_t>("the batch", part.substr(1), 1, 1024);
    } else {
      resolution = parse_number<size_t>("the resolution", part, 1, 8192);
    }
  }
  network = define(resolution, width);
}

double ModelSpec::flops() const {
  double sum = 0;
  for (const Layer& layer : network.layers) sum += layer.flops();
  return sum * static_cast<double>(batch);
}

}  // namespace weebill::bench
