#include "hdc/cascade/scores.hpp"

#include <algorithm>
#include <cmath>

namespace hdxbar {
namespace {

std::vector<std::vector<Label>> classes_beneath(const Cascade& stage) {
  std::vector<std::vector<Label>> beneath(stage.branches.size());
  // A node's vectors come after the one that leads to it.
  for (std::size_t row = beneath.size(); row-- > 0;) {
    const auto [is_class, index] = stage.branches[row];
    if (is_class) {
      beneath[row] = {static_cast<Label>(index)};
      continue;
    }
    const Range children = stage.nodes[index].vectors;
    for (std::size_t child = children.begin; child < children.end; ++child) {
      beneath[row].insert(beneath[row].end(), beneath[child].begin(), beneath[child].end());
    }
    std::ranges::sort(beneath[row]);
    beneath[row].erase(std::ranges::unique(beneath[row]).begin(), beneath[row].end());
  }
  return beneath;
}

/// The greatest score that a stored vector of the stage can have, on average.
double full_score(const Cascade& stage) {
  double sum = 0;
  for (const float weight : stage.weights.values()) sum += std::abs(weight);
  return sum / static_cast<double>(stage.weights.rows());
}

}  // namespace

std::vector<double> ClassScores::margins() const {
  std::vector<double> leads(answers.size(), NAN);
  for (std::size_t query = 0; query < leads.size(); ++query) {
    if (answers[query] < 0) continue;
    double best = -INFINITY;
    double second = -INFINITY;
    for (const double score : scores.row(query)) {
      second = std::max(second, std::min(best, score));
      best = std::max(best, score);
    }
    leads[query] = best - second;
  }
  return leads;
}

ScoreSheet::ScoreSheet(const Cascade& cascade, std::size_t classes, std::size_t queries)
    : deficits_(queries, classes), leaders_(queries, NAN) {
  for (const Cascade* stage : stages_of(cascade)) {
    beneath_.push_back(classes_beneath(*stage));
    const double full = full_score(*stage);
    scales_.push_back(full > 0 ? full_score(cascade) / full : 1);
  }
  // An imported tree need not lead to every class.
  std::ranges::fill(deficits_.values(), INFINITY);
}

void ScoreSheet::enter(const SearchStep& step) {
  const std::vector<std::vector<Label>>& beneath = beneath_[step.stage];
  const std::span<double> deficits = deficits_.row(step.query);
  const double scale = scales_[step.stage];
  const double leader = std::ranges::max(step.scores);
  leaders_[step.query] = scale * leader;
  const auto for_each_class = [&](const auto& visit) {
    for (std::size_t i = 0; i < step.rows.size(); ++i) {
      // After an upset, a chip may read a column that holds no vector of this stage.
      if (step.rows[i] >= beneath.size()) continue;
      for (const Label label : beneath[step.rows[i]]) visit(deficits[label], step.scores[i]);
    }
  };
  for_each_class([](double& deficit, double /*score*/) { deficit = INFINITY; });
  for_each_class([&](double& deficit, double score) {
    deficit = std::min(deficit, scale * (leader - score));
  });
}

ClassScores ScoreSheet::finish(std::vector<Label> answers) && {
  for (std::size_t query = 0; query < answers.size(); ++query) {
    const double leader = answers[query] < 0 ? NAN : leaders_[query];
    for (double& value : deficits_.row(query)) value = leader - value;
  }
  return {std::move(deficits_), std::move(answers)};
}

ClassScores class_scores(const Cascade& cascade, std::size_t classes, const BitMatrix& queries) {
  ScoreSheet sheet(cascade, classes, queries.rows());
  Classification found =
      classify_observed(cascade, queries, [&](const SearchStep& step) { sheet.enter(step); });
  return std::move(sheet).finish(std::move(found.labels));
}

}  // namespace hdxbar
