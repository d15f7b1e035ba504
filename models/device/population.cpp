#include "models/device/population.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <vector>

#include "hdc/parallel.hpp"
#include "models/device/ageing.hpp"
#include "models/simd/device.hpp"

namespace hdxbar {

DevicePopulation::DevicePopulation(const DeviceOptions& options, const RandomStream& random,
                                   std::uint64_t writing)
    : options_(options),
      law_((options.distribution ? make_measured_law : make_pcm_law)(options, random, writing)),
      stuck_(random.fork("stuck")),
      retention_(random.fork("retention")) {
  // Worn devices stick high or low alike. They take the lots next to those that were always stuck.
  const double worn = worn_share(options) * (1 - options.stuck_high - options.stuck_low) / 2;
  options_.stuck_high += worn;
  options_.stuck_low += worn;
  // Below this, not even a device that is 6 deviations weak has crystallised by a millionth.
  const double used = retention_used(options);
  if (used * std::exp(6 * options.retention_spread) > 0.01) retention_used_ = used;
}

void DevicePopulation::draw(std::uint64_t patch, std::span<const float> targets,
                            std::span<float> conductances, std::span<float> variances,
                            std::span<std::int8_t> stuck) const {
  alignas(64) std::array<PatchValues, 2> buffers;
  if (const auto least = static_cast<float>(floor_share(options_)); least > 0) {
    std::ranges::transform(targets, buffers[1].begin(),
                           [&](float target) { return least + target * (1 - least); });
    targets = std::span(buffers[1]).first(targets.size());
  }
  if (!varies_per_read()) variances = {};
  law_->draw(patch, targets, conductances, variances);

  if (retention_used_ > 0) {
    const std::span<float> draws(buffers[0].data(), targets.size());
    retention_.normals(patch, draws);
    crystallise(retention_used_, options_.retention_spread, draws, conductances, variances);
  }

  if (!any_stuck()) return;
  const std::span<float> lots(buffers[0].data(), targets.size());
  stuck_.uniforms(patch, lots);
  for (std::size_t i = 0; i < lots.size(); ++i) {
    const bool high = lots[i] < options_.stuck_high;
    if (!high && lots[i] <= 1 - options_.stuck_low) continue;
    conductances[i] = high ? 1 : 0;
    if (!variances.empty()) variances[i] = 0;
    if (!stuck.empty()) stuck[i] = high ? 1 : -1;
  }
}

double nearest_target_s(const DeviceFigures& device, double wanted_s) {
  const double above_s = std::clamp(wanted_s, device.g_min_s, device.g_max_s) - device.g_min_s;
  if (device.states < 2) return device.g_min_s + above_s;
  const double step_s = (device.g_max_s - device.g_min_s) / static_cast<double>(device.states - 1);
  return device.g_min_s + std::round(above_s / step_s) * step_s;
}

ConductanceStatistics sample_conductance(DeviceOptions options, double target_s,
                                         std::size_t devices, const RandomStream& random) {
  // One read of a device has the same distribution whether or not later reads repeat it.
  if (options.read_noise == ReadNoise::per_read) options.read_noise = ReadNoise::frozen;
  const DevicePopulation population(options, random);
  target_s = nearest_target_s(options, target_s);
  const auto target = static_cast<float>(target_s / options.g_max_s);
  PatchValues targets;
  targets.fill(
      static_cast<float>((target_s - options.g_min_s) / (options.g_max_s - options.g_min_s)));

  struct Sums {
    double error = 0;
    double square = 0;
  };
  std::vector<Sums> patches(divide_up(devices, patch_devices));
  parallel_for(patches.size(), [&](std::size_t patch) {
    PatchValues conductances;
    population.draw(patch, targets, conductances, {});
    Sums sums;
    for (const double conductance : conductances) {
      sums.error += conductance - target;
      sums.square += (conductance - target) * (conductance - target);
    }
    patches[patch] = sums;
  });
  const auto count = static_cast<double>(patches.size() * patch_devices);
  Sums means;
  for (const Sums& sums : patches) {
    means.error += sums.error / count;
    means.square += sums.square / count;
  }
  const double variance = std::max(0.0, means.square - means.error * means.error);
  return {target_s + means.error * options.g_max_s, std::sqrt(variance) * options.g_max_s};
}

}  // namespace hdxbar
