#include "tools/command/preprocess.h"

#include <algorithm>
#include <utility>

#include "common/text.h"
#include "tools/command/pixels.h"
#include "tools/command/report.h"

namespace weebill::tools {

namespace {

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

/// Fills in the free ones of a height and a width.
void choose_size(std::span<int64_t, 2> sides, const Photo& photo, const weebill_tensor& input,
                 const StatedPixels& stated, const std::string& given) {
  const bool is_fixed = sides[0] >= 0 && sides[1] >= 0;
  const bool is_own = given == "photo";
  std::vector<int64_t> size = is_own
                                  ? std::vector{static_cast<int64_t>(photo.height), static_cast<int64_t>(photo.width)}
                              : given.empty() ? stated.size
                                              : to_numbers<int64_t>(given, ",x").value_or(std::vector<int64_t>{0});
  if (size.empty() && is_fixed) return;
  if (size.empty()) {
    throw UsageError(
        "the input " + in_quotes(input.name) + " has a free height or width, in " + shape_text(describe(input)) +
        ". Give the size that the model was trained at, as --size 224 or --size HEIGHTxWIDTH, or --size photo "
        "for the photo's own");
  }
  if (size.size() > 2 || std::ranges::min(size) < 1)
    throw UsageError("--size takes 224, HEIGHTxWIDTH or photo, not " + given);
  // One number is for whichever sides are free.
  const bool must_agree = !given.empty() && !is_own && (is_fixed || size.size() == 2);
  size.resize(2, size[0]);
  for (size_t side = 0; side < 2; ++side) {
    if (sides[side] < 0) sides[side] = size[side];
    if (must_agree && sides[side] != size[side])
      throw UsageError("--size " + given + " doesn't fit the input " + in_quotes(input.name) + " of " +
                       shape_text(describe(input)));
  }
}

}  // namespace

weebill_tensor with_shape(weebill_tensor input, std::span<const int64_t> shape) {
  if (shape.size() != 3 && shape.size() != 4) throw UsageError("for a photo, --shape takes three sizes or four");
  input.rank = static_cast<int32_t>(shape.size());
  std::ranges::copy(shape, input.shape);
  return input;
}

Array preprocess(const Photo& photo, const weebill_tensor& input, const StatedPixels& stated, const Options& options) {
  const Preprocessing& preprocessing = options.preprocessing;
  const auto [height_axis, channel_axis] = layout_of(input);
  std::vector<int64_t> shape(input.shape, input.shape + input.rank);
  const std::span<int64_t, 2> sides(&shape[height_axis], 2);
  choose_size(sides, photo, input, stated, preprocessing.size);
  const PixelFormat format = choose_pixel_format(input, shape[channel_axis], stated, preprocessing);
  if (shape[0] < 0) shape[0] = 1;
  if (count_elements(sides) > kMostPixels || std::cmp_greater(std::ranges::max(sides), kLongestSide) ||
      uint64_t{count_elements(shape)} * facts_of_number(input.type).bits / 8 > options.most_bytes())
    throw Error("a tensor of " + shape_text(describe(with_shape(input, shape))) +
                " is past the limit on pixels or on memory");
  std::vector<float> numbers(count_elements(shape));
  if (numbers.empty()) return {input, shape, numbers};

  const size_t height = shape[height_axis];
  const size_t width = shape[height_axis + 1];
  const size_t channels = shape[channel_axis];
  const std::vector<float> levels =
      resize(photo, height, width, preprocessing.crop < 0 ? usual_crop(photo, height, width) : preprocessing.crop);
  const size_t pixels = height * width;
  // A batch that is fixed above 1 gets the photo in every place.
  for (size_t index = 0; index < numbers.size(); ++index) {
    const size_t channel = (channel_axis > height_axis ? index : index / pixels) % channels;
    const float* rgb = &levels[(channel_axis > height_axis ? index / channels : index) % pixels * 3];
    const float grey = rgb[1] + 0.299F * (rgb[0] - rgb[1]) + 0.114F * (rgb[2] - rgb[1]);
    numbers[index] = format(channels == 1 ? grey : rgb[format.is_bgr ? 2 - channel : channel], channel);
  }
  return {input, shape, numbers};
}

}  // namespace weebill::tools
