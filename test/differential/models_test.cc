#include <gtest/gtest.h>

#include "bench/models/agreement.h"

namespace weebill::bench {
namespace {

void check_model(const std::string& name) {
  const ModelSpec spec(name);
  const Parameters parameters(spec);
  const Model ours(Library::kWeebill, spec, parameters, 1);
  check_results(ours, {Library::kXnnpack, ours, 1});
}

TEST(Models, EveryLayerAgreesWithXnnpack) {
  if (!load_xnnpack()) GTEST_SKIP() << "Debian 13's XNNPACK is not installed";
  for (const char* network : {"v1/", "v2/", "v3/"}) {
    for (const char* variant : {"f32/97/w0.75/b2", "f16/64/w0.5", "qc8/97/w0.75/b2", "qu8/64/w0.5",
                                "f32/97/w0.75/b2/graph", "qc8/97/w0.75/b2/graph"}) {
      EXPECT_NO_THROW(check_model(std::string(network) + variant)) << network << variant;
    }
  }
}

}  // namespace
}  // namespace weebill::bench
