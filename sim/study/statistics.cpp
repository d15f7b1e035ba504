#include "sim/study/statistics.hpp"

#include <boost/math/distributions/students_t.hpp>
#include <boost/math/special_functions/beta.hpp>
#include <cmath>

namespace hdxbar {
namespace {

constexpr double tail = 0.025;

std::uint64_t size_of(const Histogram& histogram) {
  std::uint64_t size = 0;
  for (const auto& [value, count] : histogram) size += count;
  return size;
}

}  // namespace

Interval mean_interval(std::span<const double> values) {
  const auto count = static_cast<double>(values.size());
  // About the first value, so that equal values give exactly that value.
  double shift = 0;
  for (const double value : values) shift += (value - values.front()) / count;
  const double mean = values.front() + shift;
  double squares = 0;
  for (const double value : values) squares += (value - mean) * (value - mean);
  const double reach = quantile(boost::math::students_t(count - 1), 1 - tail) *
                       std::sqrt(squares / (count - 1) / count);
  return {mean, mean - reach, mean + reach};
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
    return share_interval(std::llround(chips.front() * static_cast<double>(queries)), queries);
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
