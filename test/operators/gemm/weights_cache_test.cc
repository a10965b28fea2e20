#include <cstring>
#include <map>
#include <memory>
#include <thread>
#include <tuple>

#include "test/support/allocator.h"
#include "test/support/gemm_case.h"
#include "test/support/operator.h"

namespace weebill::test {
namespace {

constexpr Library kOurs = Library::kWeebill;
constexpr auto kHard = xnn_weights_cache_finalization_kind_hard;
using enum GemmKind;
using ScopedCache = std::unique_ptr<xnn_weights_cache_provider, decltype(&xnn_delete_weights_cache)>;

ScopedCache make_cache() {
  xnn_weights_cache_t cache = nullptr;
  EXPECT_SUCCESS(xnn_create_weights_cache_with_size(1, &cache));
  return {cache, xnn_delete_weights_cache};
}

/// A caller's cache that trusts its keys, moves its contents as it grows, and aligns them to only 16 bytes.
struct CallersCache {
  using Key = std::tuple<uint32_t, const void*, const void*>;
  static CallersCache& self(void* context) { return *static_cast<CallersCache*>(context); }

  std::vector<std::byte> bytes = std::vector<std::byte>(16);
  std::map<Key, size_t> offsets;
  std::string calls;
  bool is_final = false;
  xnn_weights_cache_provider provider = {
      this,
      [](void* context, const xnn_weights_cache_look_up_key* key) {
        self(context).calls += "look_up ";
        const auto found = self(context).offsets.find({key->seed, key->kernel, key->bias});
        return found == self(context).offsets.end() ? SIZE_MAX : found->second;
      },
      [](void* context, size_t size) -> void* {
        self(context).calls += "reserve ";
        std::vector<std::byte>& all = self(context).bytes;
        all.resize(all.size() + size);
        return &all[all.size() - size];
      },
      [](void* context, const xnn_weights_cache_look_up_key* key, void* packed, size_t) {
        self(context).calls += "insert ";
        return self(context).offsets[{key->seed, key->kernel, key->bias}] = at(packed) - self(context).bytes.data();
      },
      [](void* context) { return self(context).is_final; },
      [](void* context, size_t offset) -> void* { return &self(context).bytes[offset]; },
      nullptr};
};

/// Creates two operators from each of many weights, then finalizes the cache and checks them all.
void check_sharing(xnn_weights_cache_t cache, const std::function<size_t()>& size,
                   const std::function<void()>& finalize) {
  Random random(1);
  std::vector<std::tuple<GemmCase, Weights, std::shared_ptr<ScopedOperator>>> all;
  for (const GemmKind kind : {kConvolution, kConvolution, kConvolution, kDeconvolution, kPlanar, kFullyConnected}) {
    for (const GemmType* type : types_of(kind)) {
      const GemmCase c = GemmCase::draw(random, kind, type);
      Weights w = c.draw_weights(random);
      w.arguments.weights_cache = cache;
      const size_t before = size();
      ASSERT_SUCCESS(c.create(kOurs, w, ScopedOperator().out()));
      const size_t with_one = size();
      ASSERT_GT(with_one, before);
      ASSERT_SUCCESS(c.create(kOurs, w, ScopedOperator().out()));
      ASSERT_EQ(size(), with_one) << c.describe();
      const auto op = std::make_shared<ScopedOperator>();
      ASSERT_SUCCESS(c.prepare(kOurs, w, op->out()));
      EXPECT_TRUE(refused(c.setup(kOurs, *op, w, c.draw_trial(random, w)), "finalized", xnn_status_invalid_state));
      all.emplace_back(c, w, op);
    }
  }
  EXPECT_FALSE(xnn_weights_cache_is_finalized(cache));
  finalize();
  EXPECT_TRUE(xnn_weights_cache_is_finalized(cache));
  for (const auto& [c, w, op] : all) check_run(c, *op, w, c.draw_trial(random, w));
}

TEST(WeightsCache, HoldsOneCopyOfEachKernel) {
  const ScopedCache cache = make_cache();
  check_sharing(cache.get(), live_blocks, [&] { EXPECT_SUCCESS(xnn_finalize_weights_cache(cache.get(), kHard)); });
}

TEST(WeightsCache, MayBeTheCallersOwn) {
  CallersCache cache;
  check_sharing(&cache.provider, [&] { return cache.bytes.size(); }, [&] { cache.is_final = true; });
  EXPECT_TRUE(cache.calls.starts_with("look_up reserve insert look_up look_up look_up reserve insert "));
  EXPECT_TRUE(refused(xnn_finalize_weights_cache(&cache.provider, kHard), "the caller's own"));
}

TEST(WeightsCache, KeysTellOneKernelsPackingsApart) {
  Random random(2);
  CallersCache cache;
  GemmCase c = GemmCase::matrix(&gemm_types::kQs8, 1, 8, 8);
  Weights w = c.draw_weights(random);
  w.arguments.weights_cache = &cache.provider;
  ASSERT_SUCCESS(c.create(kOurs, w, ScopedOperator().out()));
  w.arguments.input.zero_point ^= 1;
  ASSERT_SUCCESS(c.create(kOurs, w, ScopedOperator().out()));
  w.tensor_scale *= 2;
  ASSERT_SUCCESS(c.create(kOurs, w, ScopedOperator().out()));
  c.flags = XNN_FLAG_TRANSPOSE_WEIGHTS;
  ASSERT_SUCCESS(c.create(kOurs, w, ScopedOperator().out()));
  EXPECT_EQ(cache.offsets.size(), 4U);
}

xnn_status create_scaler(const float* weight, xnn_weights_cache_t cache, xnn_operator_t* op) {
  return xnn_create_fully_connected_nc_f32(1, 1, 1, 1, weight, nullptr, -INFINITY, INFINITY, 0, nullptr, cache, op);
}

float weight_of(xnn_operator_t scaler) {
  const float one = 1;
  float output = 0;
  EXPECT_SUCCESS(xnn_reshape_fully_connected_nc_f32(scaler, 1, nullptr));
  EXPECT_SUCCESS(xnn_setup_fully_connected_nc_f32(scaler, &one, &output));
  EXPECT_SUCCESS(xnn_run_operator(scaler, nullptr));
  return output;
}

TEST(WeightsCache, GoesByContentAndTakesOnlyKnownWeightsOnceFinal) {
  for (const auto kind : {kHard, xnn_weights_cache_finalization_kind_soft}) {
    const ScopedCache cache = make_cache();
    ScopedOperator ops[3];
    float weight = 2;
    ASSERT_SUCCESS(create_scaler(&weight, cache.get(), ops[0].out()));
    weight = 3;
    ASSERT_SUCCESS(create_scaler(&weight, cache.get(), ops[1].out()));
    ASSERT_SUCCESS(xnn_finalize_weights_cache(cache.get(), kind));
    EXPECT_TRUE(refused(xnn_finalize_weights_cache(cache.get(), kind), "already", xnn_status_invalid_state));
    EXPECT_EQ(weight_of(ops[0]), 2);
    EXPECT_EQ(weight_of(ops[1]), 3);
    EXPECT_EQ(create_scaler(&weight, cache.get(), ops[2].out()),
              kind == kHard ? xnn_status_out_of_memory : xnn_status_success);
    weight = 4;
    EXPECT_TRUE(refused(create_scaler(&weight, cache.get(), ops[2].out()), "finalized", xnn_status_out_of_memory));
  }
}

TEST(WeightsCache, TakesWeightsFromManyThreadsAtOnce) {
  const ScopedCache cache = make_cache();
  ScopedOperator ops[4][20];
  {
    std::vector<std::jthread> threads;
    for (auto& some : ops) {
      threads.emplace_back([&] {
        for (size_t i = 0; i < std::size(some); ++i) {
          const auto weight = static_cast<float>(i);
          EXPECT_SUCCESS(create_scaler(&weight, cache.get(), some[i].out()));
        }
      });
    }
  }
  ASSERT_SUCCESS(xnn_finalize_weights_cache(cache.get(), kHard));
  for (const auto& some : ops) {
    for (size_t i = 0; i < std::size(some); ++i) EXPECT_EQ(weight_of(some[i]), i);
  }
}

TEST(WeightsCache, SurvivesFailedAllocations) {
  fail_each_allocation([] {
    xnn_weights_cache_t cache = nullptr;
    xnn_status status = xnn_create_weights_cache(&cache);
    const float weight = 1;
    if (status == xnn_status_success) status = create_scaler(&weight, cache, ScopedOperator().out());
    EXPECT_SUCCESS(xnn_delete_weights_cache(cache));
    return status;
  });
}

}  // namespace
}  // namespace weebill::test
