#pragma once

#include "test/support/draft.h"

namespace weebill::test {

/// A node, with its attributes as docs/format.md lists them.
struct OpCase {
  /// The oldest version of the format that has such a node.
  int version;
  const char* op;
  Numbers attributes;
  std::vector<DraftOperand> inputs;
  std::vector<Type> outputs = {kF32};
  /// Adds the graphs that it names.
  void (*nest)(Draft& draft) = nullptr;
};

std::vector<OpCase> op_cases();

}  // namespace weebill::test
