// Two designs on the same queries and chips. docs/comparisons.md has the method.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "hdc/progress.hpp"
#include "sim/study/result.hpp"

namespace hdxbar {

struct ComparedFigure {
  std::string field;  ///< Its name in the result, such as "accuracy" or "energy_j".
  Unit unit = Unit::fraction;
  double first = 0;
  double second = 0;
  /// The second less the first. For a share, the interval covers chips and queries; for a cost,
  /// the chips. With run.repeats it covers the seeds too.
  Interval difference;
  /// Of a share, with more than one chip or seed: the interval that holds for these very queries.
  std::optional<Interval> on_these_queries;

  /// Whether the interval excludes 0.
  bool differs() const { return difference.low > 0 || difference.high < 0; }
};

/// A setting in which the designs differ, as a user would type it.
struct ChangedSetting {
  std::string key;
  std::string first;
  std::string second;
};

struct DesignComparison {
  Result first;  ///< Its `request`, and that of `second`, are as the caller gave them.
  Result second;
  std::string first_name;
  std::string second_name;
  std::vector<ChangedSetting> changes;
  std::vector<ComparedFigure> figures;  ///< The accuracy comes first.
  std::vector<std::string> notes;
};

/// The first design with further configs and then further assignments. Throws an InputError if the
/// two could not be paired.
Settings second_design(const Settings& first, std::span<const std::string> configs,
                       std::span<const Assignment> assignments);

/// Throws an InputError if the designs would meet different queries.
DesignComparison compare_designs(const Settings& first, const Settings& second,
                                 const Progress& progress = no_progress);

}  // namespace hdxbar
