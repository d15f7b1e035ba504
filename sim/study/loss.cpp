// The difference on chip c and query q is taken as mean + a(c) + b(q) + e(c, q), with all three
// drawn at random. Over C chips and Q queries its mean has the variance
// var(a) / C + var(b) / Q + var(e) / (C Q). The spread of the queries' means estimates the last two
// terms, and that of the chips' means the first and the last, so the last is taken off once.
#include "sim/study/loss.hpp"

#include <algorithm>
#include <cmath>

namespace hdxbar {
namespace {

/// Their marks estimate var(e) well enough, so memory need not grow with the chips.
constexpr std::size_t most_marked_chips = 256;

double sum_of_squares(std::span<const double> values) {
  double squares = 0;
  for (const double value : values) squares += value * value;
  return squares;
}

/// The residual mean square of a two-way analysis of variance, which estimates var(e).
double residual_variance(const HardwareSummary& better, const HardwareSummary& worse) {
  std::vector<double> of_chip(better.first_marks.size());
  std::vector<double> of_query(better.chips_correct.size());
  double total = 0;
  double squares = 0;
  for (std::size_t chip = 0; chip < of_chip.size(); ++chip) {
    for (std::size_t query = 0; query < of_query.size(); ++query) {
      const bool first = better.first_marks[chip][query];
      if (first == worse.first_marks[chip][query]) continue;
      const double difference = first ? 1 : -1;
      of_chip[chip] += difference;
      of_query[query] += difference;
      total += difference;
      ++squares;
    }
  }
  const auto chips = static_cast<double>(of_chip.size());
  const auto queries = static_cast<double>(of_query.size());
  return (squares - sum_of_squares(of_chip) / queries - sum_of_squares(of_query) / chips +
          total * total / (chips * queries)) /
         ((chips - 1) * (queries - 1));
}

/// The square of how far the interval would reach if var(a) were the only term.
double squared_reach_of_chips(const HardwareSummary& better, const HardwareSummary& worse) {
  const std::size_t chips = better.chip_accuracies.size();
  const std::size_t queries = better.chips_correct.size();
  if (chips < 2 || queries < 2) return 0;
  std::vector<double> losses(chips);
  std::ranges::transform(better.chip_accuracies, worse.chip_accuracies, losses.begin(),
                         std::minus());
  const double variance = moments_of(losses).squares / static_cast<double>(chips - 1) -
                          residual_variance(better, worse) / static_cast<double>(queries);
  // The estimate is often negative where chips hardly differ. In simulation, dropping those makes
  // the interval too wide, and counting them in full, as 1.96^2, makes it too narrow.
  const double weight = variance > 0 ? std::pow(student_factor(chips), 2) : 1;
  return weight * variance / static_cast<double>(chips);
}

}  // namespace

std::vector<bool> marks_of(std::span<const Label> answers, std::span<const Label> labels) {
  std::vector<bool> marks(labels.size());
  for (std::size_t i = 0; i < marks.size(); ++i) marks[i] = answers[i] == labels[i];
  return marks;
}

void add_marks(HardwareSummary& chips, const std::vector<bool>& marks) {
  chips.chips_correct.resize(marks.size());
  std::size_t correct = 0;
  for (std::size_t query = 0; query < marks.size(); ++query) {
    correct += marks[query] ? 1 : 0;
    chips.chips_correct[query] += marks[query] ? 1 : 0;
  }
  chips.chip_accuracies.push_back(static_cast<double>(correct) / static_cast<double>(marks.size()));
  if (chips.first_marks.size() < most_marked_chips) chips.first_marks.push_back(marks);
}

HardwareSummary as_chips(const std::vector<bool>& marks, std::size_t chips) {
  HardwareSummary software;
  for (std::size_t chip = 0; chip < chips; ++chip) add_marks(software, marks);
  return software;
}

Interval loss_between(const HardwareSummary& better, const HardwareSummary& worse) {
  const auto chips = static_cast<double>(better.chip_accuracies.size());
  std::vector<double> losses(better.chips_correct.size());
  std::ranges::transform(better.chips_correct, worse.chips_correct, losses.begin(),
                         [&](double first, double second) { return (first - second) / chips; });
  return difference_interval(losses, squared_reach_of_chips(better, worse));
}

}  // namespace hdxbar
