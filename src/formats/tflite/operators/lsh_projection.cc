#include "formats/tflite/call.h"

namespace weebill::formats::tflite {
namespace {

/// FarmHash's Fingerprint64 of each row of 4 to 32 bytes, along the last axis.
Tensor fingerprints(Tensor keys) {
  const int64_t length = keys.size(-1);
  const auto constant = [&](uint64_t number) {
    return bitcast(keys.builder().list({static_cast<int64_t>(number)}), Element::kUint64);
  };
  const auto word = [&](int64_t first, Element element = Element::kUint64) {
    return cast(bitcast(slice(keys, -1, first, first + facts(element).bits / 8), element), Element::kUint64);
  };
  const auto rotated = [](Tensor x, int bits) { return (x >> bits) | (x << (64 - bits)); };
  const Tensor k1 = constant(0xB492B66FBE98F273);
  const Tensor k2 = constant(0x9AE16A3B2F90404F);
  const Tensor factor = k2 + constant(2 * length);
  const auto mix = [&](Tensor u, Tensor v) {
    const auto scramble = [&](Tensor x) { return x * factor ^ (x * factor >> 47); };
    return scramble(v ^ scramble(u ^ v)) * factor;
  };
  if (length < 8) return mix((word(0, Element::kUint32) << 3) + constant(length), word(length - 4, Element::kUint32));
  const Tensor last = word(length - 8);
  if (length <= 16) return mix(rotated(last, 37) * factor + word(0) + k2, (rotated(word(0) + k2, 25) + last) * factor);
  const Tensor first = word(0) * k1;
  return mix(rotated(first + word(8), 43) + rotated(last * factor, 30) + word(length - 16) * k2,
             first + rotated(word(8) + k2, 18) + last * factor);
}

/// Each of the seeds [hashes, bits] gives one bit: whether the weighted sum of its hashes of the input's rows is
/// positive.
Results project(Call& c) {
  constexpr int64_t kLongestRow = 28;
  const Tensor seeds = ensure_rank(c[0], 2);
  const auto bytes_of = [](Tensor x) { return flatten(bitcast(reinterpret(x, {x.element()}), Element::kUint8), {1}); };
  const Tensor rows = bytes_of(c.stored(1));
  if (rows.size(1) > kLongestRow) unsupported("its input's rows are longer than the limit of ", kLongestRow, " bytes");
  const Tensor seed_bytes = expand_dims(bytes_of(flatten(seeds, {})), {1});
  const Tensor pairs = concatenate({size_of(seed_bytes, 0), size_of(rows, 0), c.builder.list({1})});
  const Tensor keys = ensure_size(concatenate({expand(seed_bytes, pairs), expand(rows, pairs)}, 2), 2,
                                  size_of(rows, 1) + size_of(seed_bytes, 2));
  Tensor terms = cast(bitcast(fingerprints(keys), Element::kInt64), Element::kDouble);
  if (c.stored(2)) terms = terms * cast(ensure_shape(c[2], size_of(rows, 0)), Element::kDouble);
  const Tensor bits = cast(less(0, reduce(Reduction::kSum, terms, {1}, false)), Element::kInt64);
  // The types are sparse and dense.
  const int type = c.options<schema::LSHProjection>().type();
  if (type != 1 && type != 2) refuse("its type is not known");
  if (type == 2) return bits;
  const Tensor width = size_of(seeds, 1);
  return reduce(Reduction::kSum, reshape(bits, shape_of(seeds)) << (width - 1 - count_to(width)), {1}, false) +
         (count_to(size_of(seeds, 0)) << width);
}

}  // namespace

Translations projection_operators() {
  static constexpr Translation kRows[] = {{"LSH_PROJECTION", {1, 1}, project}};
  return kRows;
}

}  // namespace weebill::formats::tflite
