#include "models/device/fit.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <set>
#include <span>
#include <tuple>

#include "hdc/error.hpp"
#include "hdc/parallel.hpp"
#include "models/device/curve_fit.hpp"
#include "models/device/level_fit.hpp"
#include "models/device/population.hpp"

namespace hdxbar {
namespace {

using Readings = std::span<const Measurement>;

constexpr std::size_t most_targets = 128;
constexpr std::size_t least_devices = 8;
constexpr std::size_t least_times = 3;

void check_enough(Readings readings) {
  std::set<std::size_t> devices;
  std::set<double> times;
  for (const Measurement& reading : readings) {
    devices.insert(reading.device);
    times.insert(reading.time_s);
  }
  if (devices.size() >= least_devices && times.size() >= least_times) return;
  throw InputError(fmt::format(
      "the target {:g} uS has {} devices and {} times; a fit needs at least {} devices and {} "
      "times for each",
      readings.front().target_s * 1e6, devices.size(), times.size(), least_devices, least_times));
}

/// Compares the fitted model with the readings, in steps of a third of a decade of time.
void judge(LevelEstimate& level, Readings readings, DeviceOptions device) {
  struct Sums {
    double count = 0, log_time = 0, sum = 0, square = 0;
  };
  std::map<long, Sums> steps;
  for (const Measurement& reading : readings) {
    Sums& sums = steps[std::lround(3 * std::log10(reading.time_s / device.first_read_s))];
    sums = {sums.count + 1, sums.log_time + std::log(reading.time_s),
            sums.sum + reading.conductance_s,
            sums.square + reading.conductance_s * reading.conductance_s};
  }
  for (const auto& [step, sums] : steps) {
    device.age_s = std::max(0.0, std::exp(sums.log_time / sums.count) - device.first_read_s);
    const ConductanceStatistics model =
        sample_conductance(device, level.target_s, 1 << 16, RandomStream(0));
    const double mean = sums.sum / sums.count;
    const double sd =
        std::sqrt(std::max(0.0, sums.square - sums.sum * mean) / std::max(1.0, sums.count - 1));
    const double weight = sums.count / static_cast<double>(readings.size());
    level.mean_error += weight * std::pow((model.mean_s - mean) / device.g_max_s, 2);
    if (sd > 0) level.sd_error += weight * std::pow(model.sd_s / sd - 1, 2);
  }
  level.mean_error = std::sqrt(level.mean_error);
  level.sd_error = std::sqrt(level.sd_error);
}

}  // namespace

DeviceFit fit_device(const std::vector<Measurement>& measurements, const DeviceOptions& base) {
  std::vector<Measurement> sorted = measurements;
  std::ranges::sort(
      sorted, {}, [](const Measurement& m) { return std::tuple{m.target_s, m.device, m.time_s}; });
  std::vector<Readings> groups;
  for (auto first = sorted.begin(); first != sorted.end(); first += std::ssize(groups.back())) {
    groups.emplace_back(
        std::ranges::equal_range(first, sorted.end(), first->target_s, {}, &Measurement::target_s));
  }
  if (groups.empty() || sorted.back().target_s <= 0)
    throw InputError("a fit needs a target above 0");
  if (groups.size() > most_targets) {
    throw InputError(fmt::format(
        "there are {} different targets; a fit takes at most {}, each with many devices",
        groups.size(), most_targets));
  }
  std::ranges::for_each(groups, check_enough);

  const auto [earliest, latest] = std::ranges::minmax(sorted, {}, &Measurement::time_s);
  DeviceFit fit{.device = {DeviceFigures{.g_max_s = sorted.back().target_s,
                                         .first_read_s = earliest.time_s,
                                         .read_time_s = base.read_time_s,
                                         .measured_age_s = latest.time_s - earliest.time_s,
                                         .write_pulses = base.write_pulses,
                                         .parallel = base.parallel}},
                .levels = std::vector<LevelEstimate>(groups.size())};
  DeviceOptions& device = fit.device;
  parallel_for(groups.size(),
               [&](std::size_t i) { fit.levels[i] = estimate_level(groups[i], device); });

  const auto curve_of = [&](double LevelEstimate::* field, double unit) {
    std::vector<CurvePoint> points;
    points.reserve(fit.levels.size());
    for (const LevelEstimate& level : fit.levels)
      points.push_back({level.target_s / device.g_max_s, level.*field / unit});
    return fit_curve(points);
  };
  device.programming_sd = curve_of(&LevelEstimate::programming_sd_s, device.g_max_s);
  device.drift_mean = curve_of(&LevelEstimate::drift_mean, 1);
  device.drift_sd = curve_of(&LevelEstimate::drift_sd, 1);
  device.flicker = curve_of(&LevelEstimate::flicker, 1);
  // Two targets say nothing of the states between them.
  if (groups.size() <= 2) device.states = 2;
  for (std::size_t i = 0; i < groups.size(); ++i) judge(fit.levels[i], groups[i], device);
  return fit;
}

}  // namespace hdxbar
