#include "graph/fused_block.h"

#include <algorithm>

#include "common/system/process.h"
#include "dispatch/cpu.h"

namespace weebill::graph {
namespace {

using Kind = StripRule::Kind;

/// Smaller tensors stay in a core's cache without help. With threads, strips also spare the waits between the nodes.
constexpr size_t kFewestBytesAlone = size_t{256} << 10;
constexpr size_t kFewestBytesWithThreads = size_t{64} << 10;
/// Below this, a thread does better to take some channels of all the pixels, and read only part of the weights.
constexpr size_t kFewestPixelsPerThread = 64;
/// A strip is at least this large, to repay going through all the weights.
constexpr size_t kStripPixels = 96;
constexpr size_t kStripBytes = size_t{64} << 10;
/// The 8-bit depthwise kernels make this many lines at once.
constexpr size_t kIntegerLines = 4;

size_t line_bytes_of(RankedValue value) { return value.shape[2] * value.shape[3] * value.type.bytes(); }

std::byte* line_of(RankedValue value, size_t image, size_t line) {
  return at(value.data, (image * value.shape[1] + line) * line_bytes_of(value));
}

}  // namespace

size_t FusedBlock::plan(Graph& graph, size_t first, std::span<const Owned<Step>> steps, size_t threads) {
  threads_ = std::min(threads, ParallelRegion::kMaxMembers);
  gather(graph, first, steps);
  if (count_ < 2 || !cut_into_strips()) return 0;
  lay_out_scratch();
  return count_;
}

/// Takes the nodes up to the first that can't go by strips with these shapes.
void FusedBlock::gather(Graph& graph, size_t first, std::span<const Owned<Step>> steps) {
  ring_reader_ = 0;
  for (count_ = 0; count_ < kMaxNodes && (count_ == 0 || stages_[count_ - 1].node->joins_next); ++count_) {
    if (graph[first + count_].output().timing != Timing::kRun || has_empty_outputs(graph[first + count_])) return;
    const ShapedNode node(graph[first + count_]);
    const StripRule rule = steps[first + count_]->strip_rule(node);
    if (rule.kind == Kind::kNever || rule.kind == (count_ == 0 ? Kind::kElementwise : Kind::kWindow)) return;
    if (rule.kind == Kind::kDepthwise && count_ != 0) {
      if (ring_reader_ != 0) return;
      ring_reader_ = count_;
    }
    const size_t operand = count_ == 0 || node.inputs()[0] == stages_[count_ - 1].node.outputs()[0] ? 0 : 1;
    stages_[count_] = {node, steps[first + count_].get(), rule, operand, line_bytes_of(node.output()), kInOutput};
  }
}

bool FusedBlock::cut_into_strips() {
  const Shape& shape = stages_[count_ - 1].node.output().shape;
  images_ = shape[0];
  height_ = shape[1];
  size_t inner_bytes = 0;
  size_t weight_bytes = 0;
  for (const Stage& stage : std::span(stages_, count_)) {
    if (stage.rule.kind == Kind::kElementwise) continue;
    inner_bytes += stage.line_bytes * stage.node.output().shape[1];
    weight_bytes += stage.node.input(1).bytes().value();
  }
  const bool is_large = threads_ == 1 ? images_ * inner_bytes >= kFewestBytesAlone
                                      : images_ * inner_bytes >= kFewestBytesWithThreads &&
                                            images_ * height_ * shape[2] >= kFewestPixelsPerThread * threads_;
  if (!is_large || weight_bytes > l2_cache_bytes() / 2) return false;

  const size_t grain = stages_[0].node.output().type.bytes() == 1 ? kIntegerLines : 1;
  const size_t lines =
      round_up(std::max(divide_up(kStripPixels, shape[2]), kStripBytes * height_ / inner_bytes), grain);
  strips_ = divide_up(height_, lines);
  if (images_ % threads_ != 0) strips_ = round_up(strips_, threads_);
  strip_lines_ = divide_up(height_, strips_);
  if (strip_lines_ > grain) strip_lines_ = round_up(strip_lines_, grain);
  strips_ = divide_up(height_, strip_lines_);
  return true;
}

void FusedBlock::lay_out_scratch() {
  const WindowAxis& window = stages_[ring_reader_].rule.lines;
  ring_lines_ = std::min((strip_lines_ - 1) * window.stride + (window.taps - 1) * window.dilation + 1, window.input);
  size_t last_convolution = count_ - 1;
  while (stages_[last_convolution].rule.kind == Kind::kElementwise) --last_convolution;
  member_bytes_ = sizeof(Progress);
  for (size_t index = 0; index < last_convolution; ++index) {
    Stage& stage = stages_[index];
    if (stage.rule.kind == Kind::kElementwise) {
      stage.offset = stages_[index - 1].offset;
      continue;
    }
    stage.offset = member_bytes_;
    member_bytes_ += round_up(stage.line_bytes * (index < ring_reader_ ? ring_lines_ : strip_lines_), kCacheLineBytes);
  }
}

void FusedBlock::run(const Threads& threads, std::byte* scratch, double* shares) const {
  const auto progress = [&](size_t member) { return at<Progress>(scratch, member * member_bytes_); };
  for (size_t member = 0; member < threads_; ++member) *progress(member) = {0, 0, {}, shares != nullptr};
  threads.for_each_as_member(images_ * strips_,
                             [&](size_t task, size_t member) { run_task(task, at(progress(member))); });
  if (shares == nullptr) return;
  double total = 0;
  for (size_t index = 0; index < count_; total += shares[index++]) {
    shares[index] = 1;
    for (size_t member = 0; member < threads_; ++member) shares[index] += progress(member)->nanoseconds[index];
  }
  for (size_t index = 0; index < count_; ++index) shares[index] /= total;
}

void FusedBlock::run_task(size_t task, std::byte* scratch) const {
  const size_t image = task / strips_;
  const size_t first_line = task % strips_ * strip_lines_;
  const Range lines{first_line, std::min(first_line + strip_lines_, height_)};
  const auto from_input = [&](Range some_lines) {
    const size_t line = stages_[0].rule.lines.inputs_of(some_lines).begin;
    return Strip{image, some_lines, line_of(stages_[0].node.input(), image, line), nullptr};
  };
  if (ring_reader_ == 0) return run_stages({0, count_}, from_input(lines), 0, scratch);

  Progress& progress = *at<Progress>(scratch);
  const Range needed = stages_[ring_reader_].rule.lines.inputs_of(lines);
  const bool continues = first_line != 0 && progress.next_task == task;
  for (size_t line = std::max(continues ? progress.ring_end : 0, needed.begin); line < needed.end;) {
    const size_t slot = line % ring_lines_;
    const size_t end = std::min(needed.end, line + ring_lines_ - slot);
    run_stages({0, ring_reader_}, from_input({line, end}), slot, scratch);
    line = end;
  }
  progress.next_task = task + 1;
  progress.ring_end = needed.end;

  const Stage& writer = stages_[ring_reader_ - 1];
  const size_t slot = needed.begin % ring_lines_;
  run_stages({ring_reader_, count_},
             {image, lines, scratch + writer.offset + slot * writer.line_bytes, nullptr, ring_lines_ - slot,
              ring_lines_ * writer.line_bytes},
             0, scratch);
}

void FusedBlock::run_stages(Range stages, Strip strip, size_t slot, std::byte* scratch) const {
  Progress& progress = *at<Progress>(scratch);
  for (size_t index = stages.begin; index < stages.end; ++index) {
    const Stage& stage = stages_[index];
    strip.output = stage.offset == kInOutput
                       ? line_of(stages_[count_ - 1].node.output(), strip.image, strip.lines.begin)
                       : scratch + stage.offset + slot * stage.line_bytes;
    const uint64_t start = progress.is_timed ? os::nanoseconds_now() : 0;
    stage.step->run_strip(stage.node, stage.operand, strip);
    if (progress.is_timed) progress.nanoseconds[index] += os::nanoseconds_now() - start;
    strip = {strip.image, strip.lines, strip.output, nullptr};
  }
}

}  // namespace weebill::graph
