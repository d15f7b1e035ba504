// Figures of merit beyond accuracy, as scikit-learn defines them.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "hdc/samples.hpp"
#include "sim/settings/study_settings.hpp"

namespace hdxbar {

struct ClassMetrics {
  double queries = 0;
  double recall = 0;     ///< NaN for a class without queries.
  double precision = 0;  ///< 0 for a class that was never the answer.
};

/// Balanced accuracy is the mean recall of the classes that have queries. F1 is the macro average,
/// over the classes that have queries or were an answer. A query without an answer is wrong.
struct Metrics {
  std::array<double, all_metrics.size()> figures{};
  std::vector<ClassMetrics> classes;

  double operator[](Metric metric) const { return figures[static_cast<std::size_t>(metric)]; }
  double least_recall() const;
};

Metrics metrics_of(std::span<const Label> labels, std::span<const Label> answers,
                   std::size_t classes);

/// A class's recall is averaged over those in which it has queries.
Metrics mean_of(std::span<const Metrics> all);

/// The metric, linearised: a value for each query, whose mean is the metric and whose spread gives
/// its standard error (the delta method). For accuracy the values are 1 and 0.
std::vector<double> query_values(Metric metric, std::span<const Label> labels,
                                 std::span<const Label> answers, std::size_t classes);

/// How many times as much as in accuracy one query can weigh in the metric.
double greatest_weight(Metric metric, const Metrics& metrics);

/// Whether one class has at least one and a half times the queries of another, and five more.
bool is_uneven(const Metrics& metrics);

/// The classes that have queries, from the lowest recall upwards.
std::vector<Label> by_recall(const Metrics& metrics);

/// As a field of a result, such as "balanced_accuracy", and in a sentence.
std::string field_of(Metric metric);
std::string words_for(Metric metric);

/// The answers of many chips to the same queries.
class Answers {
 public:
  Answers() = default;
  /// A query may have several labels in a row, as a product has its factors.
  Answers(std::vector<Label> labels, std::size_t classes, std::size_t labels_each = 1);

  std::size_t labels_each() const { return labels_each_; }

  void add(std::span<const Label> answers);
  /// As many chips that all give these answers, such as the software's.
  Answers all_giving(std::span<const Label> answers) const;
  /// Adds the figures of other seeds' chips. The answers that are kept stay the first seed's.
  void pool(std::span<const Answers* const> others);

  const Metrics& mean() const { return mean_; }
  const std::vector<double>& by_chip(Metric metric) const {
    return by_chip_[static_cast<std::size_t>(metric)];
  }

  /// Only the first chips' answers are kept, so that memory does not grow with the chips.
  std::size_t kept() const { return kept_.size(); }
  /// The query_values() of one of those.
  std::vector<double> values(Metric metric, std::size_t chip) const;

 private:
  void add(std::span<const Label> answers, const Metrics& own);

  std::vector<Label> labels_;
  std::size_t labels_each_ = 1;
  std::vector<std::vector<std::int16_t>> kept_;
  std::array<std::vector<double>, all_metrics.size()> by_chip_;
  Metrics mean_;
};

}  // namespace hdxbar
