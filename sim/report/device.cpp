#include "sim/report/device.hpp"

#include <fmt/format.h>

#include <boost/json.hpp>

#include "sim/report/text.hpp"
#include "sim/settings/config_file.hpp"
#include "sim/settings/hardware_settings.hpp"

namespace hdxbar {
namespace {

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

}  // namespace

std::string screen_text(const DeviceSample& sample) {
  const auto siemens = [](double value) { return format_quantity(value, Unit::siemens, 4); };
  return fmt::format("Device       {}\nTarget       {}, read at the age of {}\n",
                     sample.settings.hardware.array.device.source, siemens(sample.target_s),
                     format_quantity(sample.age_s, Unit::second)) +
         fmt::format("Conductance  mean {}, standard deviation {}, over {} devices\n",
                     siemens(sample.conductance.mean_s), siemens(sample.conductance.sd_s),
                     sample.devices) +
         notes_text(sample.notes);
}

boost::json::value to_json(const DeviceSample& sample) {
  boost::json::object object = json_header();
  object.insert(
      {{"target_s", sample.target_s},
       {"devices", sample.devices},
       {"conductance_s", {{"mean", sample.conductance.mean_s}, {"sd", sample.conductance.sd_s}}},
       {"notes", boost::json::value_from(sample.notes)},
       {"settings", to_json(sample.settings)}});
  return object;
}

std::string screen_text(const FitResult& result, bool with_device_file) {
  return fit_text(result.fit) + (with_device_file ? "\n" + device_file(result.fit.device) : "") +
         notes_text(result.notes);
}

boost::json::value to_json(const FitResult& result) {
  boost::json::array levels;
  for (const LevelEstimate& level : result.fit.levels) {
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
                 {"device_file", device_file(result.fit.device)},
                 {"notes", boost::json::value_from(result.notes)}});
  return object;
}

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

}  // namespace hdxbar
