// What a search makes of each class: its score, whatever the shape of the cascade.
#pragma once

#include <cstddef>
#include <functional>
#include <span>
#include <vector>

#include "hdc/cascade/cascade.hpp"

namespace hdxbar {

/// One step of one query's search.
struct SearchStep {
  std::size_t query = 0;
  std::size_t stage = 0;              ///< Into stages_of() the cascade.
  std::span<const std::size_t> rows;  ///< The stored vectors that it compared.
  std::span<const double> scores;     ///< One for each of those.
};

/// Is called on any thread, but with the steps of each query in their order.
using StepObserver = std::function<void(const SearchStep&)>;

/// classify(), with each step shown to the observer.
Classification classify_observed(const Cascade& cascade, const BitMatrix& queries,
                                 const StepObserver& observer);

struct ClassScores {
  /// A row for each query and a column for each class. In a flat model these are the similarities.
  /// In a tree or a progressive search, a class has the score of the last step's winner, less what
  /// it trailed by in the step in which it left the race. An early stage's
  /// scores are scaled to the size of the last one's. NaN for a query without an answer.
  Matrix<double> scores;
  std::vector<Label> answers;  ///< Negative where there is none.

  /// For each query, the lead of the best score over the second best.
  std::vector<double> margins() const;
};

/// Gathers the steps of searches into ClassScores.
class ScoreSheet {
 public:
  ScoreSheet(const Cascade& cascade, std::size_t classes, std::size_t queries);

  /// Threads may enter the steps of different queries at once.
  void enter(const SearchStep& step);
  ClassScores finish(std::vector<Label> answers) &&;

 private:
  /// For each stage and each of its stored vectors, the classes to which that leads.
  std::vector<std::vector<std::vector<Label>>> beneath_;
  std::vector<double> scales_;  ///< Of each stage.
  Matrix<double> deficits_;
  std::vector<double> leaders_;  ///< The best score in each query's latest step.
};

/// The software's scores.
ClassScores class_scores(const Cascade& cascade, std::size_t classes, const BitMatrix& queries);

}  // namespace hdxbar
