#include <boost/json/value.hpp>

#include "hdc/error.hpp"
#include "hdc/io/files.hpp"
#include "sim/cli/command.hpp"
#include "sim/report/device.hpp"

namespace hdxbar {
namespace {

void fit(const Invocation& call) {
  if (call.operands.empty()) throw InputError("fit needs a table of measurements; see --help");
  const std::filesystem::path table = call.operands.front();
  Invocation rest = call;
  rest.operands.erase(rest.operands.begin());
  const Settings settings = rest.settings();
  if (call.has("out")) check_output(call.value("out"), fit_inputs(settings, table));
  const FitResult result = fit_study(settings, table, call.has("unit") ? call.value("unit") : "");
  if (call.has("out")) write_file(call.value("out"), device_file(result.fit.device));
  call.out << (call.has("json") ? json_text(to_json(result))
                                : screen_text(result, /*with_device_file=*/!call.has("out")));
}

}  // namespace

Command fit_command() {
  return {"fit",
          "TABLE [CONFIG...] [--set KEY=VALUE]... [--unit UNIT] [--json] [--out FILE]",
          "Turn measurements (target, time, conductance, and perhaps device) into a device file",
          {set_option,
           {"unit", "UNIT", "Of conductances that have none in the table, such as uS"},
           json_option,
           {"out", "FILE", "Where the device file goes; without it, it is printed"}},
          fit};
}

}  // namespace hdxbar
