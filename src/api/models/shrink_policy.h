#pragma once

#include <algorithm>
#include <cstddef>

namespace weebill {

/// Decides when a session is to free the memory that its largest run took: before a small run that follows others.
/// Each time that proves premature, it waits for twice as many, so that sizes which take turns soon cost nothing.
class ShrinkPolicy {
 public:
  /// For a decoder, whose every prompt is followed by some small runs.
  void expect_turns() { patience_ = most_patience_ = kTokensOfAnAnswer; }

  /// `bytes` is all that the run's tensors took.
  void note_run(size_t input_bytes, size_t bytes) {
    if (shrunk_from_ != 0 && !is_small(bytes, shrunk_from_)) {
      patience_ = std::min(2 * patience_, most_patience_);
      shrunk_from_ = 0;
    }
    largest_ = std::max(largest_, bytes);
    small_runs_ = is_small(bytes, largest_) ? small_runs_ + 1 : 0;
    last_input_bytes_ = input_bytes;
  }

  /// Before a run. If it says so, it takes the memory for freed.
  bool shrinks(size_t input_bytes) {
    // Only the inputs tell yet whether this run is small too, and inputs that keep growing must not put it off for
    // ever.
    if (small_runs_ < patience_ || (input_bytes / 2 > last_input_bytes_ && small_runs_ <= most_patience_)) return false;
    shrunk_from_ = largest_;
    largest_ = small_runs_ = 0;
    return true;
  }

 private:
  static constexpr size_t kTokensOfAnAnswer = 256;
  static constexpr size_t kLeastGain = size_t{8} << 20;

  static bool is_small(size_t bytes, size_t largest) { return bytes <= largest / 4 && largest - bytes >= kLeastGain; }

  size_t largest_ = 0;
  size_t shrunk_from_ = 0;
  size_t last_input_bytes_ = 0;
  /// In a row, and how many it waits for.
  size_t small_runs_ = 0;
  size_t patience_ = 1;
  size_t most_patience_ = 16;
};

}  // namespace weebill
