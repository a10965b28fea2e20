#include "graph/primitives/real_function.h"

#include "backends/reference/formula.h"

namespace weebill::backends::reference {

namespace {

long double apply_function(RealFunction function, long double x) {
  using enum RealFunction;
  switch (function) {
    case kFloor:
      return std::floor(x);
    case kCeil:
      return -std::floor(-x);
    case kRound:
      return std::isfinite(x) ? x - std::remainder(x, 1.0L) : x;
    case kSqrt:
      return std::sqrt(x);
    case kExp:
      return std::exp(x);
    case kExpm1:
      return std::expm1(x);
    case kLog:
      return std::log(x);
    case kLog1p:
      return std::log1p(x);
    case kSin:
      return std::sin(x);
    case kCos:
      return std::cos(x);
    case kTan:
      return std::sin(x) / std::cos(x);
    case kAsin:
      return std::atan2(x, std::sqrt((1 - x) * (1 + x)));
    case kAcos:
      return std::atan2(std::sqrt((1 - x) * (1 + x)), x);
    case kSinh:
      return (std::expm1(x) - std::expm1(-x)) / 2;
    case kCosh:
      return (std::exp(x) + std::exp(-x)) / 2;
    case kTanh:
      return std::tanh(x);
    case kAsinh:
      return std::asinh(x);
    case kAcosh:
      return std::acosh(x);
    case kAtanh:
      return (std::log1p(x) - std::log1p(-x)) / 2;
    case kErfc:
      break;
  }
  return std::erfc(x);
}

}  // namespace

template <>
void formula<kRealFunction>(Call& node) {
  Reals reals = node.reals();
  for (double& x : reals) x = static_cast<double>(apply_function(node.attributes<RealFunction>(), x));
  node.give(reals);
}

}  // namespace weebill::backends::reference
