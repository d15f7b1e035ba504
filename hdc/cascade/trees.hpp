// The two ways to grow a cascade.
#pragma once

#include "hdc/cascade/cascade.hpp"
#include "hdc/options.hpp"
#include "hdc/progress.hpp"
#include "hdc/record.hpp"
#include "hdc/training/descent.hpp"

namespace hdxbar {

struct TreeTask {
  const Examples& examples;  ///< Every query, in order; the final weights are trained on these.
  const Validation& validation;
  const ModelOptions& options;
  /// For the class vectors, or a waterfall's root. Other vectors are trained without its observer.
  const Schedule& schedule;
  const Progress& progress;
  std::vector<TreeRecord>& tried;  ///< Gets the flat model, and then each tree.

  /// The schedule of other vectors, with a random stream of their own.
  Schedule side_schedule(std::string_view purpose, std::size_t index, std::size_t epochs) const {
    return {epochs, schedule.batch, schedule.random.fork(purpose).fork(index)};
  }
};

inline TreeRecord record_of(const Cascade& cascade, const Classification& result,
                            const Validation& validation) {
  return {.nodes = cascade.nodes.size(),
          .accuracy = agreement(result.labels, validation.labels),
          .comparisons = result.comparisons_per_query};
}

/// CascadeHD's waterfall: merges the two most confused branches of the root into a node, again and
/// again, until validation accuracy falls by more than the threshold. Then adds proxies.
Cascade train_waterfall(const TreeTask& task);

/// Routers over groups of similar classes, above the flat model's class vectors. Gives the flat
/// model where validation shows that no such tree saves comparisons without losing accuracy.
Cascade train_balanced(const TreeTask& task);

}  // namespace hdxbar
