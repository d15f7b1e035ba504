#include "sim/report/device.hpp"

#include <fmt/format.h>

#include <boost/json.hpp>

#include "sim/report/text.hpp"

namespace hdxbar {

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

}  // namespace hdxbar
