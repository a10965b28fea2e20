#include "bench/compare/options.h"

#include <getopt.h>
#include <regex.h>

#include <cstdio>
#include <cstdlib>
#include <stdexcept>

#include "bench/support/number.h"

namespace weebill::bench {
namespace {

constexpr const char* kUsage = R"(Races Weebill against XNNPACK in one process, and fails if their outputs differ.
WEEBILL_ISA caps the instruction set of both.

  bench_compare SECTION...       Show speed bars: fp32, shapes, networks, int8, capped, matrix or operators
  bench_compare --model NAME     Race a model, named NETWORK/TYPE[/RESOLUTION][/wWIDTH][/bBATCH], as in v2/qc8/160/w0.75.
                                 The networks are v1, v2 and v3, and the types f32, f16, qc8 and qu8
  bench_compare --filter REGEX   Race the operator cases whose names match

  -l, --layers       With --model, report on each layer
  -t, --threads N    With --model or --filter, use this many threads
  -s, --seconds S    Spend this long on each race
      --list         Print the names of the operator cases
)";

constexpr option kOptions[] = {
    {"filter", required_argument, nullptr, 'f'},  {"model", required_argument, nullptr, 'm'},
    {"threads", required_argument, nullptr, 't'}, {"seconds", required_argument, nullptr, 's'},
    {"layers", no_argument, nullptr, 'l'},        {"list", no_argument, nullptr, 'L'},
    {"help", no_argument, nullptr, 'h'},          {},
};

[[noreturn]] void exit_with_usage(int status) {
  std::fputs(kUsage, status == 0 ? stdout : stderr);
  std::exit(status);
}

}  // namespace

bool Options::selects(const std::string& name) const {
  regex_t pattern;
  if (regcomp(&pattern, filter.c_str(), REG_EXTENDED | REG_NOSUB) != 0) {
    throw std::invalid_argument("--filter \"" + filter + "\" is not a regular expression");
  }
  const bool found = regexec(&pattern, name.c_str(), 0, nullptr, 0) == 0;
  regfree(&pattern);
  return found;
}

Options parse_options(int argc, char** argv) {
  Options options;
  for (int letter = 0; (letter = getopt_long(argc, argv, "f:m:t:s:lh", kOptions, nullptr)) != -1;) {
    if (letter == 'f') options.filter = optarg;
    if (letter == 'm') options.models.emplace_back(optarg);
    if (letter == 't') options.threads = parse_threads(optarg);
    if (letter == 's') options.seconds = parse_number("--seconds", optarg, 0.0, 3600.0);
    if (letter == 'l') options.layers = true;
    if (letter == 'L') options.list = true;
    if (letter == 'h' || letter == '?') exit_with_usage(letter == 'h' ? 0 : 2);
  }
  options.sections.assign(argv + optind, argv + argc);
  if (options.sections.empty() && options.models.empty() && options.filter.empty() && !options.list) exit_with_usage(2);
  return options;
}

}  // namespace weebill::bench
