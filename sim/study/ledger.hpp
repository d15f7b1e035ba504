// Adds up the runs of many chips, in memory that does not grow with their number.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "sim/chip/simulate.hpp"
#include "sim/study/result.hpp"
#include "sim/study/subject.hpp"

namespace hdxbar {

class Ledger {
 public:
  explicit Ledger(const Subject& subject);

  /// A run of all the subject's queries on a chip that followed `plan`.
  void add(const ChipPlan& plan, const ChipRun& run);

  /// Throws an InputError if the upkeep would leave no time for queries.
  HardwareSummary summary(const ChipPlan& plan) const;

 private:
  void add_answers(const ChipRun& run);
  void summarise_timing(const ChipPlan& plan, HardwareSummary& summary) const;

  const Subject& subject_;
  HardwareSummary sums_;  ///< Counts as they stand, and other figures as sums over the chips.
  ChipRecord first_;
  std::vector<double> busy_;    ///< Cycles of each block.
  std::vector<double> stages_;  ///< Cycles of each stage.
  double interval_cycles_ = 0;
  double own_cycles_ = 0;
};

}  // namespace hdxbar
