#include "hdc/cascade/stopping.hpp"

#include <algorithm>
#include <boost/math/tools/minima.hpp>
#include <cmath>
#include <numeric>
#include <optional>

#include "hdc/parallel.hpp"
#include "hdc/training/descent.hpp"

namespace hdxbar {
namespace {

/// Each step of a search holds the whole chip for about as long as a flat search does. The leakage
/// of that time is taken as this share of a flat search's energy.
constexpr double step_share = 0.05;
/// A tile converts this many rows of a column at once, so fewer features cost no less.
constexpr double tile_features = 256;
/// Driving a row of the associative memory costs about as much as so many comparisons in it.
constexpr double drive_comparisons = 24;
/// Margins are searched between these multiples of a stage's temperature.
constexpr double least_odds = 0.25;
constexpr double most_odds = 32;

Matrix<float> probabilities(Matrix<float> scores, double temperature) {
  for (std::size_t i = 0; i < scores.rows(); ++i) {
    const std::span<float> row = scores.row(i);
    const float top = std::ranges::max(row);
    float sum = 0;
    for (float& value : row)
      sum += value = std::exp((value - top) / static_cast<float>(temperature));
    for (float& value : row) value /= sum;
  }
  return scores;
}

/// Tries rules on the validation samples.
///
/// Counting the answers that a rule loses and wins would take far more samples than there are. So
/// an answer is charged its regret: how much less probable the judge finds it than the flat
/// model's. One that the judge prefers earns nothing, since judge and stages share their trainer's
/// errors.
class RuleTrials {
 public:
  RuleTrials(std::span<const StageScores> stages, const StoppingTask& task)
      : stages_(stages),
        labels_(task.labels),
        encoding_(std::max(tile_features, static_cast<double>(task.features))),
        truths_(probabilities(task.judge, fit_temperature(task.judge, task.labels))),
        allowed_regret_(task.tolerance * static_cast<double>(labels_.size())),
        temperatures_(stages.size() - 1),
        beliefs_(temperatures_.size()) {
    std::vector<Label> judged;
    for (std::size_t i = 0; i < labels_.size(); ++i) {
      judged.push_back(best_of(truths_.row(i)));
      flat_.push_back(best_of(stages.back().scores.row(i)));
    }
    parallel_for(beliefs_.size(), [&](std::size_t s) {
      temperatures_[s] = fit_temperature(stages[s].scores, judged);
      beliefs_[s] = probabilities(stages[s].scores, temperatures_[s]);
    });
  }

  /// The rule with these stages and the narrowest margins that the tolerance allows, if any does.
  std::optional<StoppingRule> narrowest(const std::vector<std::size_t>& kept) const {
    std::optional<StoppingRule> best = attempt(kept, most_odds);
    double allowed = most_odds;
    double refused = least_odds;
    while (best && kept.size() > 1 && allowed > 1.02 * refused) {
      const double odds = std::sqrt(allowed * refused);
      std::optional<StoppingRule> rule = attempt(kept, odds);
      (rule ? allowed : refused) = odds;
      if (rule) best = std::move(rule);
    }
    return best;
  }

 private:
  double regret_of(std::size_t sample, Label answer) const {
    return std::max(0.0F, truths_(sample, flat_[sample]) - truths_(sample, answer));
  }

  /// Follows one sample. Adds its work to the rule, and to `doubt` the probability, as the stages
  /// see it, that they have dropped the judge's answer.
  Label follow(std::size_t sample, StoppingRule& rule, double& doubt,
               std::vector<Label>& left) const {
    left.resize(stages_.back().scores.columns());
    std::ranges::iota(left, 0);
    std::size_t encoded = 0;
    for (std::size_t place = 0;; ++place) {
      const StageScores& stage = stages_[rule.stages[place]];
      const double comparisons = place == 0 ? stage.comparisons : static_cast<double>(left.size());
      const double steps = place == 0 ? stage.steps : 1;
      rule.comparisons += comparisons;
      rule.cost +=
          static_cast<double>(stage.dimensions - std::exchange(encoded, stage.dimensions)) +
          static_cast<double>(encoded) * (comparisons + steps * drive_comparisons) / encoding_ +
          steps * step_share * static_cast<double>(stages_.back().dimensions);
      const std::span<const float> scores = stage.scores.row(sample);
      const Label best = std::ranges::max(left, {}, [&](Label label) { return scores[label]; });
      if (place == rule.margins.size()) return best;
      const std::span<const float> beliefs = beliefs_[rule.stages[place]].row(sample);
      std::erase_if(left, [&](Label label) {
        const bool dropped = label != best && scores[label] <= scores[best] - rule.margins[place];
        doubt += dropped ? beliefs[label] : 0;
        return dropped;
      });
      if (left.size() == 1) return best;
    }
  }

  std::optional<StoppingRule> attempt(const std::vector<std::size_t>& kept, double odds) const {
    StoppingRule rule{.stages = kept};
    for (const std::size_t s : std::span(kept).first(kept.size() - 1)) {
      rule.margins.push_back(static_cast<float>(odds * temperatures_[s]));
    }
    std::vector<Label> answers(labels_.size());
    std::vector<Label> left;
    double regret = 0;
    double doubt = 0;
    for (std::size_t i = 0; i < answers.size(); ++i) {
      answers[i] = follow(i, rule, doubt, left);
      regret += regret_of(i, answers[i]);
    }
    const auto count = static_cast<double>(answers.size());
    // A few samples may show no regret by luck, so the stages' own doubt counts as some more.
    constexpr double regret_of_a_change = 0.25;
    constexpr double doubt_samples = 300;
    const double feared =
        regret + (regret_of_a_change * doubt - regret) * doubt_samples / (count + doubt_samples);
    if (kept.size() > 1 && std::max(regret, feared) > allowed_regret_) return std::nullopt;
    rule.cost /= count;
    rule.comparisons /= count;
    rule.accuracy = agreement(answers, labels_);
    return rule;
  }

  std::span<const StageScores> stages_;
  std::span<const Label> labels_;
  double encoding_;
  Matrix<float> truths_;   ///< The judge's probabilities.
  double allowed_regret_;  ///< Over all samples.
  std::vector<Label> flat_;
  std::vector<double> temperatures_;
  std::vector<Matrix<float>> beliefs_;
};

}  // namespace

double fit_temperature(const Matrix<float>& scores, std::span<const Label> targets) {
  // The gaps to the best score. A target that a tree passed by says nothing of the temperature.
  std::vector<std::vector<float>> gaps;
  double wanted = 0;
  double leads = 0;
  // As in Platt's scaling, a little of each target goes to the runner-up, so that samples which are
  // all right do not give a temperature of 0.
  const double smoothing = 1 / (static_cast<double>(targets.size()) + 2);
  for (std::size_t i = 0; i < targets.size(); ++i) {
    if (!std::isfinite(scores(i, targets[i]))) continue;
    constexpr std::size_t most_rivals = 32;
    std::vector<float>& own = gaps.emplace_back(std::min(scores.columns(), most_rivals));
    std::ranges::partial_sort_copy(scores.row(i), own, std::greater());
    const float top = own.front();
    std::erase_if(own, [](float score) { return !std::isfinite(score); });
    for (float& gap : own) gap = top - gap;
    const double lead = own.size() > 1 ? own[1] : 0;
    wanted += (1 - smoothing) * (top - scores(i, targets[i])) + smoothing * lead;
    leads += lead;
  }
  if (leads == 0) return 1;
  const auto loss = [&](double logarithm) {
    const auto sharpness = static_cast<float>(std::exp(-logarithm));
    double sum = wanted * sharpness;
    for (const std::vector<float>& own : gaps) {
      float mass = 0;
      for (const float gap : own) mass += std::exp(-std::min(gap * sharpness, 30.0F));
      sum += std::log(mass);
    }
    return sum;
  };
  const double usual = std::log(leads / static_cast<double>(gaps.size()));
  constexpr int precise_bits = 10;
  return std::exp(usual +
                  boost::math::tools::brent_find_minima(
                      [&](double shift) { return loss(usual + shift); }, -5.0, 4.0, precise_bits)
                      .first);
}

StoppingRule choose_stopping(std::span<const StageScores> stages, const StoppingTask& task) {
  const RuleTrials trials(stages, task);
  // There are few stages, so every choice among them is tried.
  const std::size_t early = stages.size() - 1;
  std::vector<std::optional<StoppingRule>> rules(std::size_t{1} << early);
  parallel_for(rules.size(), [&](std::size_t choice) {
    std::vector<std::size_t> kept;
    for (std::size_t s = 0; s <= early; ++s) {
      if (s == early || (choice >> s) % 2 == 1) kept.push_back(s);
    }
    rules[choice] = trials.narrowest(kept);
  });
  StoppingRule best{.cost = HUGE_VAL};
  for (std::optional<StoppingRule>& rule : rules) {
    if (rule && rule->cost < best.cost) best = std::move(*rule);
  }
  return best;
}

}  // namespace hdxbar
