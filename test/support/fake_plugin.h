#pragma once

#include "backends/partition.h"

namespace weebill::test {

/// It takes every node that it is offered, and fails to run it.
struct FakePlugin {
  struct Offer {
    std::string op;
    std::vector<double> attributes;
  };

  FakePlugin() {
    plugin->backend.context = this;
    plugin->backend.supports = [](void* self, const weebill_backend_node* node) {
      static_cast<FakePlugin*>(self)->offers.push_back(
          {node->op, {node->attributes, node->attributes + node->attribute_count}});
      return true;
    };
    plugin->backend.compile = [](void*, size_t, const weebill_backend_node* const*, void**) -> const char* {
      return nullptr;
    };
    plugin->backend.run = [](void*, size_t, const weebill_backend_node* const*) { return "it was run"; };
  }
  FakePlugin(const FakePlugin&) = delete;

  void take(graph::Graph& graph) { partitions = backends::partition(graph, {plugin}, {}); }

  std::shared_ptr<backends::Plugin> plugin = std::make_shared<backends::Plugin>("test_fake", "/no such library");
  std::vector<Offer> offers;
  backends::Partitions partitions;
};

}  // namespace weebill::test
