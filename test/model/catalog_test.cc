// Every op can be saved, loaded and checked. A new one needs a line in op_cases.cc.
#include "model/catalog.h"

#include <set>

#include "backends/reference.h"
#include "formats/native/native.h"
#include "test/model/op_cases.h"
#include "test/support/fake_plugin.h"
#include "test/support/folder.h"
#include "test/support/spoiler.h"

namespace weebill::test {
namespace {

constexpr graph::Settings kPlain{.optimizes = false};

template <class Visit>
void for_each_case(Visit visit) {
  for (const OpCase& c : op_cases()) {
    SCOPED_TRACE(joined(c.op, " ", testing::PrintToString(c.attributes), " of ", c.inputs[0].type.text().c_str(), " ",
                        c.inputs[0].shape.text().c_str()));
    const std::string refusal = refusal_of([&] {
      Draft draft;
      if (c.nest != nullptr) c.nest(draft);
      std::vector<ValueId> inputs;
      inputs.reserve(c.inputs.size());
      for (const DraftOperand& operand : c.inputs) inputs.push_back(draft.add(operand));
      draft.output(draft.node(c.op, c.attributes, inputs, c.outputs));
      visit(c, draft);
    });
    EXPECT_EQ(refusal, "");
  }
}

TEST(Catalog, EveryOpAndEveryTypeHasACase) {
  std::set<std::string> ops;
  std::set<Element> elements;
  for_each_case([&](const OpCase&, Draft& draft) {
    for (const graph::Node& node : draft.graph().nodes) ops.insert(node.op->name);
    for (const graph::Value& value : draft.graph().values) elements.insert(value.type.element);
  });
  for (const CatalogEntry& entry : catalog()) EXPECT_EQ(ops.erase(entry.op->name), 1) << entry.op->name;
  for (const ElementFacts& row : kElements) EXPECT_TRUE(elements.contains(row.element)) << row.name;
}

TEST(Catalog, TheDocsListEveryOp) {
  const std::string docs = (std::ostringstream() << std::ifstream(WEEBILL_DOCS "/format.md").rdbuf()).str();
  for (const CatalogEntry& entry : catalog())
    EXPECT_NE(docs.find(joined("`", entry.op->name, "`")), std::string::npos) << entry.op->name;
}

TEST(Catalog, AFileHasTheOldestVersionThatItCanAndGivesTheSameBits) {
  const Folder folder;
  for_each_case([&](const OpCase& c, Draft& draft) {
    formats::native::write(*draft.model, folder / "m.weebill", false);
    const std::string bytes = folder.read("m.weebill");
    EXPECT_EQ(bytes[8], c.version);
    weebill_source source{};
    source.data = bytes.data();
    source.size = bytes.size();
    weebill_model_t handle = nullptr;
    require(weebill_load_native(&source, &handle));
    const std::shared_ptr<Model> loaded = handle->model;
    weebill_delete_model(handle);
    EXPECT_EQ(draft.run(*loaded, kPlain), draft.run(*draft.model, kPlain));
    formats::native::write(*loaded, folder / "again.weebill", false);
    EXPECT_TRUE(folder.read("again.weebill") == bytes);
  });
}

TEST(Catalog, APluginIsOfferedOnlyTheNodesOfVersion1) {
  for_each_case([](const OpCase& c, Draft& draft) {
    const graph::NodeRef node = draft.graph()[draft.graph().nodes.size() - 1];
    const bool is_offered =
        c.version == 1 && !node.has(graph::kSizesOutputsInRun) && !node.has(graph::kReadsOnlyShapes);
    FakePlugin fake;
    fake.take(draft.graph());
    ASSERT_EQ(fake.offers.size(), is_offered ? 1 : 0);
    if (!is_offered) return;
    EXPECT_EQ(fake.offers[0].op, c.op);
    EXPECT_TRUE(std::ranges::equal(fake.offers[0].attributes, c.attributes, [](double offered, double listed) {
      return static_cast<float>(offered) == static_cast<float>(listed);
    }));
  });
}

TEST(Catalog, EveryNodeAgreesWithItsReference) {
  for_each_case([](const OpCase&, Draft& draft) {
    backends::Checker checker(kPlain);
    draft.run(*draft.model, {.optimizes = false, .watcher = &checker});
    EXPECT_GE(checker.info().checked_count, draft.graph().nodes.size());
    EXPECT_EQ(checker.info().unchecked_count, 0);
  });
}

TEST(Catalog, EveryNodeThatOpenClTakesAgreesWithItsReference) {
  backends::Plugins plugins;
  backends::add_installed_plugins(plugins, "weebill_opencl");
  if (plugins.empty() || !plugins[0]->problem.empty()) GTEST_SKIP() << "there is no OpenCL device";
  const weebill_backend& backend = plugins[0]->backend;
  std::set<std::string> taken;
  ASSERT_EQ(backend.set_option(backend.context, "tuning", "gpu"), nullptr);
  for_each_case([&](const OpCase& c, Draft& draft) {
    const backends::Partitions partitions = backends::partition(draft.graph(), plugins, {.longest = 1});
    if (partitions.empty()) return;
    taken.insert(c.op);
    backends::Checker checker(kPlain);
    draft.run(*draft.model, {.optimizes = false, .watcher = &checker});
  });
  for (const char* op : {"average_pooling", "binary", "concatenate", "convolution", "deconvolution", "fully_connected",
                         "matrix_multiply", "max_pooling", "normalize", "pad", "reduce", "reshape", "resize", "slice",
                         "softmax", "transpose", "unary"})
    EXPECT_TRUE(taken.contains(op)) << op;
}

TEST(Catalog, TheReferenceBackendRunsEveryNode) {
  for_each_case([](const OpCase&, Draft& draft) {
    EXPECT_NE(backends::reference_lowering(draft.graph()[draft.graph().nodes.size() - 1]), nullptr);
    // Told nothing of the backend, it compares the formulas in a runtime's memory with themselves in their own.
    backends::Checker checker(kPlain);
    draft.run(*draft.model, {.optimizes = false, .choose_lowering = backends::reference_lowering, .watcher = &checker});
  });
}

TEST(Catalog, ACheckSeesOneWrongElementInAnyOutput) {
  for_each_case([](const OpCase& c, Draft& draft) {
    for (size_t output = 0; output < c.outputs.size(); ++output) {
      Spoiler spoiler(kPlain, *draft.model, output, c.outputs[output] == kF32 ? 0.001 : 0.05);
      const std::string refusal =
          refusal_of([&] { draft.run(*draft.model, {.optimizes = false, .watcher = &spoiler}); });
      EXPECT_NE(refusal.find("strays from the reference backend: element 0"), std::string::npos) << refusal;
    }
  });
}

}  // namespace
}  // namespace weebill::test
