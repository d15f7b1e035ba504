// The cheapest design that is nearly as accurate as a given one. docs/studies.md has the method.
#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include <string>

#include "hdc/progress.hpp"
#include "sim/study/result.hpp"

namespace hdxbar {

/// A design as one chip ran it on the first part of the training data.
struct Trial {
  std::vector<Assignment> design;
  double accuracy = 0;
  double balanced_accuracy = 0;
  double f1 = 0;
  double energy_j = 0;
  double latency_s = 0;
  double area_m2 = 0;
  bool on_front = false;  ///< No other trial is both as cheap and as good, and better in one.
  DesignKind chip = DesignKind::pcm;
  bool on_own_front = false;  ///< The same among the trials of its kind of chip.
  /// Of a finalist: against the given design, on those of the other parts that it reached.
  std::optional<Interval> loss;
  /// Of a finalist that held up: what exact wires lose against the fast model, on one chip.
  std::optional<Interval> exact_wires_loss;

  double cost(Objective objective) const;
  double merit(Metric metric) const;
};

struct DesignSearch {
  DesignSearchOptions options;
  std::vector<Trial> trials;  ///< The first is the given design.
  std::size_t winner = 0;
  // On the test data, and on chips that the choice never met.
  Result baseline;
  Result best;
  Interval test_loss;  ///< In search.metric. The interval is that of the choice of test samples.
  double gain = 1;     ///< The baseline's cost over the best's.
  std::vector<std::string> notes;
  double total_s = 0;
};

DesignSearch search_designs(const Settings& settings, const Progress& progress = no_progress);

}  // namespace hdxbar
