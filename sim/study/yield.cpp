#include "sim/study/yield.hpp"

#include <algorithm>

namespace hdxbar {

Yield yield_of(const Result& result) {
  const YieldOptions& options = result.settings.study.yield;
  const double least =
      options.accuracy > 0
          ? options.accuracy
          : std::max(0.0, figure_of(result.reference, options.metric) - options.loss);
  const std::vector<double>& chips = figures_of(*result.hardware, options.metric);
  // Rounding must not fail a chip that is exactly at the limit.
  const std::size_t good =
      std::ranges::count_if(chips, [&](double accuracy) { return accuracy >= least - 1e-12; });
  return {least, good, share_interval(good, chips.size())};
}

}  // namespace hdxbar
