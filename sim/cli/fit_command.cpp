#include <boost/json/value.hpp>

#include "hdc/error.hpp"
#include "hdc/io/files.hpp"
#include "sim/cli/command.hpp"
#include "sim/report/fit.hpp"

namespace hdxbar {
namespace {

std::optional<LawKind> chosen_law(const Invocation& call) {
  if (!call.has("law")) return std::nullopt;
  return law_named(call.value("law"));
}

void fit(const Invocation& call) {
  if (call.operands.empty()) throw InputError("fit needs a table of measurements; see --help");
  const MeasurementFile table{call.operands.front(), call.has("unit") ? call.value("unit") : "",
                              call.values("column")};
  Invocation rest = call;
  rest.operands.erase(rest.operands.begin());
  const Settings settings = rest.settings();
  for (const char* output : {"out", "report"}) {
    if (call.has(output)) check_output(call.value(output), fit_inputs(settings, table.path));
  }
  if (call.has("out") && call.has("report")) {
    const auto place = [&](const char* output) {
      return std::filesystem::weakly_canonical(std::filesystem::absolute(call.value(output)));
    };
    require(place("out") != place("report"), "--out and --report name the same file");
  }
  const FitResult result = fit_study(settings, table, chosen_law(call));
  if (call.has("out")) write_file(call.value("out"), device_file(result));
  if (call.has("report")) write_file(call.value("report"), fit_page(result));
  call.out << (call.has("json") ? json_text(to_json(result))
                                : screen_text(result, /*with_device_file=*/!call.has("out")));
}

}  // namespace

Command fit_command() {
  return {"fit",
          "TABLE [CONFIG...] [--set KEY=VALUE]... [--column ROLE=NAME]... [--unit UNIT] "
          "[--law LAW] [--json] [--out FILE] [--report FILE]",
          "Turn a table of measured conductances or resistances into a device file",
          {set_option,
           {"column", "ROLE=NAME",
            "The column of target, level, time, conductance, resistance, device or temperature"},
           {"unit", "UNIT", "Of readings and targets that have none, such as uS or kOhm"},
           {"law", "LAW", "pcm or measured; without it, the one that predicts held-out devices"},
           json_option,
           {"out", "FILE", "Where the device file goes; without it, it is printed"},
           {"report", "FILE", "Write an HTML page that draws the readings beside the model"}},
          fit};
}

}  // namespace hdxbar
