#include "builder/random.h"

#include "formats/tflite/call.h"

namespace weebill::formats::tflite {
namespace {

Random random_of(const Call& c) {
  const auto& seeds = c.options<schema::Seeds>();
  if (seeds.first() == 0 && seeds.second() == 0) return {c.builder, {}};
  constexpr uint64_t kMixer = 0x9E3779B97F4A7C15;
  return {c.builder, static_cast<uint32_t>((seeds.first() * kMixer + seeds.second()) * kMixer >> 32)};
}

}  // namespace

Translations random_operators() {
  static constexpr Translation kRows[] = {
      {"MULTINOMIAL", {1, 1}, [](Call& c) -> Results { return random_of(c).multinomial(c[0], as_list(c[1])); }},
      {"RANDOM_STANDARD_NORMAL", {1, 1}, [](Call& c) -> Results { return random_of(c).normal(c.indices(0)); }},
      {"RANDOM_UNIFORM", {1, 1}, [](Call& c) -> Results { return random_of(c).uniform(c.indices(0)); }},
  };
  return kRows;
}

}  // namespace weebill::formats::tflite
