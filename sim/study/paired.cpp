#include "sim/study/paired.hpp"

#include <algorithm>
#include <cmath>

namespace hdxbar {
namespace {

/// `table` has the first rows of those whose means are given.
PairedDifference crossed_difference(const TwoWayTable& table, std::span<const double> row_means,
                                    double weight) {
  const double mean = moments_of(row_means).mean;
  std::vector<double> by_query = table.column_means();
  const double shift = mean - moments_of(by_query).mean;
  for (double& value : by_query) value += shift;

  double other_square = table.squared_reach_of_rows(row_means);
  if (row_means.size() > table.rows() && by_query.size() > 1) {
    // The means of the queries have more of the residual than those over all rows would.
    other_square -=
        std::pow(student_factor(by_query.size()), 2) * table.residual_variance() /
        static_cast<double>(by_query.size()) *
        (1 / static_cast<double>(table.rows()) - 1 / static_cast<double>(row_means.size()));
  }
  Interval interval = weighted_interval(by_query, weight, other_square);
  interval.mean = mean;
  return {interval, std::move(by_query), weight};
}

std::vector<double> means_of(std::span<const Interval> intervals) {
  std::vector<double> means(intervals.size());
  std::ranges::transform(intervals, means.begin(), &Interval::mean);
  return means;
}

}  // namespace

Interval weighted_interval(std::vector<double> by_query, double weight, double other_square) {
  for (double& value : by_query) value /= weight;
  const auto [mean, low, high] = difference_interval(by_query, other_square / (weight * weight));
  return {mean * weight, std::max(low * weight, -1.0), std::min(high * weight, 1.0)};
}

PairedDifference paired_difference(Metric metric, const Answers& first, const Answers& second) {
  TwoWayTable table;
  for (std::size_t chip = 0; chip < first.kept(); ++chip) {
    std::vector<double> row = first.values(metric, chip);
    std::ranges::transform(row, second.values(metric, chip), row.begin(), std::minus());
    table.add_row(row);
  }
  std::vector<double> chips = first.by_chip(metric);
  std::ranges::transform(chips, second.by_chip(metric), chips.begin(), std::minus());
  return crossed_difference(table, chips, greatest_weight(metric, first.mean()));
}

Interval mean_over_seeds(std::span<const PairedDifference> seeds, double overlap) {
  std::vector<Interval> intervals(seeds.size());
  std::ranges::transform(seeds, intervals.begin(), &PairedDifference::interval);
  if (overlap < 1) return mean_over_seeds(intervals, overlap);
  TwoWayTable table;
  for (const PairedDifference& seed : seeds) table.add_row(seed.by_query);
  return crossed_difference(table, means_of(intervals), seeds.front().weight).interval;
}

Interval mean_over_seeds(std::span<const Interval> seeds, double overlap) {
  // The spread between seeds misses the part of the queries' error that the seeds share.
  const Interval between = mean_interval(means_of(seeds));
  const auto reach = [&](double Interval::* end) {
    double squares = 0;
    for (const Interval& seed : seeds) squares += std::pow(seed.*end - seed.mean, 2);
    const auto count = static_cast<double>(seeds.size());
    const double own = squares / count;
    // A few seeds can agree by chance, more closely than their own errors allow.
    const double spread =
        std::max(std::pow(between.*end - between.mean, 2), (1 - overlap) * own / count);
    return std::sqrt(spread + overlap * own);
  };
  return {between.mean, std::max(between.mean - reach(&Interval::low), -1.0),
          std::min(between.mean + reach(&Interval::high), 1.0)};
}

}  // namespace hdxbar
