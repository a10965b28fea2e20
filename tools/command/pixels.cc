#include "tools/command/pixels.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "common/element.h"
#include "common/text.h"

namespace weebill::tools {

namespace {

constexpr float kWhite = 255;

[[noreturn]] void ask_for_pixels(const weebill_tensor& input, const std::string& cause) {
  std::string choices;
  for (const PixelPreset& preset : pixel_presets())
    choices += (choices.empty() ? "" : ", ") + std::string(preset.name) + " (" + preset.effect + ")";
  throw UsageError("the numbers that pixels have in " + in_quotes(input.name) + " aren't known, since " + cause +
                   ". Give --pixels " + choices + ", or give --range, --mean and --std");
}

/// The real numbers that an integer input can hold.
struct Steps {
  explicit Steps(const weebill_tensor& input) : size(input.quantization.scale == 0 ? 1 : input.quantization.scale) {
    const ElementFacts& element = facts_of_number(input.type);
    const double count = std::ldexp(1, element.bits);
    lowest = ((element.kind == NumberKind::kSigned ? -count / 2 : 0) - input.quantization.zero_point) * size;
    highest = lowest + (count - 1) * size;
  }

  /// Whether a photo would survive, neither clipped away nor rounded to a few shades.
  bool suit(const PixelFormat& format, size_t channels) const {
    for (size_t channel = 0; channel < channels; ++channel) {
      const auto [low, high] = std::minmax<double>({format(0, channel), format(kWhite, channel)});
      if (high - low < 16 * size || std::min(high, highest) - std::max(low, lowest) < 0.75 * (high - low)) return false;
    }
    return true;
  }

  /// Whether they run from black to white by one of the usual conventions, so that each step is a level.
  bool are_levels() const {
    constexpr std::pair<double, double> kUsualRanges[] = {{0, 1}, {-1, 1}, {0, 255}, {-128, 127}};
    return std::ranges::any_of(kUsualRanges, [&](const auto& range) {
      return std::max(std::abs(lowest - range.first), std::abs(highest - range.second)) <= 2.5 * size;
    });
  }

  double size;
  double lowest;
  double highest;
};

/// The levels come out of quantization as they went in, less 128 in a signed byte.
PixelFormat stored_as_they_are(const weebill_tensor& input) {
  const float lowest = input.type == weebill_type_int8 ? INT8_MIN : 0;
  return {{static_cast<float>(input.quantization.zero_point) - lowest},
          {input.quantization.scale == 0 ? 1 : 1 / input.quantization.scale},
          kWhite};
}

PixelFormat from_options(const PixelPreset& preset, const Preprocessing& given) {
  PixelFormat format = {given.mean.empty() ? preset.mean : given.mean,
                        given.deviation.empty() ? preset.deviation : given.deviation,
                        given.range == 0 ? preset.range : given.range};
  if (3 % format.mean.size() != 0 || 3 % format.deviation.size() != 0)
    throw UsageError("--mean and --std take one number or three");
  if (std::ranges::count(format.deviation, 0) != 0) throw UsageError("--std can't be 0");
  if (format.range == 0)
    format.range = std::max(std::ranges::max(format.mean), std::ranges::max(format.deviation)) > 1 ? kWhite : 1;
  if (!std::ranges::all_of(std::array{0, 1, 2}, [&](size_t channel) { return std::isfinite(format(kWhite, channel)); }))
    throw UsageError("--range, --mean and --std must be finite");
  return format;
}

PixelFormat choose_levels(const weebill_tensor& input, size_t channels, const StatedPixels& stated,
                          const PixelPreset& preset, const Preprocessing& given) {
  if (!given.mean.empty() || !given.deviation.empty() || given.range != 0) return from_options(preset, given);
  const ElementFacts& element = facts_of_number(input.type);
  const bool is_float = element.kind == NumberKind::kFloat;
  const bool is_plain_integer = !is_float && input.quantization.scale == 0;
  const bool is_preset = !given.preset.empty();
  if (!is_preset && !stated.error.empty()) ask_for_pixels(input, "the model's metadata can't be used: " + stated.error);
  if (!is_preset && !stated.channels.empty() && (stated.channels == "grey") != (channels == 1))
    ask_for_pixels(input, "the model calls it " + stated.channels + ", which its shape isn't");
  if (!is_preset && stated.mean.empty()) {
    if (is_plain_integer || (!is_float && element.bits == 8 && Steps(input).are_levels()))
      return stored_as_they_are(input);
    ask_for_pixels(input, "no metadata states them");
  }

  PixelFormat format = is_preset ? from_options(preset, given) : PixelFormat{stated.mean, stated.deviation, kWhite};
  const std::string source = is_preset ? "--pixels " + given.preset : "the model's normalization";
  if (channels % format.mean.size() != 0 || channels % format.deviation.size() != 0)
    ask_for_pixels(input, source + " is for another number of channels");
  if (is_float || Steps(input).suit(format, channels)) return format;
  // Metadata often repeats the normalization of the float model, or says that bytes need none.
  const bool is_raw = format(0, 0) == 0 && format(kWhite, 0) == kWhite;
  if (is_raw || (is_plain_integer && !is_preset)) return stored_as_they_are(input);
  ask_for_pixels(input, source + " gives numbers that its " + element.numpy_name + " can't hold");
}

}  // namespace

std::span<const PixelPreset> pixel_presets() {
  static const PixelPreset presets[] = {
      {"torchvision", "ImageNet's mean and deviation", {0.485F, 0.456F, 0.406F}, {0.229F, 0.224F, 0.225F}, 0, "rgb"},
      {"keras", "-1 to 1", {0.5F}, {0.5F}, 0, "rgb"},
      {"caffe", "BGR less ImageNet's mean", {103.939F, 116.779F, 123.68F}, {1}, 0, "bgr"},
      {"unit", "0 to 1", {0}, {1}, 1, ""},
      {"raw", "0 to 255", {0}, {1}, kWhite, ""}};
  return presets;
}

PixelFormat choose_pixel_format(const weebill_tensor& input, size_t channels, const StatedPixels& stated,
                                const Preprocessing& given) {
  const auto found = std::ranges::find(pixel_presets(), given.preset, &PixelPreset::name);
  PixelPreset preset = found != pixel_presets().end() ? *found : PixelPreset{"", "", {0}, {1}, 0, ""};
  const std::string order = *preset.channels != '\0' ? preset.channels : stated.channels;
  const bool is_bgr = given.is_bgr || (order == "bgr" && !given.is_rgb);
  if (is_bgr != (order == "bgr")) {
    // A preset's numbers stay with their colours.
    std::ranges::reverse(preset.mean);
    std::ranges::reverse(preset.deviation);
  }
  PixelFormat format = choose_levels(input, channels, stated, preset, given);
  format.is_bgr = is_bgr;
  return format;
}

}  // namespace weebill::tools
