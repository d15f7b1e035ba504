#include "models/device/fit.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <set>

#include "hdc/error.hpp"
#include "hdc/parallel.hpp"
#include "models/device/curve_fit.hpp"
#include "models/device/distribution_fit.hpp"

namespace hdxbar {
namespace {

/// The figures that do not depend on the law.
DeviceOptions frame_of(const Levels& measured, const DeviceFigures& base) {
  const std::vector<Level>& levels = measured.levels;
  return {DeviceFigures{
      .g_max_s = levels.back().target_s,
      .g_min_s =
          levels.front().target_s < 0.99 * levels.back().target_s ? levels.front().target_s : 0,
      .first_read_s = measured.times_s.front(),
      .read_time_s = base.read_time_s,
      .measured_age_s = rounded_to(6, measured.times_s.back() - measured.times_s.front()),
      // Two targets say nothing of the states between them.
      .states = levels.size() <= 2 ? 2U : 0U,
      .write_pulses = base.write_pulses,
      .parallel = base.parallel}};
}

DeviceFit fit_pcm_law(const Levels& measured, DeviceOptions device) {
  std::vector<LevelEstimate> estimates(measured.levels.size());
  parallel_for(estimates.size(), [&](std::size_t i) {
    estimates[i] = estimate_level(measured.levels[i].readings, device);
  });
  const auto points_of = [&](double LevelEstimate::* field, double unit) {
    std::vector<CurvePoint> points;
    points.reserve(estimates.size());
    for (const LevelEstimate& level : estimates)
      points.push_back({level.target_s / device.g_max_s, level.*field / unit});
    return points;
  };
  const std::vector<CurvePoint> spreads =
      points_of(&LevelEstimate::programming_sd_s, device.g_max_s);
  std::vector<double> standard_errors;
  standard_errors.reserve(spreads.size());
  for (std::size_t i = 0; i < spreads.size(); ++i) {
    standard_errors.push_back(
        std::max(5e-4, spreads[i].y / std::sqrt(static_cast<double>(measured.levels[i].devices))));
  }
  device.programming_offset =
      fit_offset(points_of(&LevelEstimate::programming_offset_s, device.g_max_s), standard_errors);
  device.programming_sd = fit_curve(spreads);
  device.drift_mean = fit_curve(points_of(&LevelEstimate::drift_mean, 1));
  device.drift_sd = fit_curve(points_of(&LevelEstimate::drift_sd, 1));
  device.flicker = fit_curve(points_of(&LevelEstimate::flicker, 1));
  return {.device = std::move(device), .estimates = std::move(estimates)};
}

DeviceFit fit_measured_law(const Levels& measured, DeviceOptions device, double window) {
  device.distribution = std::make_shared<const Distribution>(fit_distribution(measured, window));
  return {.device = std::move(device), .window = window};
}

/// The loss on each half of the devices, of a fit to at most `most_devices` a level of the other.
template <class Fit>
double held_out_loss(const Levels& measured, std::size_t most_devices, const Fit& fit) {
  double loss = 0;
  for (std::size_t half = 0; half < 2; ++half) {
    loss += prediction_loss(fit(half_of(measured, half, most_devices)).device,
                            half_of(measured, 1 - half, SIZE_MAX));
  }
  return loss / 2;
}

}  // namespace

bool suits_pcm_law(const Levels& measured) {
  return std::ranges::all_of(measured.levels, [](const Level& level) {
    std::set<std::size_t> steps;
    for (const Measurement& reading : level.readings) steps.insert(reading.step);
    return steps.size() >= 3;
  });
}

DeviceFit fit_device(const Levels& measured, const DeviceFigures& base,
                     std::optional<LawKind> law) {
  if (!suits_pcm_law(measured)) {
    require(law != LawKind::pcm,
            "the PCM law needs readings at 3 times for each target; the measured law does not");
    law = LawKind::measured;
  }
  const DeviceOptions frame = frame_of(measured, base);
  std::optional<double> measured_loss;
  double window = 0;
  double closest = 1;
  for (std::size_t i = 1; i < measured.levels.size(); ++i) {
    closest = std::min(closest, (measured.levels[i].target_s - measured.levels[i - 1].target_s) /
                                    (frame.g_max_s - measured.levels.front().target_s));
  }
  for (const double tried : {0.0, 0.02, 0.04, 0.07, 0.11}) {
    if (law == LawKind::pcm || (tried > 0 && tried < closest)) continue;
    const double loss = held_out_loss(measured, SIZE_MAX, [&](const Levels& half) {
      return fit_measured_law(half, frame, tried);
    });
    if (measured_loss && loss >= *measured_loss) continue;
    measured_loss = loss;
    window = tried;
  }

  std::optional<double> pcm_loss;
  if (!law) {
    // The PCM law has so few parameters that more devices would only cost time.
    pcm_loss =
        held_out_loss(measured, 400, [&](const Levels& half) { return fit_pcm_law(half, frame); });
    // Losses within 1% are a tie, which goes to the law with fewer parameters.
    law = *pcm_loss <= 1.01 * measured_loss.value_or(0) ? LawKind::pcm : LawKind::measured;
  }
  DeviceFit fit = law == LawKind::pcm ? fit_pcm_law(measured, frame)
                                      : fit_measured_law(measured, frame, window);
  fit.pcm_loss = pcm_loss;
  fit.measured_loss = measured_loss;
  fit.quality = judge_fit(fit.device, measured);
  return fit;
}

}  // namespace hdxbar
