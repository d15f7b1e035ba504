#include "models/device/distribution_fit.hpp"

#include <algorithm>
#include <boost/math/special_functions/erf.hpp>
#include <boost/sort/pdqsort/pdqsort.hpp>
#include <cmath>
#include <numbers>
#include <numeric>
#include <span>

namespace hdxbar {
namespace {

/// The normal score of the value at `rank`, counted from 0, in a sample of `size`.
double score_of_rank(double rank, std::size_t size) {
  return -std::numbers::sqrt2 * boost::math::erfc_inv(2 * (rank + 0.5) / static_cast<double>(size));
}

Quantiles quantiles_of(std::vector<double> values) {
  boost::sort::pdqsort(values.begin(), values.end());
  // Beyond the sample's extremes, a tail goes on as it ran over its last unit of score.
  const double edge = -score_of_rank(0, values.size());
  const auto within = [&](double score) { return sample_quantile(values, normal_share(score)); };
  Quantiles quantiles;
  for (std::size_t i = 0; i < quantile_count; ++i) {
    const double score = score_of(i);
    const double held = std::clamp(score, -edge, edge);
    const double slope = std::abs(within(held) - within(held - std::copysign(1.0, score)));
    quantiles[i] = within(held) + slope * (score - held);
  }
  // Straight pieces and the clipping at zero change the moments a little, which this undoes.
  for (double& value : values) value = std::max(0.0, value);
  const MeanAndSd wanted = mean_and_sd(values);
  for (int turn = 0; turn < 8; ++turn)
    quantiles = rescaled(quantiles, mean_and_sd(quantiles), wanted);
  return quantiles;
}

/// The levels within `reach_s` of the one at `centre`.
std::span<const Level> levels_around(const std::vector<Level>& levels, std::size_t centre,
                                     double reach_s) {
  const double target_s = levels[centre].target_s;
  return {std::ranges::lower_bound(levels, target_s - reach_s, {}, &Level::target_s),
          std::ranges::upper_bound(levels, target_s + reach_s, {}, &Level::target_s)};
}

/// The levels whose readings make the rows of the one at `centre`.
std::span<const Level> pool_for(const std::vector<Level>& levels, std::size_t centre,
                                double window) {
  const double range_s = levels.back().target_s - levels.front().target_s;
  const double to_end_s = std::min(levels[centre].target_s - levels.front().target_s,
                                   levels.back().target_s - levels[centre].target_s);
  std::span<const Level> pool =
      levels_around(levels, centre, std::min(window * range_s, 1.1 * to_end_s));
  // A level with far fewer devices than the fullest borrows from close neighbours in any case.
  const std::size_t enough = std::ranges::max_element(levels, {}, &Level::devices)->devices / 4;
  for (int percent = 1; percent <= 10; ++percent) {
    std::size_t devices = 0;
    for (const Level& level : pool) devices += level.devices;
    if (devices >= enough) break;
    const std::span<const Level> wider = levels_around(levels, centre, percent * range_s / 100);
    if (wider.size() > pool.size()) pool = wider;
  }
  return pool;
}

/// Adds a row for each age. One at which the pool was hardly read is interpolated.
void add_rows(Distribution& table, const Levels& measured, std::span<const Level> pool,
              double target_s) {
  const double g_max_s = measured.levels.back().target_s;
  std::vector<std::vector<double>> samples(table.ages_s.size());
  for (const Level& level : pool) {
    for (const Measurement& reading : level.readings) {
      samples[reading.step].push_back((reading.at_step_s - level.target_s + target_s) / g_max_s);
    }
  }
  std::size_t enough = 1;
  for (const std::vector<double>& sample : samples)
    enough = std::clamp(sample.size(), enough, Levels::least_devices);
  const auto log_time = [&](std::size_t step) {
    return log_time_of(table, measured.times_s.front(), table.ages_s[step]);
  };
  std::vector<double> log_times;
  std::vector<Quantiles> rows;
  for (std::size_t step = 0; step < samples.size(); ++step) {
    if (samples[step].size() < enough) continue;
    log_times.push_back(log_time(step));
    rows.push_back(quantiles_of(std::move(samples[step])));
  }
  table.targets.push_back(rounded_to(6, target_s / g_max_s));
  for (std::size_t step = 0; step < samples.size(); ++step) {
    const Bracket place = bracket_of(log_times, log_time(step));
    Quantiles row = blended(rows[place.below], rows[place.above], place.share);
    for (double& quantile : row)
      quantile = std::round(std::clamp(quantile, -9.0, 99.0) * 1e5) / 1e5 + 0.0;  // Never -0.
    // Rounding errors must not leave equal quantiles out of order.
    std::partial_sum(row.begin(), row.end(), row.begin(), std::ranges::max);
    table.quantiles.push_back(row);
  }
}

/// Of the normal scores that a device has within its level at one time and the next. Where no
/// device was read at both, it is taken to keep its rank.
std::vector<double> correlations_of(const Levels& measured) {
  struct Sums {
    double product = 0, earlier = 0, later = 0;
  };
  std::vector<Sums> sums(measured.times_s.size() - 1);
  for (const Level& level : measured.levels) {
    std::vector<std::vector<double>> sorted = conductances_by_step(level, sums.size() + 1);
    for (std::vector<double>& sample : sorted) std::ranges::sort(sample);
    const Measurement* previous = nullptr;
    double earlier = 0;
    for (const Measurement& reading : level.readings) {
      const bool same_device = previous != nullptr && previous->device == reading.device;
      if (same_device && previous->step == reading.step) continue;
      const std::vector<double>& sample = sorted[reading.step];
      const auto ties = std::ranges::equal_range(sample, reading.at_step_s);
      const double later = score_of_rank(static_cast<double>(ties.begin() - sample.begin()) +
                                             static_cast<double>(ties.size() - 1) / 2,
                                         sample.size());
      if (same_device && previous->step + 1 == reading.step) {
        Sums& own = sums[previous->step];
        own = {own.product + earlier * later, own.earlier + earlier * earlier,
               own.later + later * later};
      }
      previous = &reading;
      earlier = later;
    }
  }
  std::vector<double> correlations;
  for (const auto& [product, earlier, later] : sums) {
    const double correlation = earlier * later > 0 ? product / std::sqrt(earlier * later) : 1;
    correlations.push_back(rounded_to(3, std::clamp(correlation, 0.0, 1.0)));
  }
  return correlations;
}

}  // namespace

MeanAndSd mean_and_sd(const std::vector<double>& values) {
  const auto count = static_cast<double>(values.size());
  double mean = 0;
  for (const double value : values) mean += value / count;
  double squares = 0;
  for (const double value : values) squares += (value - mean) * (value - mean);
  return {mean, std::sqrt(squares / std::max(1.0, count - 1))};
}

double sample_quantile(const std::vector<double>& sorted, double share) {
  const auto size = static_cast<double>(sorted.size());
  const double place = std::clamp(share * size - 0.5, 0.0, size - 1);
  const auto below = static_cast<std::size_t>(place);
  return std::lerp(sorted[below], sorted[std::min(below + 1, sorted.size() - 1)],
                   place - static_cast<double>(below));
}

Distribution fit_distribution(const Levels& measured, double window) {
  Distribution table{.correlations = correlations_of(measured)};
  for (const double time_s : measured.times_s)
    table.ages_s.push_back(rounded_to(6, time_s - measured.times_s.front()));
  const std::vector<Level>& levels = measured.levels;
  double covered_s = -1;
  for (std::size_t i = 0; i < levels.size(); ++i) {
    // A level that is part of the row before it needs none of its own.
    if (levels[i].target_s <= covered_s && i + 1 < levels.size()) continue;
    const std::span<const Level> pool = pool_for(levels, i, window);
    add_rows(table, measured, pool, levels[i].target_s);
    if (window > 0) covered_s = pool.back().target_s;
  }
  return table;
}

}  // namespace hdxbar
