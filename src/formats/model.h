#pragma once

#include <cstddef>
#include <deque>
#include <map>
#include <string>
#include <vector>

#include "formats/file.h"
#include "graph/graph.h"
#include "operators/weights_cache.h"

namespace weebill::formats {

/// Far above what real models need.
inline constexpr size_t kMaxNodes = 1'000'000;
inline constexpr size_t kMaxNesting = 16;
inline constexpr size_t kDefaultMemoryLimit = size_t{8} << 30;

/// An input or an output.
struct Port {
  std::string name;
  graph::ValueId id = graph::kNoValue;
  /// As the file declares it.
  graph::Shape shape = graph::Shape::unknown();
  /// For each axis, the name of its size, or nothing.
  std::vector<std::string> symbols = {};
  std::string alias = {};
};

/// A loaded model, which sessions share and don't change.
struct Model {
  const char* format = "";
  std::vector<Port> inputs;
  std::vector<Port> outputs;
  /// The nodes of the file, nested ones too, after one that stands for its inputs and outputs.
  std::vector<graph::Origin> operators;

  // What the graph points into.
  std::deque<File> files;
  std::deque<std::string> texts;
  std::vector<Shared<Buffer>> scales;

  size_t folding_budget = 0;
  graph::Graph graph;
  WeightsCache packed_weights;

  const char* keep(std::string_view text) { return texts.emplace_back(text).c_str(); }
  /// Lets the system drop the pages of the files.
  void release_files() const;
  /// Optimizes the graph, and frees the constants that it no longer reads.
  void optimize();
};

/// Collects the operators that a model has and the library lacks, to refuse them all at once.
class MissingOperators {
 public:
  void add(std::string_view type, std::string_view node_name);
  /// `version` completes "the model, of ...,".
  void refuse_any(const std::string& version) const;

 private:
  std::map<std::string, std::vector<std::string>> nodes_;
};

// Each fills a model whose first file is the source, and throws a Refusal.

/// External weights are looked for beside `path`, which is empty for a model in memory.
void import_onnx(Model& model, const std::string& path);
/// An empty `signature` means the main subgraph.
void import_tflite(Model& model, std::string_view signature);

}  // namespace weebill::formats
