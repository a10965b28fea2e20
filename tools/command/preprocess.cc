#include "tools/command/preprocess.h"

#include <algorithm>

#include "tools/command/report.h"

namespace weebill::tools {

namespace {

constexpr float kWhite = 255;

/// Where the height lies in a shape, and the channels. The width follows the height.
struct Layout {
  size_t height_axis;
  size_t channel_axis;
};

Layout layout_of(const weebill_tensor& input) {
  if (input.rank == 3 || input.rank == 4) {
    const size_t first = input.rank - 3;
    for (const int64_t channels : {3, 1}) {
      if (input.shape[first + 2] == channels) return {first, first + 2};
      if (input.shape[first] == channels) return {first + 1, first};
    }
  }
  throw Error("the input \"" + std::string(input.name) + "\" has the shape " + shape_text(describe(input)) +
              ", which is no picture's: give it a .npy file");
}

/// Turns a level from 0 to 255 into the number that the model takes.
class Scaling {
 public:
  Scaling(const weebill_tensor& input, const Preprocessing& given)
      : mean_(given.mean), deviation_(given.deviation), range_(given.range) {
    const bool is_float = input.type == weebill_type_float32 || input.type == weebill_type_float16;
    if (mean_.empty() && deviation_.empty() && range_ == 0) {
      if (is_float) {
        mean_ = deviation_ = {0.5F};
      } else {
        // The levels are to come out of quantization as they went in.
        const float lowest = input.type == weebill_type_int8 ? INT8_MIN : 0;
        mean_ = {static_cast<float>(input.quantization.zero_point) - lowest};
        deviation_ = {input.quantization.scale == 0 ? 1 : 1 / input.quantization.scale};
        range_ = kWhite;
      }
    }
    if (mean_.empty()) mean_ = {0};
    if (deviation_.empty()) deviation_ = {1};
    if (3 % mean_.size() != 0 || 3 % deviation_.size() != 0)
      throw UsageError("--mean and --std take one number or three");
    if (std::ranges::count(deviation_, 0) != 0) throw UsageError("--std can't be 0");
    if (range_ == 0) range_ = std::max(std::ranges::max(mean_), std::ranges::max(deviation_)) > 1 ? kWhite : 1;
  }

  float operator()(float level, size_t channel) const {
    return (level / (kWhite / range_) - mean_[channel % mean_.size()]) / deviation_[channel % deviation_.size()];
  }

 private:
  std::vector<float> mean_;
  std::vector<float> deviation_;
  float range_;
};

}  // namespace

Array preprocess(const Photo& photo, const weebill_tensor& input, const Preprocessing& preprocessing) {
  const auto [height_axis, channel_axis] = layout_of(input);
  std::vector<int64_t> shape(input.shape, input.shape + input.rank);
  if (shape[height_axis] < 0) shape[height_axis] = static_cast<int64_t>(photo.height);
  if (shape[height_axis + 1] < 0) shape[height_axis + 1] = static_cast<int64_t>(photo.width);
  if (shape[0] < 0) shape[0] = 1;
  std::vector<float> numbers(count_elements(shape));
  if (numbers.empty()) return {input, shape, numbers};

  const size_t height = shape[height_axis];
  const size_t width = shape[height_axis + 1];
  const size_t channels = shape[channel_axis];
  const std::vector<float> levels =
      resize(photo, height, width, preprocessing.crop < 0 ? usual_crop(photo, height, width) : preprocessing.crop);
  const Scaling scaled(input, preprocessing);
  const size_t pixels = height * width;
  // A batch that is fixed above 1 gets the photo in every place.
  for (size_t index = 0; index < numbers.size(); ++index) {
    const size_t channel = (channel_axis > height_axis ? index : index / pixels) % channels;
    const float* rgb = &levels[(channel_axis > height_axis ? index / channels : index) % pixels * 3];
    const float grey = rgb[1] + 0.299F * (rgb[0] - rgb[1]) + 0.114F * (rgb[2] - rgb[1]);
    numbers[index] = scaled(channels == 1 ? grey : rgb[preprocessing.is_bgr ? 2 - channel : channel], channel);
  }
  return {input, shape, numbers};
}

}  // namespace weebill::tools
