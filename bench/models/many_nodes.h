#pragma once

#include <cstddef>

namespace weebill::bench {

/// Defines, optimizes, plans and deletes a graph of about `count` nodes in Weebill, and runs it too if `runs`. The
/// nodes form one chain, or else half of them stand side by side, all alive at once, and the rest add up their results.
/// Returns the first element of the output, which is about `count` after a run.
float prepare_many_nodes(size_t count, bool is_chain, bool runs = false);

}  // namespace weebill::bench
