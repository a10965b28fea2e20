// The layers of SSD. A box is its left, top, right and bottom.
#include <cfloat>

#include "builder/indexing.h"
#include "formats/caffe/call.h"
#include "graph/primitives/non_max_suppression.h"
#include "graph/primitives/top_k.h"

namespace weebill::formats::caffe {
namespace {

/// The width and the height of each box of a cell, in pixels.
std::vector<float> sides_of_priors(Call& c) {
  constexpr size_t kMostSizes = 256;
  const std::vector<float> smallest = c.reals({"min_size", 1});
  const std::vector<float> largest = c.reals({"max_size", 2});
  const std::vector<float> given = c.reals({"aspect_ratio", 3});
  if (smallest.empty() || (!largest.empty() && largest.size() != smallest.size()))
    refuse("it needs a min_size, and for each of those one max_size or none");
  if (smallest.size() + given.size() > kMostSizes)
    unsupported("it is past the limit of ", kMostSizes, " sizes and ratios");
  const bool flips = c.flag({"flip", 4}, true);
  std::vector<float> ratios = {1};
  for (const float ratio : given) {
    if (std::ranges::any_of(ratios, [&](float known) { return std::abs(ratio - known) < 1e-6F; })) continue;
    ratios.push_back(ratio);
    if (flips) ratios.push_back(1 / ratio);
  }
  std::vector<float> sides;
  for (size_t index = 0; index < smallest.size(); ++index) {
    sides.insert(sides.end(), 2, smallest[index]);
    if (!largest.empty()) sides.insert(sides.end(), 2, std::sqrt(smallest[index] * largest[index]));
    for (const float ratio : std::span(ratios).subspan(1))
      sides.insert(sides.end(), {smallest[index] * std::sqrt(ratio), smallest[index] / std::sqrt(ratio)});
  }
  return sides;
}

/// It gives [1, 2, numbers]: the boxes of each cell as shares of the image, and then their variances.
Results priors(Call& c) {
  // Pairs are across and then down.
  const auto sizes_of = [](Tensor x) { return reverse(slice(shape_of(ensure_rank(x, 4)), 0, 2), 0); };
  const Tensor cells = sizes_of(c[0]);
  const int64_t side = c.integer({"img_size", 7}, 0);
  const Integers stated = {c.integer({"img_w", 9}, side), c.integer({"img_h", 8}, side)};
  const Tensor image = cast(stated[0] > 0 && stated[1] > 0 ? c.builder.list(stated) : sizes_of(c[1]), Element::kFloat);
  const float step = c.real({"step", 10}, 0);
  const std::array given = {c.real({"step_w", 12}, step), c.real({"step_h", 11}, step)};
  const Tensor steps = given[0] > 0 && given[1] > 0 ? c.builder.floats(given) : image / cast(cells, Element::kFloat);
  const Tensor places = transpose(reverse(all_coordinates(reverse(cells, 0)), 0), {1, 0});
  const Tensor centres = expand_dims((cast(places, Element::kFloat) + c.real({"offset", 13}, 0.5F)) * steps, {1});
  const Tensor halves = reshape(c.builder.floats(sides_of_priors(c)), {-1, 2}) * 0.5;
  Tensor boxes = concatenate({(centres - halves) / image, (centres + halves) / image}, 2);
  if (c.flag({"clip", 5}, true)) boxes = clamp(boxes, {0, 1});
  const std::vector<float> variances = c.reals({"variance", 6});
  const Tensor spread = expand(c.builder.floats(variances.empty() ? std::vector{0.1F} : variances), shape_of(boxes));
  return reshape(concatenate({boxes, ensure_shape(spread, shape_of(boxes))}), {1, 2, -1});
}

/// From codes and priors that broadcast, each with a last axis of 4.
Tensor decode(Call& c, Tensor codes, Tensor boxes, Tensor variances) {
  if (!c.flag({"variance_encoded_in_target", 8}, false)) codes = codes * variances;
  const size_t coding = c.choice({"code_type", 6}, {"", "CORNER", "CENTER_SIZE", "CORNER_SIZE"}, 1);
  if (coding == 1) return boxes + codes;
  const Tensors corners = split(boxes, -1, 2);
  const Tensor sides = corners[1] - corners[0];
  if (coding == 3) return boxes + codes * concatenate({sides, sides}, -1);
  const Tensors parts = split(codes, -1, 2);
  const Tensor centres = parts[0] * sides + (corners[0] + corners[1]) * 0.5;
  const Tensor halves = unary(xnn_unary_exp, parts[1]) * sides * 0.5;
  return concatenate({centres - halves, centres + halves}, -1);
}

/// The values and the places of the best `count` of each row, or of all if that is below 0.
Tensors best_of(Tensor scores, int64_t count) {
  const Tensor all = size_of(scores, -1);
  return scores.builder().add(graph::kTopK, {-1, 1, 0},
                              {scores, count < 0 ? all : minimum(all, static_cast<double>(count))},
                              {{Element::kFloat}, {Element::kInt64}});
}

/// As in OpenCV, it gives [1, 1, rows, 7]: the image, the class, the score and the box. Each image's come best first,
/// and rows of zeros fill it up to keep_top_k for each image.
Results detections(Call& c) {
  c.ignore({{"save_output_param", 5}, {"visualize", 10}, {"visualize_threshold", 11}, {"save_file", 12}});
  if (!c.flag({"normalized_bbox", 1001}, true)) unsupported("boxes in pixels are not supported");
  Builder& builder = c.builder;
  const Tensor batch = size_of(c[0], 0);
  const Tensor classes = builder.list({c.integer({"num_classes", 1}, 0)});
  const Tensor sets = c.flag({"share_location", 2}, true) ? builder.list({1}) : classes;
  const Tensor count = size_of(c[2], -1) / 4;
  const Tensors known = split(
      reshape(pick(ensure_rank(c[2], 3), 0, 0), concatenate({builder.list({2}), count, builder.list({1, 4})})), 0, 2);
  Tensor boxes = decode(c, reshape(c[0], concatenate({batch, count, sets, builder.list({4})})), known[0], known[1]);
  if (c.flag({"clip", 1000}, false)) boxes = clamp(boxes, {0, 1});
  const Tensor is_background = equal(count_to(classes), static_cast<double>(c.integer({"background_label_id", 3}, 0)));
  const Tensor scores =
      transpose(where(is_background, -INFINITY, reshape(c[1], concatenate({batch, count, classes}))), {0, 2, 1});

  Parameters suppression(c.message({"nms_param", 4}));
  if (suppression.real({"eta", 3}, 1) != 1) unsupported("an eta other than 1 is not supported");
  const Tensors best = best_of(scores, suppression.integer({"top_k", 2}, -1));
  const Tensor each = size_of(best[0], 2);
  const Tensor images = expand_dims(count_to(batch), {1});
  const Tensor own_sets = expand_dims(minimum(count_to(classes), sets - 1), {1});
  const Tensor candidates = gather(flatten(boxes, {3}), (expand_dims(images, {2}) * count + best[1]) * sets + own_sets);
  const Tensor kept = apply(graph::kSuppress, {},
                            {flatten(candidates, {2, 3}), flatten(best[0], {2, 2}), each,
                             builder.scalar(suppression.real({"nms_threshold", 1}, 0.3F), Element::kFloat),
                             builder.scalar(c.real({"confidence_threshold", 9}, -FLT_MAX), Element::kFloat)},
                            Type{Element::kInt64});
  suppression.refuse_unread();

  const Tensor all = flatten(best[0], {});
  const Tensor places = pick(kept, 1, 0) * each + pick(kept, 1, 2);
  const Tensor survivors = scatter(filled(shape_of(all), -INFINITY, Element::kFloat), places, gather(all, places));
  const int64_t most = c.integer({"keep_top_k", 7}, -1);
  const Tensors ranked = best_of(reshape(survivors, concatenate({batch, classes * each})), most);
  const Tensor chosen =
      gather(flatten(ranked[1] + images * classes * each, {}), nonzero_places(less(-INFINITY, ranked[0])));
  const auto column = [](Tensor x) { return expand_dims(cast(x, Element::kFloat), {1}); };
  const Tensor rows = concatenate({column(chosen / (classes * each)), column(chosen / each % classes),
                                   column(gather(all, chosen)), gather(flatten(candidates, {3}), chosen)},
                                  1);
  return expand_dims(most < 0 ? rows : with_length(rows, 0, batch * static_cast<double>(most)), {0, 1});
}

constexpr Translation kRows[] = {
    {"DetectionOutput", detections, {"detection_output_param", 0}, 0, 4},
    {"PriorBox", priors, {"prior_box_param", 0}, 0, 2},
};

}  // namespace

Translations detection_layers() { return kRows; }

}  // namespace weebill::formats::caffe
