#include "bench/compare/options.h"

#include <getopt.h>

#include <cstdio>
#include <cstdlib>

#include "bench/support/number.h"

namespace weebill::bench {
namespace {

constexpr const char* kUsage = R"(Races Weebill against XNNPACK in one process, and fails if their outputs differ.
WEEBILL_ISA caps the instruction set of both.

  bench_compare SECTION...       Show speed bars: fp32, shapes, networks, int8, capped, matrix, graph or operators
  bench_compare --model NAME     Race a MobileNet, named NETWORK/TYPE[/RESOLUTION][/wWIDTH][/bBATCH][/reuse], as in
                                 v2/qc8/160/w0.75. The networks are v1, v2 and v3, and the types f32, f16, qc8 and qu8.
                                 Each tensor has a buffer of its own, unless "reuse" shares a few among them.
                                 With /graph in its place, the model is a subgraph
  bench_compare --filter REGEX   Race the operator cases whose names match

  -l, --layers       With --model, report on each layer
  -t, --threads N    With --model or --filter, use this many threads
  -s, --seconds S    Spend this long on each race
      --noise        Race XNNPACK against itself, to see how far a ratio can be trusted
      --list         Print the names of the operator cases
)";

constexpr option kOptions[] = {
    {"filter", required_argument, nullptr, 'f'},
    {"model", required_argument, nullptr, 'm'},
    {"threads", required_argument, nullptr, 't'},
    {"seconds", required_argument, nullptr, 's'},
    {"layers", no_argument, nullptr, 'l'},
    {"list", no_argument, nullptr, 'L'},
    {"noise", no_argument, nullptr, 'N'},
    {"help", no_argument, nullptr, 'h'},
    {},
};

[[noreturn]] void exit_with_usage(int status) {
  std::fputs(kUsage, status == 0 ? stdout : stderr);
  std::exit(status);
}

}  // namespace

Options parse_options(int argc, char** argv) {
  Options options;
  for (int letter = 0; (letter = getopt_long(argc, argv, "f:m:t:s:lh", kOptions, nullptr)) != -1;) {
    if (letter == 'f') options.filter = optarg;
    if (letter == 'm') options.models.emplace_back(optarg);
    if (letter == 't') options.threads = parse_threads(optarg);
    if (letter == 's') options.seconds = parse_number("--seconds", optarg, 0.0, 3600.0);
    if (letter == 'l') options.layers = true;
    if (letter == 'N') options.subject = Library::kXnnpack;
    if (letter == 'L') options.list = true;
    if (letter == 'h' || letter == '?') exit_with_usage(letter == 'h' ? 0 : 2);
  }
  options.sections.assign(argv + optind, argv + argc);
  if (options.sections.empty() && !options.filter.empty()) options.sections = {"operators"};
  if (options.sections.empty() && options.models.empty() && !options.list) exit_with_usage(2);
  return options;
}

}  // namespace weebill::bench
