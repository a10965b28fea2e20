// classify: prints the five likeliest ImageNet classes of each photo.
#include <pthreadpool.h>

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <exception>
#include <memory>
#include <numeric>

#include "examples/classify/classifier.h"
#include "examples/classify/labels.h"
#include "examples/classify/photo.h"

namespace {

void print_top_five(std::span<const float> logits, const std::vector<std::string>& labels) {
  std::vector<size_t> classes(logits.size());
  std::iota(classes.begin(), classes.end(), 0);
  std::ranges::partial_sort(classes, classes.begin() + 5, std::greater(), [&](size_t index) { return logits[index]; });
  const auto odds = [top = logits[classes[0]]](float logit) { return std::exp(logit - top); };
  double total = 0;
  for (const float logit : logits) total += odds(logit);
  for (const size_t index : std::span(classes).first(5)) {
    std::printf("%5.1f%% %4zu  %s\n", 100 * odds(logits[index]) / total, index, labels[index].c_str());
  }
}

}  // namespace

int main(int argc, char** argv) try {
  if (argc < 4) {
    std::fputs("Usage: classify WEIGHTS.safetensors LABELS.txt PHOTO...\n", stderr);
    return 2;
  }
  classify::Classifier classifier{classify::Weights(argv[1])};
  const std::vector<std::string> labels = classify::load_labels(argv[2], classifier.classes());
  const std::shared_ptr<pthreadpool> pool(pthreadpool_create(/*every core*/ 0), pthreadpool_destroy);
  for (const char* path : std::span(argv + 3, argv + argc)) {
    const std::vector<float> input = to_input(classify::load_photo(path), classify::Classifier::kResolution);
    if (argc > 4) std::printf("%s\n", path);
    print_top_five(classifier.run(input, pool.get()), labels);
  }
  return 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
