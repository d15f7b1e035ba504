#include <fmt/format.h>
#include <fmt/ranges.h>

#include "sim/cli/command.hpp"
#include "sim/report/columns.hpp"
#include "sim/report/text.hpp"
#include "sim/study/inspect.hpp"

namespace hdxbar {
namespace {

void inspect(const Invocation& call) {
  std::vector<std::size_t> chips;
  for (const std::string& text : call.values("chip")) {
    Invocation one = call;
    one.options["chip"] = {text};
    chips.push_back(one.integer("chip", {0, 999'999}));
  }
  if (chips.empty()) chips = {0};
  const std::string& file = call.value("out");
  const Settings settings = call.settings();
  std::vector<std::vector<std::string>> rows;
  for (const auto& [name, array] : inspect_study(settings, chips, file, call.progress)) {
    rows.push_back({"  " + name, fmt::format("{}", fmt::join(array.shape, " x "))});
  }
  call.out << fmt::format("Wrote these arrays into {}:\n", file) << columns_text(rows)
           << notes_text(idle_settings(settings));
}

}  // namespace

Command inspect_command() {
  return {"inspect",
          "[CONFIG...] [--set KEY=VALUE]... [--chip N]... --out FILE",
          "Save each query's scores and margins, and the conductances of chips, as NumPy arrays",
          {set_option,
           {"chip", "N", "A chip of the same run to look into, from 0; the first by default"},
           {"out", "FILE", "Where the arrays go, as a .npz file"}},
          inspect};
}

}  // namespace hdxbar
