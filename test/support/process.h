#pragma once

#include <functional>

namespace weebill::test {

/// Runs `body` in a child process, for tests that change what a process can't change back. Its failures count here.
void in_child_process(const std::function<void()>& body);

}  // namespace weebill::test
