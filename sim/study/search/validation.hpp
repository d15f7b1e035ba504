// Judges designs on parts of the training data, so that a choice never sees a test sample.
#pragma once

#include <cstddef>
#include <deque>
#include <memory>
#include <span>
#include <vector>

#include "sim/study/result.hpp"
#include "sim/study/subject.hpp"

namespace hdxbar::design_search {

/// Up to `count` data sets, each of which tests on another part of the training samples and trains
/// on the rest. A part is a run of neighbours from each class: neighbours often share a speaker or
/// a moment, and a random part would be tested on near copies. A class's only sample always trains.
std::vector<Dataset> training_folds(const Dataset& data, const ModelOptions& options,
                                    std::size_t count);

class CrossValidator {
 public:
  /// Throws an InputError if the training data is too small to divide.
  CrossValidator(const Dataset& data, const ModelOptions& options, Progress progress);

  std::size_t folds() const { return folds_.size(); }

  /// Runs `chips` chips, which no other fold and no ordinary run draws, on the fold. If it may be
  /// `rough`, a learned base is trained more briefly, and a model for about the same noise will do.
  HardwareSummary evaluate(const Settings& design, std::size_t fold, std::size_t chips,
                           bool rough = false);

  /// Trains side by side the models that evaluate() would train one by one for each design on each
  /// of the folds. A small model alone cannot keep several threads busy.
  void train_ahead(std::span<const Settings> designs, Range folds, bool rough = false);

 private:
  struct Trained {
    std::size_t fold = 0;
    ModelOptions options;
    Subject subject;

    bool serves(const ModelOptions& wanted, std::size_t wanted_fold, bool rough) const;
  };

  Settings trial_settings(Settings design, bool rough) const;
  /// How many models of this size may be kept.
  std::size_t room(const Settings& settings, std::size_t fold) const;

  std::vector<std::shared_ptr<const Dataset>> folds_;
  std::deque<Trained> trained_;  ///< The latest.
  Progress progress_;
};

/// What one design loses in a metric against another on the same queries.
class PairedLoss {
 public:
  explicit PairedLoss(Metric metric) : metric_(metric) {}

  void add(const HardwareSummary& baseline, const HardwareSummary& other);

  /// With the 95% interval of the choice of queries.
  Interval interval() const;

 private:
  Metric metric_;
  std::vector<double> losses_;
  double weight_ = 1;
};

}  // namespace hdxbar::design_search
