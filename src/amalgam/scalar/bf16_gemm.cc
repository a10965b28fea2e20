#include "microkernels/gemm/gemm_narrow.h"
#include "microkernels/simd/scalar.h"

namespace weebill {
namespace {

struct P : PairMac<Scalar> {
  using PairMac::PairMac;

  static WEEBILL_INLINE float multiply_add(float sum, Pairs inputs, Pairs weights) {
    const auto product = [&](int shift) {
      return bits_as<float>(inputs >> shift << 16) * bits_as<float>(weights >> shift << 16);
    };
    return sum + product(0) + product(16);
  }
};

}  // namespace

extern constinit const GemmKernels kBf16GemmScalar = narrow_gemm<P>(tile<P, 2, 4>());

}  // namespace weebill
