#include <fmt/format.h>

#include "hdc/error.hpp"
#include "sim/cli/command.hpp"
#include "workloads/sets/download.hpp"

namespace hdxbar {
namespace {

std::string whereabouts(const NamedSet& set) {
  if (set.folder.empty()) return "built in";
  const auto folder = locate_set(set);
  return folder ? "in " + folder->string() : "missing: " + how_to_get(set);
}

void run_data(const Invocation& call) {
  const std::vector<std::string>& words = call.operands;
  if ((words.empty() || words == std::vector<std::string>{"list"}) && !call.has("from")) {
    for (const NamedSet& set : named_sets()) {
      call.out << fmt::format("{:<15}{} ({})\n{:15}{}\n", set.name, set.summary, set.credit, "",
                              whereabouts(set));
    }
  } else if (words.size() == 2 && words[0] == "get") {
    const NamedSet& set = find_set(words[1]);
    const auto folder =
        download_set(set, call.has("from") ? call.value("from") : "", call.progress);
    call.out << fmt::format("{} is now in {}. Credit: {}.\n", set.name, folder.string(),
                            set.credit);
    if (locate_set(set) != folder)
      call.out << "The copy " << whereabouts(set) << " is used first.\n";
  } else {
    throw InputError("data takes 'list', or 'get' and the name of a set");
  }
}

}  // namespace

Command data_command() {
  return {"data",
          "list | get NAME [--from URL]",
          "List the named data sets, or download one into the cache",
          {{"from", "URL", "A mirror to download from, instead of the publisher"}},
          run_data};
}

}  // namespace hdxbar
