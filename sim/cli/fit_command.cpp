#include <fmt/format.h>

#include <boost/json.hpp>

#include "hdc/error.hpp"
#include "hdc/io/files.hpp"
#include "hdc/parallel.hpp"
#include "sim/cli/command.hpp"
#include "sim/report/json.hpp"
#include "sim/report/text.hpp"
#include "sim/settings/config_file.hpp"
#include "sim/settings/hardware_settings.hpp"
#include "sim/study/device/measurements.hpp"
#include "sim/study/input_files.hpp"

namespace hdxbar {
namespace {

/// A config with every key that the shipped device files have, so that it replaces any of them.
std::string device_file(DeviceOptions device) {
  SettingTable table;
  declare_settings(table, device);
  std::vector<const Setting*> chosen;
  for (const char* name :
       {"source", "g_max", "states", "first_read", "read_time", "measured_age", "write_pulses",
        "parallel", "programming_sd", "drift_mean", "drift_sd", "flicker", "read_sd"}) {
    chosen.push_back(&table.at(std::string("device.") + name));
    table.assign(chosen.back()->key,
                 chosen.back()->text());  // Refuses what could not be read back.
  }
  return write_config(chosen);
}

std::string fit_json(const DeviceFit& fit, const std::vector<std::string>& notes) {
  boost::json::array levels;
  for (const LevelEstimate& level : fit.levels) {
    levels.push_back(boost::json::object{{"target_s", level.target_s},
                                         {"readings", level.readings},
                                         {"programming_sd_s", level.programming_sd_s},
                                         {"drift_mean", level.drift_mean},
                                         {"drift_sd", level.drift_sd},
                                         {"flicker", level.flicker},
                                         {"mean_error", level.mean_error},
                                         {"sd_error", level.sd_error}});
  }
  boost::json::object object = json_header();
  object.insert({{"levels", levels},
                 {"device_file", device_file(fit.device)},
                 {"notes", boost::json::value_from(notes)}});
  return json_text(object);
}

std::string fit_text(const DeviceFit& fit) {
  constexpr auto row = "{:>9}{:>10}{:>13}{:>10}{:>10}{:>9}{:>13}{:>11}\n";
  std::string text = fmt::format(row, "Target", "Readings", "Programming", "Drift", "Drift sd",
                                 "Flicker", "Mean error", "Sd error");
  const auto plain = [](double value) { return fmt::format("{:.4f}", value); };
  const auto percent = [](double value) { return fmt::format("{:.1f}%", 100 * value); };
  for (const LevelEstimate& level : fit.levels) {
    text += fmt::format(row, format_quantity(level.target_s, Unit::siemens), level.readings,
                        format_quantity(level.programming_sd_s, Unit::siemens),
                        plain(level.drift_mean), plain(level.drift_sd), plain(level.flicker),
                        percent(level.mean_error), percent(level.sd_error));
  }
  return text +
         "The errors are the fitted model's against the readings: that of the mean as a share of "
         "g_max,\n"
         "and that of the spread as a share of the measured one.\n";
}

void fit(const Invocation& call) {
  if (call.operands.empty()) throw InputError("fit needs a table of measurements; see --help");
  const std::filesystem::path table = call.operands.front();
  Invocation rest = call;
  rest.operands.erase(rest.operands.begin());
  const Settings settings = rest.settings();
  if (call.has("out")) {
    std::vector<InputFile> inputs = input_files(settings);
    inputs.push_back({"the measurements", table});
    check_output(call.value("out"), inputs);
  }
  std::vector<std::string> notes;
  DeviceFit found;
  with_threads(settings.run.threads, [&] {
    found = fit_device(
        read_measurements(table, call.has("unit") ? call.value("unit") : "", settings, notes),
        settings.hardware.array.device);
  });
  found.device.source = "fitted to " + table.filename().string();
  if (found.levels.front().target_s > 0) {
    notes.emplace_back(
        "No target is 0, so reset devices, which are half of all in pairs, are taken to behave as "
        "the lowest target does.");
  }
  if (std::ranges::any_of(found.levels,
                          [](const LevelEstimate& level) { return level.mean_error > 0.03; })) {
    notes.emplace_back(
        "The fit is poor: the model's mean misses the readings by over 3% of g_max. It has no "
        "systematic offset from the target.");
  }
  if (call.has("out")) write_file(call.value("out"), device_file(found.device));
  if (call.has("json")) {
    call.out << fit_json(found, notes);
  } else {
    call.out << fit_text(found) << (call.has("out") ? "" : "\n" + device_file(found.device))
             << notes_text(notes);
  }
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
