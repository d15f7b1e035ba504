#include "sim/study/loss.hpp"

#include <algorithm>

namespace hdxbar {
namespace {

/// Their marks estimate var(e) well enough, so memory need not grow with the chips.
constexpr std::size_t most_marked_chips = 256;

double squared_reach_of_chips(const HardwareSummary& better, const HardwareSummary& worse,
                              std::size_t labels_each) {
  TwoWayTable table;
  std::vector<double> row(better.chips_correct.size());
  for (std::size_t chip = 0; chip < better.first_marks.size(); ++chip) {
    std::ranges::transform(
        better.first_marks[chip], worse.first_marks[chip], row.begin(),
        [](bool first, bool second) { return (first ? 1 : 0) - (second ? 1 : 0); });
    table.add_row(group_means(row, labels_each));
  }
  std::vector<double> losses(better.chip_accuracies.size());
  std::ranges::transform(better.chip_accuracies, worse.chip_accuracies, losses.begin(),
                         std::minus());
  return table.squared_reach_of_rows(losses);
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
  const std::size_t each = std::max(better.answers.labels_each(), worse.answers.labels_each());
  return difference_interval(group_means(losses, each),
                             squared_reach_of_chips(better, worse, each));
}

}  // namespace hdxbar
