#include <fmt/format.h>

#include <boost/json.hpp>

#include "hdc/parallel.hpp"
#include "models/array/cells.hpp"
#include "sim/cli/command.hpp"
#include "sim/report/json.hpp"
#include "sim/report/text.hpp"

namespace hdxbar {
namespace {

constexpr std::size_t sampled_devices = std::size_t{1} << 22U;

void describe_device(const Invocation& call) {
  Settings settings = call.settings();
  settings.job = Job::device;
  const ArrayOptions& array = settings.hardware.array;
  DeviceOptions device = array.device;
  device.age_s = age_since_writing(array, device.age_s);
  const double target_s = call.quantity("target", Unit::siemens, {0, device.g_max_s});
  ConductanceStatistics found;
  with_threads(settings.run.threads, [&] {
    found = sample_conductance(device, target_s, sampled_devices,
                               RandomStream(settings.run.seed).fork("device"));
  });
  std::vector<std::string> notes = idle_settings(settings);
  if (is_extrapolated(array)) notes.push_back(extrapolation_note(device));

  if (call.has("json")) {
    boost::json::object object = json_header();
    object.insert({{"target_s", target_s},
                   {"devices", sampled_devices},
                   {"conductance_s", {{"mean", found.mean_s}, {"sd", found.sd_s}}},
                   {"notes", boost::json::value_from(notes)},
                   {"settings", to_json(settings)}});
    call.out << json_text(object);
    return;
  }
  const auto siemens = [](double value) { return format_quantity(value, Unit::siemens, 4); };
  call.out << fmt::format("Device       {}\nTarget       {}, read at the age of {}\n",
                          device.source, siemens(target_s),
                          format_quantity(device.age_s, Unit::second))
           << fmt::format("Conductance  mean {}, standard deviation {}, over {} devices\n",
                          siemens(found.mean_s), siemens(found.sd_s), sampled_devices)
           << notes_text(notes);
}

}  // namespace

Command device_command() {
  return {"device",
          "[CONFIG...] [--set KEY=VALUE]... --target CONDUCTANCE [--json]",
          "Give the mean and spread of devices that are programmed to one target",
          {set_option, {"target", "CONDUCTANCE", "Such as 25uS"}, json_option},
          describe_device};
}

}  // namespace hdxbar
