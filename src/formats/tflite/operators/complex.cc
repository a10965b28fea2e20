#include <cfloat>

#include "builder/fourier.h"
#include "formats/tflite/call.h"

namespace weebill::formats::tflite {
namespace {

/// The last two axes are first cut, or filled up, to the lengths that its second input gives.
Results real_transform(Call& c) {
  const Tensors given = c.elements(1, 2);
  const Tensor height = provided(given[0], less(0, given[0]), "a length is not positive");
  const Tensor width = provided(given[1], less(0, given[1]), "a length is not positive");
  const Tensor x = with_length(with_length(c[0], -2, height), -1, width);
  const Tensor rows = fourier_transform(expand_dims(x, {-1}), width / 2 + 1);
  if (height.number() == 1) return as_complex(rows);
  const Tensor columns = fourier_transform(transpose(flatten(rows, {-3, -2, -1}), {0, 2, 1, 3}), height);
  return as_complex(reshape(transpose(columns, {0, 2, 1, 3}), shape_of(rows)));
}

/// The squares of the parts themselves might overflow.
Results magnitude(Call& c) {
  const Tensor parts = unary(xnn_unary_abs, complex_parts(c[0]));
  const Tensors pair = {pick(parts, -1, 0), pick(parts, -1, 1)};
  const bool is_single = parts.type().is_float();
  const Tensor larger = maximum(pair[0], pair[1]);
  const Tensor ratio = minimum(minimum(pair[0], pair[1]), is_single ? FLT_MAX : DBL_MAX) /
                       maximum(larger, is_single ? FLT_MIN : DBL_MIN);
  return larger * unary(xnn_unary_square_root, ratio * ratio + 1);
}

}  // namespace

Translations complex_operators() {
  static constexpr Translation kRows[] = {
      {"COMPLEX_ABS", {1, 1}, magnitude},
      {"IMAG", {1, 1}, [](Call& c) -> Results { return pick(complex_parts(c[0]), -1, 1); }},
      {"REAL", {1, 1}, [](Call& c) -> Results { return pick(complex_parts(c[0]), -1, 0); }},
      {"RFFT2D", {1, 1}, real_transform},
  };
  return kRows;
}

}  // namespace weebill::formats::tflite
