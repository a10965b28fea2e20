#include "graph/primitives/top_k.h"

#include <algorithm>
#include <limits>

#include "graph/primitives/support/axes.h"
#include "graph/primitives/support/axis_map.h"
#include "graph/primitives/support/checks.h"
#include "graph/primitives/support/numbers.h"
#include "graph/step.h"

namespace weebill::graph {
namespace {

Status check(NodeRef node) {
  WEEBILL_TRY(require_indices(node, {1}));
  const bool gives_values = node->output_count == 2;
  const bool fits = has_numbers(node.input().type) && is_index(node.output(gives_values ? 1 : 0).type) &&
                    (!gives_values || node.output().type == node.input().type);
  return fits ? kSuccess : refuse_types(node);
}

Status infer(RankedNode node) {
  Shape shape = node.input().shape;
  size_t axis = 0;
  WEEBILL_TRY(resolve_axis(node.attributes<RankingAttributes>().axis, shape.rank, axis));
  size_t count = 1;
  if (node.has_input(1)) {
    if (sizes_differ(node.input(1).shape.elements(), 1)) return invalid("its count is no scalar");
    count = has_contents(node.input(1)) ? to_size(number_at(node.input(1))) : kUnknown;
  }
  if (count != kUnknown && count > shape[axis])
    return invalid("it takes %zu elements from an axis of %zu", count, shape[axis]);
  shape[axis] = count;
  for (size_t index = 0; index < node->output_count; ++index) node.output(index).shape = shape;
  return kSuccess;
}

constexpr size_t kBlock = 256;

/// Ranks elements by integer keys, of which the greatest is taken first. NaN lies above all numbers, and −0 equals 0.
template <class Key>
class Ranking {
 public:
  Ranking(ShapedNode node, const Lines& lines)
      : node_(node),
        lines_(lines),
        attributes_(node.attributes<RankingAttributes>()),
        count_(node.output().shape.elements() / lines.count) {}

  /// One element of each of `width` lines whose starts lie `step` apart, with a lane for each line.
  void take_one(size_t first_line, size_t width, size_t step) const {
    Key best[kBlock];
    Key keys[kBlock];
    Key places[kBlock] = {};
    const size_t first = lines_.first(first_line, lines_.length);
    const bool takes_last = attributes_.takes_last != 0;
    for (size_t seen = 0; seen < lines_.length; ++seen) {
      const auto place = static_cast<Key>(takes_last ? lines_.length - 1 - seen : seen);
      load(first + place * lines_.stride, step, width, keys);
      if (seen == 0) std::fill_n(places, width, place);
      if (seen == 0) std::copy_n(keys, width, best);
      for (size_t lane = 0; lane < width; ++lane) {
        const Key wins = keys[lane] > best[lane] ? -1 : 0;
        places[lane] ^= (places[lane] ^ place) & wins;
        best[lane] ^= (best[lane] ^ keys[lane]) & wins;
      }
    }
    const Value& indices = node_.output(node_->output_count - 1);
    store_numbers(indices.type.element, indices.data, first_line, width, places);
    for (size_t lane = 0; node_->output_count == 2 && lane < width; ++lane)
      copy_element(first + lane * step + places[lane] * lines_.stride, first_line + lane);
  }

  struct Entry {
    Key key;
    size_t place;
  };

  /// `room` holds twice as many entries as are taken. It is cut back to the best whenever it is full.
  void take(size_t line, Entry* room) const {
    const auto precedes = [takes_last = attributes_.takes_last != 0](const Entry& a, const Entry& b) {
      return a.key != b.key ? a.key > b.key : takes_last ? a.place > b.place : a.place < b.place;
    };
    const size_t first = lines_.first(line, lines_.length);
    Key keys[kBlock];
    Key least = std::numeric_limits<Key>::min();
    size_t held = 0;
    for (size_t done = 0; done < lines_.length; done += kBlock) {
      const size_t some = std::min(kBlock, lines_.length - done);
      load(first + done * lines_.stride, lines_.stride, some, keys);
      for (size_t index = 0; index < some; ++index) {
        if (keys[index] < least || (keys[index] == least && held >= count_ && attributes_.takes_last == 0)) continue;
        room[held++] = {keys[index], done + index};
        if (held < 2 * count_) continue;
        std::nth_element(room, room + count_ - 1, room + held, precedes);
        held = count_;
        least = room[held - 1].key;
      }
    }
    std::sort(room, room + held, precedes);
    for (size_t rank = 0, target = lines_.first(line, count_); rank < count_; ++rank, target += lines_.stride) {
      if (node_->output_count == 2) copy_element(first + room[rank].place * lines_.stride, target);
      set_number(node_.output(node_->output_count - 1), target, static_cast<int64_t>(room[rank].place));
    }
  }

 private:
  void load(size_t first, size_t stride, size_t count, Key* __restrict keys) const {
    using Real = std::conditional_t<sizeof(Key) == sizeof(float), float, double>;
    constexpr Key kMost = std::numeric_limits<Key>::max();
    const RankedValue input = node_.input();
    if (input.type.is_real()) {
      Real reals[kBlock];
      load_numbers(input.type.element, input.data, first, stride, count, reals);
      for (size_t index = 0; index < count; ++index) {
        const Key bits = bits_as<Key>(reals[index]);
        const Key size = bits & kMost;
        keys[index] = size > bits_as<Key>(std::numeric_limits<Real>::infinity()) ? kMost : bits < 0 ? -size : size;
      }
    } else {
      load_numbers(input.type.element, input.data, first, stride, count, keys);
    }
    const Key flip = (attributes_.takes_largest != 0 ? 0 : -1) ^ (input.type.element == Element::kUint64 ? ~kMost : 0);
    for (size_t index = 0; flip != 0 && index < count; ++index) keys[index] ^= flip;
  }

  void copy_element(size_t from, size_t to) const {
    const size_t bytes = node_.input().type.bytes();
    copy_bytes(at(node_.output().data, to * bytes), at(node_.input().data, from * bytes), bytes);
  }

  ShapedNode node_;
  const Lines& lines_;
  RankingAttributes attributes_;
  size_t count_;
};

class RankingStep final : public Step {
  Status reshape(ShapedNode node) override {
    WEEBILL_TRY(lines_.find(node.input().shape, node.attributes<RankingAttributes>().axis));
    count_ = node.output().shape.elements() / lines_.count;
    return count_ <= kBlock ? kSuccess
                            : room_.reserve(CheckedSize(count_) * 2 * sizeof(Ranking<int64_t>::Entry), "a ranking");
  }

  Status run(ShapedNode node, const Threads& threads) override {
    const Type& type = node.input().type;
    const bool is_narrow = type.bits() <= 32 && type.element != Element::kUint32 && lines_.length <= INT32_MAX;
    is_narrow ? rank(Ranking<int32_t>(node, lines_), threads) : rank(Ranking<int64_t>(node, lines_), threads);
    return kSuccess;
  }

  template <class Key>
  void rank(const Ranking<Key>& ranking, const Threads& threads) {
    using Entry = typename Ranking<Key>::Entry;
    constexpr size_t kFewestLanes = 8;
    // Rows lie side by side as well as columns do, while they are short.
    const size_t neighbours = lines_.stride != 1 ? lines_.stride : lines_.length <= kBlock ? lines_.count : 1;
    if (count_ == 1 && neighbours >= kFewestLanes) {
      const size_t parts = divide_up(neighbours, kBlock);
      threads.for_ranges(lines_.count / neighbours * parts, lines_.length * neighbours / parts, [&](Range some) {
        for (size_t task = some.begin; task < some.end; ++task) {
          const size_t lane = task % parts * kBlock;
          ranking.take_one(task / parts * neighbours + lane, std::min(kBlock, neighbours - lane),
                           lines_.stride != 1 ? 1 : lines_.length);
        }
      });
    } else if (count_ <= kBlock) {
      threads.for_ranges(lines_.count, 2 * lines_.length + 50 * count_, [&](Range some) {
        Entry room[2 * kBlock];
        for (size_t line = some.begin; line < some.end; ++line) ranking.take(line, room);
      });
    } else {
      for (size_t line = 0; line < lines_.count; ++line) ranking.take(line, room_.data<Entry>());
    }
  }

  Lines lines_{};
  size_t count_ = 0;
  Buffer room_;
};

}  // namespace

constinit decltype(kArgExtreme) kArgExtreme({
    .check = check,
    .infer = infer,
    .lower = lower_to<RankingStep>,
});

constinit decltype(kTopK) kTopK({
    .inputs = {kData, kReadForShape},
    .outputs = 2,
    .check = check,
    .infer = infer,
    .lower = lower_to<RankingStep>,
});

}  // namespace weebill::graph
