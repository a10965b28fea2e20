// classify: prints the five likeliest ImageNet classes of each photo.
#include <pthreadpool.h>

#include <cstdio>
#include <exception>
#include <memory>

#include "examples/classify/classifier.h"
#include "tools/files/labels.h"
#include "tools/files/photo.h"

int main(int argc, char** argv) try {
  using namespace weebill::tools;
  if (argc < 4) {
    std::fputs("Usage: classify WEIGHTS.safetensors LABELS.txt PHOTO...\n", stderr);
    return 2;
  }
  classify::Classifier classifier{classify::Weights(argv[1])};
  const std::vector<std::string> labels = load_labels(argv[2], classifier.classes());
  const std::shared_ptr<pthreadpool> pool(pthreadpool_create(/*every core*/ 0), pthreadpool_destroy);
  for (const char* path : std::span(argv + 3, argv + argc)) {
    const std::span<const float> logits = classifier.run(classify::to_input(load_photo(path)), pool.get());
    if (argc > 4) std::printf("%s\n", path);
    for (const auto [index, probability] : best_classes(std::vector<double>(logits.begin(), logits.end()), 5)) {
      std::printf("%5.1f%% %4zu  %s\n", 100 * probability, index, labels[index].c_str());
    }
  }
  return 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
