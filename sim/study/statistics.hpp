// Intervals and quantiles.
#pragma once

#include <cstdint>
#include <map>
#include <span>
#include <vector>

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

/// The mean of each run of `size` values.
std::vector<double> group_means(std::span<const double> values, std::size_t size);

/// The standard errors that a 95% interval reaches, for the mean of at least two values.
double student_factor(std::size_t count);

/// Student's interval for the mean of at least two values.
Interval mean_interval(std::span<const double> values);

/// For the mean of differences in accuracy, one for each query, from -1 to 1. It holds even if few
/// or none differ from 0. `other_square` is the squared reach of another source of error.
Interval difference_interval(std::span<const double> differences, double other_square = 0);

/// A two-way analysis of variance with one value in each cell, such as of chips by queries. The
/// value in row r and column c is taken as mean + a(r) + b(c) + e(r, c), all three drawn at random.
/// Over R rows and C columns its mean has the variance var(a) / R + var(b) / C + var(e) / (R C).
/// The spread of the columns' means estimates the last two terms, and that of the rows' means the
/// first and the last, so the last is taken off once.
class TwoWayTable {
 public:
  void add_row(std::span<const double> row);

  std::size_t rows() const { return row_sums_.size(); }
  std::vector<double> column_means() const;
  /// The residual mean square, which estimates var(e).
  double residual_variance() const;
  /// The square of how far a 95% interval would reach if var(a) were the only term. There may be
  /// more means than rows in the table.
  double squared_reach_of_rows(std::span<const double> row_means) const;

 private:
  std::vector<double> row_sums_;
  std::vector<double> column_sums_;
  double squares_ = 0;
};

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
