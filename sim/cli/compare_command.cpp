#include <boost/json/value.hpp>

#include "hdc/error.hpp"
#include "sim/cli/command.hpp"
#include "sim/report/comparison.hpp"

namespace hdxbar {
namespace {

void compare(const Invocation& call) {
  require(call.has("against"),
          "--against is needed, with what makes the second design; see --help");
  std::vector<std::string> configs;
  std::vector<Assignment> assignments;
  for (const std::string& word : call.values("against")) {
    if (!word.contains('=') || word.find('/') < word.find('=')) {
      configs.push_back(word);
    } else {
      assignments.push_back(parse_assignment(word));
    }
  }
  const Settings first = call.settings();
  const Settings second = second_design(first, configs, assignments);
  if (call.has("out")) check_comparison_folder(first, second, call.value("out"));
  const DesignComparison comparison = compare_designs(first, second, call.progress);
  if (call.has("out")) write_result(comparison, call.value("out"));
  call.out << (call.has("json") ? json_text(to_json(comparison)) : screen_text(comparison));
}

}  // namespace

Command compare_command() {
  return {
      "compare",
      "[CONFIG...] [--set KEY=VALUE]... --against KEY=VALUE|CONFIG... [--json] [--out DIR]",
      "Run two designs on the same queries and chips, and give their paired differences",
      {set_option,
       {"against", "CHANGE...", "Configs and KEY=VALUE that turn the first design into the second"},
       json_option,
       {"out", "DIR", "Write the result, a LaTeX table and a report into this folder"}},
      compare};
}

}  // namespace hdxbar
