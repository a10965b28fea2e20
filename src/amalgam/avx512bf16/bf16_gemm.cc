#include "microkernels/gemm/gemm_narrow.h"
#include "microkernels/simd/avx512.h"

namespace weebill {
namespace {

struct P : PairMac<Avx512> {
  using PairMac::PairMac;

  static WEEBILL_INLINE Sum multiply_add(Sum sum, Pairs inputs, Pairs weights) {
    return _mm512_dpbf16_ps(sum, bits_as<__m512bh>(inputs), bits_as<__m512bh>(weights));
  }
};

}  // namespace

extern constinit const GemmKernels kBf16GemmAvx512Bf16 =
    narrow_gemm<P>(tile<P, 6, 4>(), tile<P, 7, 3>(), tile<P, 8, 2>(), tile<P, 8, 1>());

}  // namespace weebill
