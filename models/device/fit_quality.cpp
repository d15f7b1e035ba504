#include "models/device/fit_quality.hpp"

#include <algorithm>
#include <boost/sort/pdqsort/pdqsort.hpp>
#include <cmath>
#include <numeric>

#include "hdc/parallel.hpp"
#include "models/device/distribution_fit.hpp"
#include "models/device/population.hpp"

namespace hdxbar {
namespace {

/// Sorted conductances.
std::vector<double> simulated(DeviceOptions device, double target_s, double age_s,
                              std::size_t patches) {
  device.age_s = age_s;
  const DevicePopulation population(device, RandomStream(0));
  PatchValues targets;
  targets.fill(static_cast<float>((target_s - device.g_min_s) / (device.g_max_s - device.g_min_s)));
  std::vector<double> conductances;
  for (std::size_t patch = 0; patch < patches; ++patch) {
    PatchValues drawn;
    population.draw(patch, targets, drawn, {});
    for (const float share : drawn) conductances.push_back(share * device.g_max_s);
  }
  boost::sort::pdqsort(conductances.begin(), conductances.end());
  return conductances;
}

/// Calls `visit(level, age, data, model)` with two sorted samples, for each level at each time.
/// Levels run in parallel.
template <class Visit>
void for_each_sample(const DeviceOptions& device, const Levels& measured, std::size_t patches,
                     const Visit& visit) {
  parallel_for(measured.levels.size(), [&](std::size_t index) {
    const Level& level = measured.levels[index];
    std::vector<std::vector<double>> samples = conductances_by_step(level, measured.times_s.size());
    for (std::size_t step = 0; step < samples.size(); ++step) {
      if (samples[step].size() < 2) continue;
      std::ranges::sort(samples[step]);
      const double age_s = std::max(0.0, measured.times_s[step] - device.first_read_s);
      visit(index, age_s, samples[step], simulated(device, level.target_s, age_s, patches));
    }
  });
}

SampleSummary summary_of(const std::vector<double>& sorted, MeanAndSd model) {
  const auto [mean, sd] = mean_and_sd(sorted);
  SampleSummary summary{.mean_s = mean, .sd_s = sd};
  const auto count = static_cast<double>(sorted.size());
  double fourth = 0;
  for (const double value : sorted) {
    fourth += (value - mean) * (value - mean) * (value - mean) * (value - mean) / count;
    if (std::abs(value - model.mean) > 3 * model.sd + 1e-6 * model.mean)
      summary.tail_share += 1 / count;
  }
  if (sd > 1e-6 * std::abs(mean)) summary.kurtosis = fourth / std::pow(sd, 4);
  std::ranges::transform(compared_scores, summary.quantiles_s.begin(), [&](double score) {
    return sample_quantile(sorted, normal_share(score));
  });
  return summary;
}

void weigh_errors(LevelQuality& level, double g_max_s) {
  // A spread below this is the rounding of the table.
  const double least_s = 1e-4 * g_max_s;
  double readings = 0;
  double mean_surprise = 0;  // In squared standard errors.
  double sd_surprise = 0;
  for (const auto& [age_s, size, data, model] : level.ages) {
    if (size < 4) continue;  // Too few to have a spread.
    const auto count = static_cast<double>(size);
    const double data_sd = std::max(data.sd_s, least_s);
    const double ratio = std::max(model.sd_s, least_s) / data_sd;
    readings += count;
    level.mean_error += count * std::pow((model.mean_s - data.mean_s) / g_max_s, 2);
    level.sd_error += count * std::pow(ratio - 1, 2);
    mean_surprise += count * std::pow((model.mean_s - data.mean_s) / data_sd, 2);
    sd_surprise += std::pow(std::log(ratio), 2) * 4 * count /
                   (std::max({data.kurtosis, model.kurtosis, 3.0}) - 1);
  }
  level.mean_error = std::sqrt(level.mean_error / std::max(1.0, readings));
  level.sd_error = std::sqrt(level.sd_error / std::max(1.0, readings));
  // Three standard errors for one age, and less for each of many.
  const double chance = 5 + 4 * static_cast<double>(level.ages.size());
  level.poor_mean = level.mean_error > FitQuality::mean_limit && mean_surprise > chance;
  level.poor_spread = level.sd_error > FitQuality::spread_limit && sd_surprise > chance;
}

void weigh_tails(FitQuality& quality) {
  double readings = 0;
  double seen = 0;
  double expected = 0;
  for (const LevelQuality& level : quality.levels) {
    for (const Comparison& sample : level.ages) {
      if (sample.readings < 30) continue;
      const auto count = static_cast<double>(sample.readings);
      readings += count;
      seen += count * sample.data.tail_share;
      expected += count * sample.model.tail_share;
    }
  }
  if (readings == 0) return;
  quality.data_tail_share = seen / readings;
  quality.model_tail_share = expected / readings;
  // The root of a Poisson count has a standard error of a half.
  quality.poor_tails =
      std::max(seen, expected) > FitQuality::tail_limit * std::min(seen, expected) &&
      std::abs(std::sqrt(seen + 0.375) - std::sqrt(expected + 0.375)) > 1.5;
}

}  // namespace

FitQuality judge_fit(const DeviceOptions& device, const Levels& measured) {
  FitQuality quality{.levels = std::vector<LevelQuality>(measured.levels.size())};
  for_each_sample(
      device, measured, 32,
      [&](std::size_t level, double age_s, const std::vector<double>& data,
          const std::vector<double>& model) {
        const MeanAndSd moments = mean_and_sd(model);
        quality.levels[level].ages.push_back(
            {age_s, data.size(), summary_of(data, moments), summary_of(model, moments)});
      });
  for (LevelQuality& level : quality.levels) weigh_errors(level, device.g_max_s);
  weigh_tails(quality);
  return quality;
}

double prediction_loss(const DeviceOptions& device, const Levels& measured) {
  std::vector<double> losses(measured.levels.size());
  for_each_sample(device, measured, 4,
                  [&](std::size_t level, double /*age_s*/, const std::vector<double>& data,
                      const std::vector<double>& model) {
                    const double spread_s = std::max(mean_and_sd(data).sd, 1e-3 * device.g_max_s);
                    for (const double score : compared_scores) {
                      const double share = normal_share(score);
                      const double predicted = sample_quantile(model, share);
                      double loss = 0;
                      for (const double value : data)
                        loss += (value - predicted) * (value < predicted ? share - 1 : share);
                      // For a Gaussian, the least loss is its spread times this density.
                      losses[level] += loss / (spread_s * normal_density(score));
                    }
                  });
  std::size_t readings = 0;
  for (const Level& level : measured.levels) readings += level.readings.size();
  return std::accumulate(losses.begin(), losses.end(), 0.0) /
         static_cast<double>(readings * compared_scores.size());
}

}  // namespace hdxbar
