// Intervals and quantiles.
#pragma once

#include <cstdint>
#include <map>
#include <span>

namespace hdxbar {

/// An estimate with its 95% interval.
struct Interval {
  double mean = 0;
  double low = 0;
  double high = 0;

  bool operator==(const Interval&) const = default;
};

/// A mean, and the sums of the second and third powers of the deviations from it.
struct Moments {
  double mean = 0;
  double squares = 0;
  double cubes = 0;
};

Moments moments_of(std::span<const double> values);

/// The standard errors that a 95% interval reaches, for the mean of at least two values.
double student_factor(std::size_t count);

/// Student's interval for the mean of at least two values.
Interval mean_interval(std::span<const double> values);

/// For the mean of differences in accuracy, one for each query, from -1 to 1. It holds even if few
/// or none differ from 0. `other_square` is the squared reach of another source of error.
Interval difference_interval(std::span<const double> differences, double other_square = 0);

/// The exact interval of Clopper and Pearson for a share.
Interval share_interval(std::uint64_t hits, std::uint64_t trials);

/// Of the accuracies of chips, each on `queries` queries. A single chip has no interval over chips,
/// and gets that of the choice of queries.
Interval accuracy_interval(std::span<const double> chips, std::uint64_t queries);

/// How often each value was seen.
using Histogram = std::map<std::int64_t, std::uint64_t>;

double mean_of(const Histogram& histogram);
/// The least value that at least the share `rank` of all do not exceed.
std::int64_t quantile_of(const Histogram& histogram, double rank);

}  // namespace hdxbar
