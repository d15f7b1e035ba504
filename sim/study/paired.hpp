// Paired differences in any metric, over chips and queries, and over seeds.
#pragma once

#include <span>
#include <vector>

#include "sim/study/metrics.hpp"
#include "sim/study/statistics.hpp"

namespace hdxbar {

struct PairedDifference {
  Interval interval;
  std::vector<double> by_query;  ///< Differences of query_values(), averaged over the chips.
  double weight = 1;             ///< The greatest_weight() of a query.
};

/// difference_interval() for differences of query_values(), of which one can be as large as
/// `weight`.
Interval weighted_interval(std::vector<double> by_query, double weight, double other_square = 0);

/// The metric of `first` less that of `second`, which are the same chips on the same queries. The
/// 95% interval covers the draw of both.
PairedDifference paired_difference(Metric metric, const Answers& first, const Answers& second);

/// The mean of at least two seeds' differences, with a 95% interval that also covers the draw of
/// seeds. `overlap` is the share of one seed's queries that another is expected to have too; it is
/// 1 only if they all have the same queries in the same order.
Interval mean_over_seeds(std::span<const PairedDifference> seeds, double overlap);

/// The same from the seeds' own intervals alone. It errs on the wide side as `overlap` nears 1.
Interval mean_over_seeds(std::span<const Interval> seeds, double overlap);

}  // namespace hdxbar
