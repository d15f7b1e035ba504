#include "models/device/fit_levels.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <set>
#include <span>
#include <tuple>

#include "hdc/error.hpp"
#include "hdc/random.hpp"
#include "models/device/distribution.hpp"

namespace hdxbar {
namespace {

/// Adds the targets that lie within `width_s` of the first, and then more, up to `reach_s`, while
/// devices are lacking. Returns the readings that are left.
std::span<const Measurement> add_level(std::span<const Measurement> sorted, double width_s,
                                       double reach_s, Levels& arranged) {
  std::set<std::pair<double, std::size_t>> devices;
  std::vector<double> targets;
  Level level;
  for (Measurement reading : sorted) {
    if (targets.empty() || reading.target_s != targets.back()) {
      const double distance = reading.target_s - sorted.front().target_s;
      if (distance > width_s && (devices.size() >= Levels::least_devices || distance > reach_s))
        break;
      targets.push_back(reading.target_s);
    }
    if (devices.emplace(reading.target_s, reading.device).second) level.target_s += targets.back();
    reading.device = devices.size() - 1;
    level.readings.push_back(reading);
  }
  const std::span<const Measurement> rest = sorted.subspan(level.readings.size());
  level.devices = devices.size();
  if (level.devices < Levels::least_devices) {
    arranged.sparse_targets_s.insert(arranged.sparse_targets_s.end(), targets.begin(),
                                     targets.end());
    return rest;
  }
  level.target_s = targets.size() == 1
                       ? targets.front()
                       : rounded_to(6, level.target_s / static_cast<double>(level.devices));
  if (targets.size() > 1) arranged.joined_targets += targets.size();
  for (Measurement& reading : level.readings) {
    reading.conductance_s += level.target_s - reading.target_s;
    reading.target_s = level.target_s;
  }
  arranged.levels.push_back(std::move(level));
  return rest;
}

void arrange_times(Levels& arranged, double origin_s) {
  std::map<double, std::size_t> counts;
  for (const Level& level : arranged.levels) {
    for (const Measurement& reading : level.readings) ++counts[reading.time_s - origin_s];
  }
  std::vector<double> starts;
  for (double ratio = 1.2; starts.empty() || starts.size() > Distribution::most_ages;
       ratio *= 1.2) {
    starts.clear();
    std::size_t held = 0;
    for (const auto& [time, count] : counts) {
      // A few stray readings are no time of their own.
      if (starts.empty() || (time > starts.back() * ratio && held >= Levels::least_devices)) {
        starts.push_back(time);
        held = 0;
      }
      held += count;
    }
    if (held < Levels::least_devices && starts.size() > 1) starts.pop_back();
  }

  // A step's time is the median of its readings' times. The first step's is the earliest, but for
  // strays.
  std::vector<std::vector<double>> times(starts.size());
  for (Level& level : arranged.levels) {
    for (Measurement& reading : level.readings) {
      reading.step = bracket_of(starts, reading.time_s - origin_s).below;
      times[reading.step].push_back(reading.time_s);
    }
  }
  for (std::vector<double>& own : times) {
    const std::size_t place = arranged.times_s.empty() ? Levels::least_devices - 1 : own.size() / 2;
    std::ranges::nth_element(own, own.begin() + static_cast<std::ptrdiff_t>(place));
    arranged.times_s.push_back(own[place]);
  }
}

/// Moves readings to their step's time, along the level's trend within that step. Drift within a
/// step would otherwise count as spread.
void move_to_steps(Level& level, const std::vector<double>& times_s) {
  struct Sums {
    double count = 0, x = 0, y = 0, xx = 0, xy = 0, least = HUGE_VAL, most = -HUGE_VAL;
  };
  const auto lateness = [&](const Measurement& m) { return std::log(m.time_s / times_s[m.step]); };
  std::vector<Sums> steps(times_s.size());
  for (const Measurement& reading : level.readings) {
    const double x = lateness(reading);
    const double y = reading.conductance_s;
    Sums& s = steps[reading.step];
    s = {s.count + 1,        s.x + x, s.y + y, s.xx + x * x, s.xy + x * y, std::min(s.least, x),
         std::max(s.most, x)};
  }
  for (Measurement& reading : level.readings) {
    const Sums& s = steps[reading.step];
    reading.at_step_s = reading.conductance_s;
    // Over so short a span, or so few readings, the trend would be noise.
    if (s.most - s.least < 0.2 || s.count < 2 * Levels::least_devices) continue;
    const double slope = (s.count * s.xy - s.x * s.y) / (s.count * s.xx - s.x * s.x);
    reading.at_step_s -= slope * (lateness(reading) - std::clamp(0.0, s.least, s.most));
  }
}

}  // namespace

Levels arrange_levels(std::vector<Measurement> measurements, double origin_s) {
  std::ranges::sort(measurements, {}, [](const Measurement& m) {
    return std::tuple{m.target_s, m.device, m.time_s, m.conductance_s};
  });
  if (measurements.empty() || measurements.back().target_s <= 0)
    throw InputError("a fit needs a target above 0");
  std::set<double> targets;
  for (const Measurement& reading : measurements) targets.insert(reading.target_s);
  const double range_s = *targets.rbegin() - *targets.begin();
  const double width_s = targets.size() > Distribution::most_targets ? range_s / 64 : 0;

  Levels arranged;
  for (std::span<const Measurement> rest = measurements; !rest.empty();)
    rest = add_level(rest, width_s, range_s / 20, arranged);
  if (arranged.levels.empty() || arranged.levels.back().target_s <= 0) {
    throw InputError(fmt::format("a fit needs at least {} devices at some target above 0",
                                 Levels::least_devices));
  }
  arrange_times(arranged, origin_s);
  for (Level& level : arranged.levels) move_to_steps(level, arranged.times_s);
  return arranged;
}

Levels half_of(const Levels& whole, std::size_t half, std::size_t most_devices) {
  Levels part{.times_s = whole.times_s};
  for (const Level& level : whole.levels) {
    // At random, since neighbours in a table are often neighbours on the chip.
    const std::vector<std::size_t> order =
        RandomStream(0).fork(part.levels.size()).permutation(level.devices);
    Level& own = part.levels.emplace_back(
        Level{level.target_s, std::min(most_devices, (level.devices + 1 - half) / 2), {}});
    for (const Measurement& reading : level.readings) {
      const std::size_t place = order[reading.device];
      if (place % 2 == half && place / 2 < most_devices) own.readings.push_back(reading);
    }
  }
  return part;
}

std::vector<std::vector<double>> conductances_by_step(const Level& level, std::size_t steps) {
  std::vector<std::vector<double>> conductances(steps);
  for (const Measurement& reading : level.readings)
    conductances[reading.step].push_back(reading.at_step_s);
  return conductances;
}

double rounded_to(int digits, double value) {
  return std::strtod(fmt::format("{:.{}e}", value, digits - 1).c_str(), nullptr);
}

}  // namespace hdxbar
