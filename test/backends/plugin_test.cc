#include <gtest/gtest.h>

#include "tools/handles.h"

namespace weebill::test {
namespace {

TEST(Plugins, OneThatIsNotInstalledHasNoOptionsOrDevices) {
  const tools::Backends backends({"cpu", "no_such"});
  EXPECT_TRUE(backends.list().empty());
  EXPECT_EQ(weebill_plugin_device(backends.plugins.get(), "no_such", 0), nullptr);
  EXPECT_NE(weebill_set_plugin_option(backends.plugins.get(), "no_such", "device", "0"), xnn_status_success);
  EXPECT_STREQ(weebill_last_error(), "there is no backend \"no_such\". There are cpu, reference");
}

}  // namespace
}  // namespace weebill::test
