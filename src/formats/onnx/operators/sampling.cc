// The operators that read or write an image at coordinates: grids, regions, and windows that are unfolded or deformed.
#include "builder/indexing.h"
#include "formats/onnx/operators/operators.h"
#include "graph/primitives/grid_sample.h"
#include "graph/primitives/pool_regions.h"

namespace weebill::formats::onnx {
namespace {

using Sampling = graph::GridSampleAttributes;

Results sample_grid(Call& c) {
  const size_t mode = c.opset < 20 ? c.choice("mode", {"bilinear", "nearest", "bicubic"})
                                   : c.choice("mode", {"linear", "nearest", "cubic"});
  const Sampling attributes{static_cast<Sampling::Filter>(mode),
                            static_cast<Sampling::Outside>(c.choice("padding_mode", {"zeros", "border", "reflection"})),
                            c.flag("align_corners") ? Sampling::Units::kCentres : Sampling::Units::kEdges};
  const Element element = c[0].element() == Element::kFloat ? c[1].element() : Element::kDouble;
  const Tensor points = ensure_shape(cast(c[1], element), filled(rank_of(c[0]), -1, Element::kInt64));
  Tensor y = apply(graph::kGridSample, attributes, {cast(c[0], element), points});
  // A cubic overshoots.
  if (const ElementFacts& own = facts(c[0].element()); own.is_integer()) {
    const bool is_signed = own.kind == NumberKind::kSigned;
    const double end = std::ldexp(1, own.bits - (is_signed ? 1 : 0));
    y = minimum(maximum(y, is_signed ? -end : 0), end - 1);
  }
  return cast(y, c[0].element());
}

Results affine_grid(Call& c) {
  const Tensor sizes = slice(c[1], 0, 2);
  const Tensor axes = shape_of(sizes);
  const Tensor theta = ensure_shape(c[0], concatenate({slice(c[1], 0, 0, 1), axes, axes + 1}));
  const Tensor lengths = expand_dims(cast(sizes, theta.element()), {1});
  const Tensor offsets = cast(all_coordinates(sizes), theta.element()) * 2 + 1 - lengths;
  const Tensor points = reverse(offsets / (c.flag("align_corners") ? maximum(lengths - 1, 1) : lengths), 0);
  const Tensor moved = matrix_multiply(slice(theta, 2, 0, -1), points) + slice(theta, 2, -1);
  return reshape(transpose(moved, {0, 2, 1}), concatenate({size_of(theta, 0), sizes, axes}));
}

uint32_t count_of(int64_t number, int64_t least, std::string_view name) {
  if (number < least || number > INT32_MAX) refuse("its ", name, " is ", number);
  return number;
}

Results align_regions(Call& c) {
  const auto count = [&](std::string_view name, int64_t least) {
    return count_of(c.integer(name, least), least, name);
  };
  const bool has_half_pixels = c.choice("coordinate_transformation_mode", {"half_pixel", "output_half_pixel"}) == 0 &&
                               (c.opset >= 16 || c.find("coordinate_transformation_mode") != nullptr);
  return apply(graph::kPoolRegions,
               {static_cast<graph::RegionAttributes::Mode>(c.choice("mode", {"avg", "max"})), count("output_height", 1),
                count("output_width", 1), count("sampling_ratio", 0), has_half_pixels ? 1U : 0U},
               {c[0], c[1] * c.real("spatial_scale", 1), c[2]});
}

Results pool_regions(Call& c) {
  const Integers bins = c.integers("pooled_shape");
  if (bins.size() != 2) refuse("its pooled_shape is no height and width");
  return apply(
      graph::kPoolRegions,
      {graph::RegionAttributes::Mode::kLargestPixel, count_of(bins[0], 1, "height"), count_of(bins[1], 1, "width")},
      {c[0], slice(c[1], 1, 1) * c.real("spatial_scale", 1), cast(pick(c[1], 1, 0), Element::kInt64)});
}

/// A window of any number of axes, with the node's attributes.
struct Unfolding {
  Unfolding(Call& c, Tensor sizes, Tensor kernel) {
    const auto list = [&](std::string_view name, double times, int64_t least) {
      const Tensor count = shape_of(sizes) * times;
      if (c.integers(name).empty()) return filled(count, static_cast<double>(least), Element::kInt64);
      for (const int64_t number : c.integers(name)) count_of(number, least, name);
      return ensure_shape(c.builder.list(c.integers(name)), count);
    };
    const Tensor strides = list("strides", 1, 1);
    const Tensor dilations = list("dilations", 1, 1);
    const Tensor pads = reshape(list("pads", 2, 0), {2, -1});
    const Tensor room =
        sizes + reduce(Reduction::kSum, pads, {0}, false) - (ensure_shape(kernel, shape_of(sizes)) - 1) * dilations - 1;
    places = provided(room / strides + 1, less(-1, room), "its window is larger than its padded image");
    const Tensor origins = all_coordinates(places) * expand_dims(strides, {1}) - expand_dims(pick(pads, 0, 0), {1});
    coordinates = expand_dims(all_coordinates(kernel) * expand_dims(dilations, {1}), {2}) + expand_dims(origins, {1});
  }

  /// How many it has on each axis.
  Tensor places;
  /// [axes, taps, places]
  Tensor coordinates;
};

Results fold_columns(Call& c) {
  const Tensor x = ensure_rank(c[0], 3);
  const Tensor sizes = ensure_rank(c[1], 1);
  const Tensor coordinates = Unfolding(c, sizes, c[2]).coordinates;
  const auto by_axis = [](Tensor list) { return expand_dims(list, {1, 2}); };
  const Tensor is_inside =
      reduce(Reduction::kMinimum, minimum(less(-1, coordinates), less(coordinates, by_axis(sizes))), {0}, false);
  // The padding goes to one pixel more.
  const Tensor pixels = product_of(sizes);
  const Tensor targets =
      where(is_inside, reduce(Reduction::kSum, coordinates * by_axis(strides_of(sizes)), {0}, false), pixels);
  const Tensor planes = concatenate({size_of(x, 0), size_of(x, 1) / size_of(targets, 0)});
  const Tensor columns = reshape(ensure_size(x, 2, size_of(targets, 1)), concatenate({planes, shape_of(targets)}));
  const Tensor sums = scatter(filled(concatenate({pixels + 1, planes}), 0, x.element()), targets,
                              transpose(columns, {2, 3, 0, 1}), graph::Update::kAdd);
  return reshape(transpose(slice(sums, 0, 0, -1), {1, 2, 0}), concatenate({planes, sizes}));
}

Results deformable_convolution(Call& c) {
  const Tensor sizes = slice(shape_of(c[0]), 0, 2);
  Tensor kernel = slice(shape_of(c[1]), 0, 2);
  if (const Tensor stated = c.list("kernel_shape", 5))
    kernel =
        provided(stated, equal(ensure_shape(kernel, shape_of(stated)), stated), "its kernel_shape is not its filter's");
  const Unfolding window(c, sizes, kernel);
  const Tensor batch = size_of(c[0], 0);
  const Tensor offset_groups = c.builder.list({groups_of(c, "offset_group")});
  const Tensor images = batch * offset_groups;
  const Tensor taps = product_of(kernel);
  const Tensor places = product_of(window.places);
  const auto by_tap = [&](Tensor numbers, Tensor count) {
    const Tensor checked = ensure_shape(numbers, concatenate({batch, offset_groups * taps * count, window.places}));
    return reshape(checked, concatenate({images, taps, count, places}));
  };
  const Tensor points = by_tap(c[2], shape_of(sizes)) + transpose(cast(window.coordinates, c[0].element()), {1, 0, 2});
  const Tensor planes = reshape(c[0], concatenate({images, size_of(c[0], 1) / offset_groups, sizes}));
  Tensor columns =
      apply(graph::kGridSample, {Sampling::Filter::kLinear, Sampling::Outside::kZeros, Sampling::Units::kPixels},
            {planes, transpose(reverse(points, 2), {0, 1, 3, 2})});
  if (c[4]) columns = columns * transpose(by_tap(c[4], c.builder.list({1})), {0, 2, 1, 3});
  const Tensor groups = c.builder.list({groups_of(c)});
  const Tensor depth = size_of(c[1], 1) * taps;
  const Tensor y = matrix_multiply(reshape(c[1], concatenate({groups, size_of(c[1], 0) / groups, depth})),
                                   reshape(columns, concatenate({batch, groups, depth, places})));
  return add_bias(reshape(y, concatenate({batch, size_of(c[1], 0), window.places})), c[3]);
}

constexpr Translation kTranslations[] = {
    {"AffineGrid", affine_grid}, {"Col2Im", fold_columns},     {"DeformConv", deformable_convolution},
    {"GridSample", sample_grid}, {"MaxRoiPool", pool_regions}, {"RoiAlign", align_regions},
};

}  // namespace

Translations sampling_translations() { return kTranslations; }

}  // namespace weebill::formats::onnx
