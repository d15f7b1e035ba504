#include "sim/study/device/sampling.hpp"

#include <algorithm>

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

ConductanceHistograms conductance_histograms(const Settings& settings) {
  constexpr std::size_t patches = 16;
  constexpr std::size_t bins = 100;
  constexpr double top = 1.25;  // Of g_max.
  DeviceOptions device = device_when_read(settings);
  if (device.read_noise == ReadNoise::per_read) device.read_noise = ReadNoise::frozen;
  const DevicePopulation population(device, device_stream(settings));

  ConductanceHistograms histograms{.bin_s = top * device.g_max_s / bins,
                                   .age_s = device.age_s,
                                   .devices = patches * patch_devices};
  for (const float target : {0.0F, 0.25F, 0.5F, 0.75F, 1.0F}) {
    const AlignedVector<float> targets(patch_devices, target);
    AlignedVector<float> read(patch_devices);
    std::vector<std::size_t> counts(bins);
    for (std::size_t patch = 0; patch < patches; ++patch) {
      population.draw(histograms.targets.size() * patches + patch, targets, read, {});
      for (const double share : read) {
        ++counts[static_cast<std::size_t>(std::clamp(share / top * bins, 0.0, bins - 1.0))];
      }
    }
    histograms.targets.push_back({target * device.g_max_s, std::move(counts)});
  }
  return histograms;
}

}  // namespace hdxbar
