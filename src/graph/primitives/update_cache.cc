#include "graph/primitives/update_cache.h"

#include <cinttypes>

#include "graph/primitives/support/axes.h"
#include "graph/primitives/support/checks.h"
#include "graph/primitives/support/numbers.h"
#include "graph/step.h"

namespace weebill::graph {
namespace {

enum Input : uint8_t { kCache, kTokens, kStarts, kLength };
using enum CacheAttributes::Mode;

Status check(NodeRef node) {
  WEEBILL_TRY(require_indices(node, {kStarts, kLength}));
  return require_movable(node, 2);
}

Status infer(RankedNode node) {
  const auto [axis, batch_axis, mode] = node.attributes<CacheAttributes>();
  const Shape& cache = node.input(kCache).shape;
  const Shape& tokens = node.input(kTokens).shape;
  if (std::max(axis, batch_axis) >= cache.rank || axis == batch_axis)
    return invalid("the cache has the shape %s, and lacks its axes %d and %d", cache.text().c_str(), batch_axis, axis);
  Shape shape = cache;
  shape[axis] = kUnknown;
  WEEBILL_TRY(require_shape("the tensor of new tokens", tokens, shape));
  for (size_t other = 0; other < shape.rank; ++other)
    shape[other] = other == axis || cache[other] != kUnknown ? cache[other] : tokens[other];
  if (const size_t starts = node.input(kStarts).shape.elements();
      starts != 1 && sizes_differ(starts, shape[batch_axis]))
    return invalid("it has %zu positions, for a batch of %zu", starts, shape[batch_axis]);
  if (node.has_input(kLength)) {
    const Value& length = node.input(kLength);
    if (sizes_differ(length.shape.elements(), 1)) return invalid("its length is no scalar");
    const size_t wanted = has_contents(length) ? to_size(std::max<int64_t>(number_at(length), 0)) : kUnknown;
    if (mode == kAppending && sizes_differ(wanted, add_sizes(cache[axis], tokens[axis])))
      return invalid("it is told of %zu tokens in all, but its cache has %zu and %zu are new", wanted, cache[axis],
                     tokens[axis]);
    shape[axis] = std::max(shape[axis], wanted);
  }
  node.output().shape = shape;
  return kSuccess;
}

class CacheStep final : public Step {
  Status run(ShapedNode node, const Threads& threads) override {
    const auto a = node.attributes<CacheAttributes>();
    const RankedValue cache = node.input(kCache);
    const RankedValue tokens = node.input(kTokens);
    const RankedValue starts = node.input(kStarts);
    const RankedValue output = node.output();
    const size_t old_length = cache.shape[a.token_axis];
    const size_t count = tokens.shape[a.token_axis];
    const size_t length = output.shape[a.token_axis];
    for (size_t index = 0; index < starts.shape.elements(); ++index) {
      const int64_t start = number_at(starts, index);
      if (start < 0 || count > length ||
          (a.mode != kCircular && std::cmp_greater(start, std::min(old_length, length - count))))
        return invalid("%zu tokens can't go to position %" PRId64 " of a cache that has %zu and is to have %zu", count,
                       start, old_length, length);
    }

    const size_t lines = output.shape.product(0, a.token_axis);
    const size_t token_bytes = output.shape.product(a.token_axis + 1, output.shape.rank) * output.type.bytes();
    // Where the batch lies inside a token, each of its members has a piece of it, or several.
    const size_t batch = output.shape[a.batch_axis];
    const size_t pieces = a.batch_axis > a.token_axis ? output.shape.product(a.token_axis + 1, a.batch_axis + 1) : 1;
    const size_t lines_per_member = output.shape.product(std::min(a.batch_axis + 1, +a.token_axis), a.token_axis);
    const size_t bytes = token_bytes / pieces;
    const bool is_in_place = cache.data == output.data;
    threads.for_ranges(lines, (is_in_place ? count : length) * token_bytes / 16, [&](Range some) {
      for (size_t line = some.begin; line < some.end; ++line) {
        std::byte* const target = at(output.data, line * length * token_bytes);
        if (!is_in_place)
          std::copy_n(at(cache.data, line * old_length * token_bytes), old_length * token_bytes, target);
        std::fill(target + old_length * token_bytes, target + length * token_bytes, std::byte{0});
        for (size_t piece = 0; piece < pieces; ++piece) {
          const size_t member = (a.batch_axis > a.token_axis ? piece : line / lines_per_member) % batch;
          const size_t start = static_cast<uint64_t>(number_at(starts, member % starts.shape.elements())) % length;
          for (size_t token = 0; token < count; ++token) {
            std::copy_n(at(tokens.data, (line * count + token) * token_bytes + piece * bytes), bytes,
                        target + (start + token) % length * token_bytes + piece * bytes);
          }
        }
      }
    });
    return kSuccess;
  }
};

}  // namespace

constinit decltype(kUpdateCache) kUpdateCache({
    .inputs = {kData, kData, kData, kReadForShape | kOptional},
    .check = check,
    .infer = infer,
    .lower = lower_to<CacheStep>,
});

}  // namespace weebill::graph
