#include "sim/study/device/sampling.hpp"

#include "hdc/parallel.hpp"

namespace hdxbar {
namespace {

/// The device, with the age that it has since its last refresh.
DeviceOptions device_when_read(const Settings& settings) {
  DeviceOptions device = settings.hardware.array.device;
  device.age_s = age_since_writing(settings.hardware.array, device.age_s);
  return device;
}

RandomStream device_stream(const Settings& settings) {
  return RandomStream(settings.run.seed).fork("device");
}

}  // namespace

DeviceSample device_study(Settings settings, double target_s) {
  settings.job = Job::device;
  const DeviceOptions device = device_when_read(settings);
  DeviceSample sample{.settings = settings,
                      .target_s = target_s,
                      .age_s = device.age_s,
                      .devices = std::size_t{1} << 22U,
                      .notes = idle_settings(settings)};
  with_threads(settings.run.threads, [&] {
    sample.conductance =
        sample_conductance(device, target_s, sample.devices, device_stream(settings));
  });
  if (is_extrapolated(settings.hardware.array)) sample.notes.push_back(extrapolation_note(device));
  return sample;
}

}  // namespace hdxbar
