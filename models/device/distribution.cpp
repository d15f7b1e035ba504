#include "models/device/distribution.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <numbers>
#include <numeric>

#include "hdc/error.hpp"

namespace hdxbar {
namespace {

bool strictly_ascends(const std::vector<double>& values) {
  return std::ranges::adjacent_find(values, std::greater_equal()) == values.end();
}

/// The weights of the draws in a cell's score at the age `wanted`. The middle age of a stretch is
/// drawn given the ages on either side of the stretch, which is all that a Markov chain asks.
std::vector<double> chain_weights(const std::vector<double>& correlations, std::size_t wanted) {
  const std::size_t ages = correlations.size() + 1;
  const auto between = [&](std::size_t from, std::size_t to) {
    double product = 1;
    for (std::size_t age = from; age < to; ++age) product *= std::min(correlations[age], 1 - 1e-12);
    return product;
  };
  std::vector<double> before(ages);
  std::vector<double> after(ages);
  for (std::size_t begin = 0, end = ages;;) {
    const std::size_t middle = (begin + end - 1) / 2;
    const double a = begin > 0 ? between(begin - 1, middle) : 0;
    const double b = end < ages ? between(middle, end) : 0;
    const double scale = 1 - a * a * b * b;
    std::vector<double> weights(ages);
    for (std::size_t i = 0; i < ages; ++i)
      weights[i] = (a * (1 - b * b) * before[i] + b * (1 - a * a) * after[i]) / scale;
    weights[middle] = std::sqrt((1 - a * a) * (1 - b * b) / scale);
    if (middle == wanted) return weights;
    if (wanted < middle) {
      end = middle;
      after = std::move(weights);
    } else {
      begin = middle + 1;
      before = std::move(weights);
    }
  }
}

}  // namespace

double normal_share(double score) { return std::erfc(-score / std::numbers::sqrt2) / 2; }

double normal_density(double score) {
  return std::exp(-score * score / 2) / std::sqrt(2 * std::numbers::pi);
}

MeanAndSd mean_and_sd(const Quantiles& quantiles) {
  const double median = quantiles[quantile_count / 2];
  double sum = 0;
  double squares = 0;
  double conducting = 0;
  for (std::size_t i = 0; i + 1 < quantile_count; ++i) {
    // On this piece, the conductance is median + offset + slope z.
    const double slope = (quantiles[i + 1] - quantiles[i]) / score_step;
    const double offset = quantiles[i] - median - slope * score_of(i);
    double from = i == 0 ? -10 : score_of(i);
    const double to = i + 2 == quantile_count ? 10 : score_of(i + 1);
    if (median + offset + slope * to <= 0) continue;
    if (slope > 0) from = std::max(from, -(median + offset) / slope);
    const double share = normal_share(to) - normal_share(from);
    const double first = normal_density(from) - normal_density(to);
    const double second = share + from * normal_density(from) - to * normal_density(to);
    conducting += share;
    sum += offset * share + slope * first;
    squares += offset * offset * share + 2 * offset * slope * first + slope * slope * second;
  }
  const double clipped = std::max(0.0, 1 - conducting);
  sum -= clipped * median;
  squares += clipped * median * median;
  return {median + sum, std::sqrt(std::max(0.0, squares - sum * sum))};
}

Quantiles rescaled(Quantiles quantiles, MeanAndSd from, MeanAndSd to) {
  const double stretch = from.sd > 1e-7 ? to.sd / from.sd : 1;
  for (double& quantile : quantiles) quantile = to.mean + (quantile - from.mean) * stretch;
  return quantiles;
}

Quantiles blended(Quantiles first, const Quantiles& second, double share) {
  for (std::size_t i = 0; i < quantile_count; ++i) first[i] += share * (second[i] - first[i]);
  return first;
}

Bracket bracket_of(const std::vector<double>& ascending, double value) {
  const auto above =
      static_cast<std::size_t>(std::ranges::upper_bound(ascending, value) - ascending.begin());
  if (above == 0) return {};
  const std::size_t below = above - 1;
  if (above == ascending.size()) return {below, below, 0};
  return {below, above, (value - ascending[below]) / (ascending[above] - ascending[below])};
}

void validate(const Distribution& distribution) {
  const auto& [targets, ages, correlations, quantiles] = distribution;
  if (targets.empty() || targets.size() > Distribution::most_targets ||
      !strictly_ascends(targets) || targets.front() < 0 || targets.back() > 1) {
    throw InputError(fmt::format("targets must be 1 to {} ascending shares of g_max, from 0 to 1",
                                 Distribution::most_targets));
  }
  if (ages.empty() || ages.size() > Distribution::most_ages || !strictly_ascends(ages) ||
      ages.front() != 0) {
    throw InputError(fmt::format("ages_s must be 1 to {} ascending ages, of which the first is 0",
                                 Distribution::most_ages));
  }
  if (correlations.size() + 1 != ages.size() ||
      std::ranges::any_of(correlations, [](double value) { return value < 0 || value > 1; })) {
    throw InputError(fmt::format(
        "correlations must be {} numbers from 0 to 1, one between each age and the next",
        ages.size() - 1));
  }
  if (quantiles.size() != targets.size() * ages.size()) {
    throw InputError(fmt::format("quantiles has {} rows, but {} targets and {} ages need {}",
                                 quantiles.size(), targets.size(), ages.size(),
                                 targets.size() * ages.size()));
  }
  for (std::size_t row = 0; row < quantiles.size(); ++row) {
    const Quantiles& own = quantiles[row];
    if (std::ranges::is_sorted(own) && own.front() >= -100 && own.back() <= 100) continue;
    throw InputError(
        fmt::format("row {} of quantiles must ascend, in shares of g_max within 100", row + 1));
  }
}

double log_time_of(const Distribution& distribution, double first_read_s, double age_s) {
  const std::vector<double>& ages = distribution.ages_s;
  if (ages.size() < 2) return 0;
  return std::log(age_s + (first_read_s > 0 ? std::min(first_read_s, ages[1] / 10) : ages[1] / 10));
}

AgedDistribution::AgedDistribution(const Distribution& distribution, double first_read_s,
                                   double age_s)
    : distribution_(distribution), log_time_(log_time_of(distribution, first_read_s, age_s)) {
  for (const double age : distribution.ages_s)
    log_times_.push_back(log_time_of(distribution, first_read_s, age));
  bracket_ = bracket_of(log_times_, log_time_);
}

Quantiles AgedDistribution::quantiles(std::size_t target) const {
  const Quantiles* rows = &distribution_.quantiles[target * log_times_.size()];
  const double beyond = log_time_ - log_times_.back();
  if (beyond <= 0) return blended(rows[bracket_.below], rows[bracket_.above], bracket_.share);

  // Slopes over less than two decades would mostly be the noise of the measurements.
  const std::size_t start = bracket_of(log_times_, log_times_.back() - std::log(99)).below;
  const double reach = beyond / (log_times_.back() - log_times_[start]);
  const MeanAndSd early = mean_and_sd(rows[start]);
  const MeanAndSd late = mean_and_sd(rows[bracket_.below]);
  const double growth = std::max(0.0, late.sd * late.sd - early.sd * early.sd);
  return rescaled(rows[bracket_.below], late,
                  {late.mean + reach * (late.mean - early.mean),
                   std::sqrt(late.sd * late.sd + reach * growth)});
}

std::vector<double> AgedDistribution::history_weights() const {
  std::vector<double> weights = chain_weights(distribution_.correlations, bracket_.below);
  const std::vector<double> next = chain_weights(distribution_.correlations, bracket_.above);
  for (std::size_t i = 0; i < weights.size(); ++i)
    weights[i] += bracket_.share * (next[i] - weights[i]);
  const double length =
      std::sqrt(std::inner_product(weights.begin(), weights.end(), weights.begin(), 0.0));
  for (double& weight : weights) weight /= length;
  return weights;
}

}  // namespace hdxbar
