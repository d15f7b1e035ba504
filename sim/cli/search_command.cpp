#include <boost/json/value.hpp>

#include "sim/cli/command.hpp"
#include "sim/report/design_search.hpp"

namespace hdxbar {
namespace {

void search(const Invocation& call) {
  Settings settings = call.settings();
  if (call.has("max-loss")) {
    settings.study.design_search.max_loss = call.quantity("max-loss", Unit::none, {0, 100}) / 100;
  }
  call.check_out_folder("search", settings);
  const DesignSearch found = search_designs(settings, call.progress);
  if (call.has("out")) write_result(found, call.value("out"));
  call.out << (call.has("json") ? json_text(to_json(found)) : screen_text(found));
}

}  // namespace

Command search_command() {
  return {"search",
          "[CONFIG...] [--set KEY=VALUE]... [--max-loss POINTS] [--json] [--out DIR]",
          "Find the cheapest design that is nearly as accurate as the given one",
          {set_option,
           {"max-loss", "POINTS", "Of accuracy that may be lost; search.max_loss by default"},
           json_option,
           {"out", "DIR", "Write the result, best.toml, the front and a report into this folder"}},
          search};
}

}  // namespace hdxbar
