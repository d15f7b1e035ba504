#include "sim/study/device/sampling.hpp"

#include <algorithm>
#include <cmath>

#include "hdc/parallel.hpp"

namespace hdxbar {
namespace {

RandomStream device_stream(const Settings& settings) {
  return RandomStream(settings.run.seed).fork("device");
}

}  // namespace

DeviceSample device_study(Settings settings, double target_s) {
  settings.job = Job::device;
  const DeviceOptions device =
      device_at(settings.hardware.array, settings.hardware.array.device.age_s);
  DeviceSample sample{.settings = settings,
                      .target_s = nearest_target_s(device, target_s),
                      .age_s = device.age_s,
                      .devices = std::size_t{1} << 22U,
                      .notes = idle_settings(settings)};
  with_threads(settings.run.threads, [&] {
    sample.conductance =
        sample_conductance(device, target_s, sample.devices, device_stream(settings));
  });
  if (std::abs(sample.target_s - target_s) > 1e-9 * device.g_max_s) {
    sample.notes.push_back(
        "The device cannot be programmed to " + format_quantity(target_s, Unit::siemens) +
        ", so it has the nearest target that device.g_min and device.states allow.");
  }
  if (is_extrapolated(settings.hardware.array)) sample.notes.push_back(extrapolation_note(device));
  return sample;
}

ConductanceHistograms conductance_histograms(const Settings& settings) {
  constexpr std::size_t patches = 16;
  constexpr std::size_t bins = 100;
  constexpr double top = 1.25;  // Of g_max.
  DeviceOptions device = device_at(settings.hardware.array, settings.hardware.array.device.age_s);
  if (device.read_noise == ReadNoise::per_read) device.read_noise = ReadNoise::frozen;
  const DevicePopulation population(device, device_stream(settings));

  ConductanceHistograms histograms{.bin_s = top * device.g_max_s / bins,
                                   .age_s = device.age_s,
                                   .devices = patches * patch_devices};
  for (const float target : {0.0F, 0.25F, 0.5F, 0.75F, 1.0F}) {
    if (device.states == 2 && target != 0 && target != 1) continue;
    const AlignedVector<float> targets(patch_devices, target);
    AlignedVector<float> read(patch_devices);
    std::vector<std::size_t> counts(bins);
    for (std::size_t patch = 0; patch < patches; ++patch) {
      population.draw(histograms.targets.size() * patches + patch, targets, read, {});
      for (const double share : read) {
        ++counts[static_cast<std::size_t>(std::clamp(share / top * bins, 0.0, bins - 1.0))];
      }
    }
    histograms.targets.push_back(
        {device.g_min_s + target * (device.g_max_s - device.g_min_s), std::move(counts)});
  }
  return histograms;
}

}  // namespace hdxbar
