#include <boost/json/value.hpp>

#include "sim/cli/command.hpp"
#include "sim/report/device.hpp"

namespace hdxbar {
namespace {

void describe_device(const Invocation& call) {
  const Settings settings = call.settings();
  const double target_s =
      call.quantity("target", Unit::siemens, {0, settings.hardware.array.device.g_max_s});
  const DeviceSample sample = device_study(settings, target_s);
  call.out << (call.has("json") ? json_text(to_json(sample)) : screen_text(sample));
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
