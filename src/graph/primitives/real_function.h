#pragma once

#include <cstdint>

#include "graph/graph.h"

namespace weebill::graph {

/// Each is C's function of that name, and kRound rounds a half to even.
enum class RealFunction : uint8_t {
  kFloor,
  kCeil,
  kRound,
  kSqrt,
  kExp,
  kExpm1,
  kLog,
  kLog1p,
  kSin,
  kCos,
  kTan,
  kAsin,
  kAcos,
  kSinh,
  kCosh,
  kTanh,
  kAsinh,
  kAcosh,
  kAtanh,
  kErfc,
};

void name_fields(auto& f, RealFunction& function) {
  f("function", function, RealFunction::kFloor, RealFunction::kErfc);
}

/// Of each element, in FP64, for the functions and the floating-point types that kUnary has no kernels for.
extern const Primitive<"function", RealFunction> kRealFunction;

}  // namespace weebill::graph
