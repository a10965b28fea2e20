#pragma once

#include <stdexcept>
#include <string>
#include <vector>

#include "tools/files/classes.h"
#include "tools/handles.h"

namespace weebill::tools {

/// The command line asks for something that makes no sense.
struct UsageError : std::runtime_error {
  using runtime_error::runtime_error;
};

/// How a photo becomes a tensor.
struct Preprocessing {
  /// The name of a PixelPreset, or nothing.
  std::string preset;
  /// Each has one number, one for each channel, or none for the default.
  std::vector<float> mean;
  std::vector<float> deviation;
  /// What white is before those are applied, or 0 for the default.
  float range = 0;
  /// Below 0 for the default.
  double crop = -1;
  bool is_bgr = false;
  bool is_rgb = false;
  /// For a free height and width: "224", "240x320", "photo", or nothing.
  std::string size;
};

/// Each subcommand reads those that it offers.
struct Options {
  std::string model;
  Extras extras;
  std::string signature;
  size_t memory_limit = 0;
  bool is_unoptimized = false;
  bool skips_winograd = false;
  std::string cache;
  bool skips_checksum = false;
  std::string precision = "fp32";
  std::vector<std::string> backends;
  std::vector<std::string> backend_folders;
  /// As "plugin.option=value".
  std::vector<std::string> backend_options;
  /// "auto", or pairs as "output=input".
  std::vector<std::string> state;
  bool checks = false;
  size_t threads = 0;
  bool prints_json = false;

  /// As "[name=]path" and "[name=]1,3,224,224".
  std::vector<std::string> inputs;
  std::vector<std::string> shapes;
  Preprocessing preprocessing;

  std::string labels;
  bool lacks_background = false;
  /// 0 for the default.
  size_t top = 0;
  std::string output;

  /// Empty for no drawing.
  std::string drawn_graph;

  size_t runs = 0;
  double seconds = 2;
  bool profiles = false;
  std::string trace;

  /// A photo, a folder of samples or a list of them.
  std::string source;
  std::string type = "float32";
  bool halves = false;
  std::string scheme = "int8";
  double percentile = 100;
  std::vector<std::string> kept_float;

  TruthOptions truth;
  std::string other_model;

  /// For a tensor that is made from a file.
  uint64_t most_bytes() const { return memory_limit != 0 ? memory_limit : kUsualMemoryLimit; }

  /// These two warn of what they can't do as asked.
  Model load(uint32_t more_flags = 0) const;
  /// For start() alone.
  Model load_to_run() const;
  Session start(const Model& loaded, uint32_t flags = 0) const;
};

// The subcommands. Each throws if it fails.
void run(const Options& options);
void inspect(const Options& options);
void bench(const Options& options);
void convert(const Options& options);
void quantize(const Options& options);
void accuracy(const Options& options);
void tensor(const Options& options);
void list_backends(const Options& options);
void list(const Options& options);

}  // namespace weebill::tools
