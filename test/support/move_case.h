// One call of a data movement operator, which can be drawn at random, worked out plainly, and given to either library.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "test/support/pixels.h"

namespace weebill::test {

enum class MoveKind : uint8_t {
  kCopy,              // shape {batch, channels}; first {input stride, output stride}
  kShuffle,           // shape {batch, groups, group channels}; first as for kCopy
  kTranspose,         // first: the permutation
  kSlice,             // first: offsets; second: sizes
  kPad,               // first and second: the padding before and after
  kDepthToSpace,      // shape {batch, height, width, channels}; first {block size}
  kNchwDepthToSpace,  // the same
  kSpaceToDepth,      // the same
};

inline constexpr size_t kMoveKinds = 8;

struct MoveCase {
  MoveKind kind;
  size_t element_bytes;
  std::vector<size_t> shape;
  std::vector<size_t> first;
  std::vector<size_t> second = {};

  static MoveCase draw(Random& random, MoveKind kind);
  /// Makes one argument invalid.
  Refusal spoil(Random& random);
  std::string describe() const;

  size_t input_bytes() const;
  /// The output, with zeros in the gaps between its rows.
  std::vector<uint8_t> expected(const uint8_t* input) const;
  /// Height, width and channels, for the kinds that report them.
  std::vector<size_t> expected_size() const;

  xnn_status create(Library library, xnn_operator_t* op) const;
  xnn_status reshape(Library library, xnn_operator_t op, std::vector<size_t>* size = nullptr) const;
  xnn_status setup(Library library, xnn_operator_t op, const void* input, void* output) const;
  /// Creates and reshapes.
  xnn_status plan(Library library, xnn_operator_t* op, std::vector<size_t>* size = nullptr) const;

  bool has_one_shot() const;
  xnn_status run_once(Library library, const void* input, void* output, pthreadpool_t pool) const;
};

}  // namespace weebill::test
