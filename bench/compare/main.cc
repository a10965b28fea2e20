// bench_compare: races Weebill against XNNPACK.
#include <weebill.h>

#include <cstdio>

#include "bench/compare/operators.h"
#include "bench/compare/options.h"

namespace weebill::bench {
namespace {

bool compare(const Options& options) {
  std::vector<Case> cases = all_cases();
  std::erase_if(cases, [&](const Case& listed) { return !options.selects(listed.name); });
  if (cases.empty()) throw std::invalid_argument("no case matches \"" + options.filter + "\": --list names them");
  if (options.list) {
    for (const Case& listed : cases) std::puts(listed.name.c_str());
    return true;
  }
  XNN_CALL(Library::kWeebill, xnn_initialize, nullptr);
  return compare_operators(cases, options.threads, options);
}

}  // namespace
}  // namespace weebill::bench

int main(int argc, char** argv) try {
  std::setvbuf(stdout, nullptr, _IOLBF, 0);
  return weebill::bench::compare(weebill::bench::parse_options(argc, argv)) ? 0 : 1;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
