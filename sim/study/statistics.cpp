#include "sim/study/statistics.hpp"

#include <algorithm>
#include <boost/math/distributions/students_t.hpp>
#include <boost/math/special_functions/beta.hpp>
#include <cmath>
#include <numeric>

namespace hdxbar {
namespace {

constexpr double tail = 0.025;

std::uint64_t size_of(const Histogram& histogram) {
  std::uint64_t size = 0;
  for (const auto& [value, count] : histogram) size += count;
  return size;
}

double sum_of_squares(std::span<const double> values) {
  return std::inner_product(values.begin(), values.end(), values.begin(), 0.0);
}

}  // namespace

Moments moments_of(std::span<const double> values) {
  // About the first value, so that equal values give exactly that value.
  double shift = 0;
  for (const double value : values) shift += value - values.front();
  Moments moments{values.front() + shift / static_cast<double>(values.size())};
  for (const double value : values) {
    const double deviation = value - moments.mean;
    moments.squares += deviation * deviation;
    moments.cubes += deviation * deviation * deviation;
  }
  return moments;
}

std::vector<double> group_means(std::span<const double> values, std::size_t size) {
  std::vector<double> means(values.size() / size);
  for (std::size_t i = 0; i < values.size(); ++i)
    means[i / size] += values[i] / static_cast<double>(size);
  return means;
}

double student_factor(std::size_t count) {
  return quantile(boost::math::students_t(static_cast<double>(count - 1)), 1 - tail);
}

Interval mean_interval(std::span<const double> values) {
  const auto count = static_cast<double>(values.size());
  const Moments moments = moments_of(values);
  const double reach =
      student_factor(values.size()) * std::sqrt(moments.squares / (count - 1) / count);
  return {moments.mean, moments.mean - reach, moments.mean + reach};
}

Interval difference_interval(std::span<const double> differences, double other_square) {
  if (differences.size() < 2) return {differences.front(), -1, 1};
  const auto count = static_cast<double>(differences.size());
  const auto [mean, squares, cubes] = moments_of(differences);
  const double factor = student_factor(differences.size());
  const double own_square = factor * factor * squares / (count - 1) / count;
  const double square = std::max(own_square + other_square, own_square / 2);
  // The end in the long tail moves out by the Cornish-Fisher term of the studentised mean (Johnson
  // 1978), in the form of Wilson's interval. A tenth of a query that differs by 1 is added on each
  // side in turn. Without any difference this gives +-2.9 / count, as the rule of three does.
  const auto reach = [&](double side) {
    constexpr double unseen = 0.1;
    const double skew = std::max(0.0, side * cubes + unseen) / (squares + unseen);
    const double lean = (2 * factor * factor + 1) / 6 * skew / count;
    return lean + std::sqrt(lean * lean + square);
  };
  return {mean, std::max(mean - reach(-1), -1.0), std::min(mean + reach(1), 1.0)};
}

void TwoWayTable::add_row(std::span<const double> row) {
  column_sums_.resize(row.size());
  std::ranges::transform(column_sums_, row, column_sums_.begin(), std::plus());
  row_sums_.push_back(std::accumulate(row.begin(), row.end(), 0.0));
  squares_ += sum_of_squares(row);
}

std::vector<double> TwoWayTable::column_means() const {
  std::vector<double> means = column_sums_;
  for (double& mean : means) mean /= static_cast<double>(rows());
  return means;
}

double TwoWayTable::residual_variance() const {
  const auto rows = static_cast<double>(row_sums_.size());
  const auto columns = static_cast<double>(column_sums_.size());
  const double total = std::accumulate(row_sums_.begin(), row_sums_.end(), 0.0);
  return (squares_ - sum_of_squares(row_sums_) / columns - sum_of_squares(column_sums_) / rows +
          total * total / (rows * columns)) /
         ((rows - 1) * (columns - 1));
}

double TwoWayTable::squared_reach_of_rows(std::span<const double> row_means) const {
  const std::size_t count = row_means.size();
  if (count < 2 || column_sums_.size() < 2) return 0;
  const double variance = moments_of(row_means).squares / static_cast<double>(count - 1) -
                          residual_variance() / static_cast<double>(column_sums_.size());
  // The estimate is often negative where rows hardly differ. In simulation, dropping those makes
  // the interval too wide, and counting them in full, as 1.96^2, makes it too narrow.
  const double weight = variance > 0 ? std::pow(student_factor(count), 2) : 1;
  return weight * variance / static_cast<double>(count);
}

Interval share_interval(std::uint64_t hits, std::uint64_t trials) {
  if (trials == 0) return {0, 0, 1};
  const auto yes = static_cast<double>(hits);
  const auto no = static_cast<double>(trials - hits);
  return {yes / (yes + no), hits == 0 ? 0 : boost::math::ibeta_inv(yes, no + 1, tail),
          hits == trials ? 1 : boost::math::ibeta_inv(yes + 1, no, 1 - tail)};
}

Interval accuracy_interval(std::span<const double> chips, std::uint64_t queries) {
  if (chips.size() == 1) {
    // Where a query can be partly right, the ends are those of the nearest whole number.
    const auto [mean, low, high] =
        share_interval(std::llround(chips.front() * static_cast<double>(queries)), queries);
    return {chips.front(), low, high};
  }
  const auto [mean, low, high] = mean_interval(chips);
  return {mean, std::max(low, 0.0), std::min(high, 1.0)};
}

double mean_of(const Histogram& histogram) {
  double sum = 0;
  for (const auto& [value, count] : histogram) {
    sum += static_cast<double>(value) * static_cast<double>(count);
  }
  return sum / static_cast<double>(size_of(histogram));
}

std::int64_t quantile_of(const Histogram& histogram, double rank) {
  const double wanted = rank * static_cast<double>(size_of(histogram));
  std::uint64_t seen = 0;
  for (const auto& [value, count] : histogram) {
    seen += count;
    if (static_cast<double>(seen) >= wanted * (1 - 1e-12)) return value;
  }
  return 0;
}

}  // namespace hdxbar
