// Takes chips through a curriculum, and adds up what that costs them.
#pragma once

#include <cstddef>

#include "sim/chip/simulate.hpp"
#include "sim/study/learning/curriculum.hpp"

namespace hdxbar {

class LearningLedger {
 public:
  LearningLedger(const Subject& subject, std::size_t chips);

  /// For each chip, these come in the order of its stream.
  void add_test(const ChipRun& run);
  void add_lecture(const ChipPlan& plan, const ChipRun& run, std::span<const Label> labels,
                   double interval_s);
  void add_last_test(const ChipPlan& plan, const ChipRun& run);

  const LearningSummary& summary() const { return mean_; }

 private:
  const Subject& subject_;
  double share_;  ///< Of one chip in the means.
  LearningSummary mean_;
  // Of the present chip.
  std::size_t tests_ = 0;
  std::size_t samples_ = 0;
  std::size_t right_ = 0;
};

/// The plan of the chip that `random` stands for once it has learnt, at the age of its last test.
/// The tests along the stream are made only for a ledger.
ChipPlan teach_chip(const Subject& subject, const Settings& settings, ChipPlan plan,
                    const RandomStream& random, LearningLedger* ledger, const Progress& progress);

}  // namespace hdxbar
