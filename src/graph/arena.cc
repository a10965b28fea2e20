#include "graph/arena.h"

#include <bit>

#include "base/arithmetic.h"

namespace weebill::graph {
namespace {

constexpr size_t kSizeClasses = 65;
/// How many spans of the wanted size class are looked at, since some of them are too small.
constexpr size_t kMaxTries = 8;

}  // namespace

Status Arena::take(CheckedSize wanted, Piece& piece) {
  if (!(wanted + bytes_ + kCacheLineBytes).fits()) return invalid("the size of the graph's tensors overflows");
  if (free_lists_.empty()) WEEBILL_TRY(free_lists_.assign(kSizeClasses, kNone));
  const size_t bytes = round_up(greater<size_t>(wanted.value(), 1), kCacheLineBytes);
  piece = find_free(bytes);
  if (piece == kNone) {
    if (top_ == kNone || !spans_[top_].is_free) WEEBILL_TRY(add_above(top_, bytes_, 0));
    piece = top_;
  }
  unlist(piece);
  const Span span = spans_[piece];
  if (span.bytes > bytes) WEEBILL_TRY(add_above(piece, span.offset + bytes, span.bytes - bytes));
  spans_[piece].bytes = bytes;
  bytes_ = greater(bytes_, span.offset + bytes);
  return kSuccess;
}

void Arena::release(Piece piece) {
  if (const Piece above = spans_[piece].above; above != kNone && spans_[above].is_free) {
    unlist(above);
    swallow_above(piece);
  }
  if (const Piece below = spans_[piece].below; below != kNone && spans_[below].is_free) {
    unlist(below);
    swallow_above(below);
    piece = below;
  }
  list(piece);
}

Arena::Piece Arena::find_free(size_t bytes) const {
  for (size_t size_class = std::bit_width(bytes); size_class < kSizeClasses; ++size_class) {
    Piece piece = free_lists_[size_class];
    for (size_t tries = 0; piece != kNone && tries < kMaxTries; ++tries, piece = spans_[piece].next) {
      if (spans_[piece].bytes >= bytes) return piece;
    }
  }
  return kNone;
}

void Arena::list(Piece piece) {
  Span& span = spans_[piece];
  span.is_free = true;
  span.previous = kNone;
  span.next = std::exchange(free_lists_[std::bit_width(span.bytes)], piece);
  if (span.next != kNone) spans_[span.next].previous = piece;
}

void Arena::unlist(Piece piece) {
  Span& span = spans_[piece];
  span.is_free = false;
  (span.previous == kNone ? free_lists_[std::bit_width(span.bytes)] : spans_[span.previous].next) = span.next;
  if (span.next != kNone) spans_[span.next].previous = span.previous;
}

void Arena::swallow_above(Piece piece) {
  Span& span = spans_[piece];
  span.bytes += spans_[span.above].bytes;
  span.above = spans_[span.above].above;
  (span.above == kNone ? top_ : spans_[span.above].below) = piece;
}

/// The new span is free.
Status Arena::add_above(Piece below, size_t offset, size_t bytes) {
  const Piece above = below == kNone ? kNone : spans_[below].above;
  WEEBILL_TRY(spans_.push({offset, bytes, below, above}));
  const auto added = static_cast<Piece>(spans_.size() - 1);
  if (below != kNone) spans_[below].above = added;
  (above == kNone ? top_ : spans_[above].below) = added;
  list(added);
  return kSuccess;
}

}  // namespace weebill::graph
