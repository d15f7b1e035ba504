#include "sim/study/metrics.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

namespace hdxbar {
namespace {

constexpr std::size_t most_kept_chips = 32;
static_assert(most_classes <= std::numeric_limits<std::int16_t>::max());

struct ClassCounts {
  double queries = 0;
  double answered = 0;
  double hits = 0;

  double recall() const { return queries > 0 ? hits / queries : NAN; }
  double f1() const { return 2 * hits / (queries + answered); }
};

struct Confusion {
  Confusion(std::span<const Label> labels, std::span<const Label> answers, std::size_t count)
      : classes(count) {
    for (std::size_t query = 0; query < labels.size(); ++query) {
      ++classes[labels[query]].queries;
      if (is_class(answers[query])) ++classes[answers[query]].answered;
      if (answers[query] == labels[query]) ++classes[labels[query]].hits;
    }
    for (const ClassCounts& own : classes) {
      hits += own.hits;
      if (own.queries + own.answered == 0) continue;
      ++seen;
      f1 += own.f1();
      if (own.queries == 0) continue;
      ++asked;
      balanced += own.recall();
    }
    f1 /= seen;
    balanced /= asked;
  }

  bool is_class(Label answer) const { return answer >= 0 && answer < std::ssize(classes); }

  std::vector<ClassCounts> classes;
  double asked = 0;  ///< The classes that have queries,
  double seen = 0;   ///< and those that have queries or answers.
  double hits = 0;
  double balanced = 0;
  double f1 = 0;
};

/// Makes a mean of `count` - 1 values that of `count`.
void extend_mean(double& mean, double value, double count) { mean += (value - mean) / count; }

/// The fewest and the most queries of a class that has any.
std::pair<double, double> class_sizes(const Metrics& metrics) {
  std::vector<double> sizes;
  for (const Label label : by_recall(metrics)) sizes.push_back(metrics.classes[label].queries);
  const auto [least, most] = std::ranges::minmax(sizes);
  return {least, most};
}

}  // namespace

double Metrics::least_recall() const { return classes[by_recall(*this).front()].recall; }

Metrics metrics_of(std::span<const Label> labels, std::span<const Label> answers,
                   std::size_t classes) {
  const Confusion counts(labels, answers, classes);
  Metrics metrics{{counts.hits / static_cast<double>(labels.size()), counts.balanced, counts.f1}};
  for (const ClassCounts& own : counts.classes) {
    metrics.classes.push_back(
        {own.queries, own.recall(), own.answered > 0 ? own.hits / own.answered : 0});
  }
  return metrics;
}

Metrics mean_of(std::span<const Metrics> all) {
  Metrics mean{.classes = std::vector<ClassMetrics>(all.front().classes.size())};
  std::vector<double> recalls(mean.classes.size());
  double count = 0;
  for (const Metrics& own : all) {
    ++count;
    for (std::size_t i = 0; i < mean.figures.size(); ++i)
      extend_mean(mean.figures[i], own.figures[i], count);
    for (std::size_t label = 0; label < recalls.size(); ++label) {
      const auto [queries, recall, precision] = own.classes[label];
      extend_mean(mean.classes[label].queries, queries, count);
      extend_mean(mean.classes[label].precision, precision, count);
      if (queries > 0) extend_mean(mean.classes[label].recall, recall, ++recalls[label]);
    }
  }
  for (ClassMetrics& own : mean.classes) {
    if (own.queries == 0) own.recall = NAN;
  }
  return mean;
}

std::vector<double> query_values(Metric metric, std::span<const Label> labels,
                                 std::span<const Label> answers, std::size_t classes) {
  const Confusion counts(labels, answers, classes);
  const auto queries = static_cast<double>(labels.size());
  std::vector<double> values(labels.size());
  for (std::size_t query = 0; query < values.size(); ++query) {
    const ClassCounts& own = counts.classes[labels[query]];
    const double hit = answers[query] == labels[query] ? 1 : 0;
    // Deviations from a small class's own figure are too small, by Bessel's factor. A class of one
    // shows none at all, so its deviation is taken from the mean of the classes.
    const bool alone = own.queries == 1;
    const double bessel = alone ? 1 : std::sqrt(own.queries / (own.queries - 1));
    if (metric == Metric::accuracy) {
      values[query] = hit;
    } else if (metric == Metric::balanced_accuracy) {
      const double deviation = hit - (alone ? counts.balanced : own.recall());
      values[query] = counts.balanced + bessel * deviation * queries / counts.asked / own.queries;
    } else {
      double slope =
          (2 * hit - (alone ? counts.f1 : own.f1()) * (1 + hit)) / (own.queries + own.answered);
      if (hit == 0 && counts.is_class(answers[query])) {
        const ClassCounts& taken = counts.classes[answers[query]];
        slope -= taken.f1() / (taken.queries + taken.answered);
      }
      values[query] = counts.f1 + bessel * slope * queries / counts.seen;
    }
  }
  return values;
}

double greatest_weight(Metric metric, const Metrics& metrics) {
  if (metric == Metric::accuracy) return 1;
  double queries = 0;
  for (const ClassMetrics& own : metrics.classes) queries += own.queries;
  return queries / static_cast<double>(by_recall(metrics).size()) / class_sizes(metrics).first;
}

bool is_uneven(const Metrics& metrics) {
  const auto [least, most] = class_sizes(metrics);
  return most >= 1.5 * least && most >= least + 5;
}

std::vector<Label> by_recall(const Metrics& metrics) {
  std::vector<Label> labels;
  for (Label label = 0; label < std::ssize(metrics.classes); ++label) {
    if (metrics.classes[label].queries > 0) labels.push_back(label);
  }
  std::ranges::stable_sort(labels, {}, [&](Label label) { return metrics.classes[label].recall; });
  return labels;
}

std::string field_of(Metric metric) {
  return std::array{"accuracy", "balanced_accuracy", "f1"}[static_cast<std::size_t>(metric)];
}

std::string words_for(Metric metric) {
  return std::array{"accuracy", "balanced accuracy", "macro F1"}[static_cast<std::size_t>(metric)];
}

Answers::Answers(std::vector<Label> labels, std::size_t classes, std::size_t labels_each)
    : labels_(std::move(labels)),
      labels_each_(labels_each),
      mean_{.classes = std::vector<ClassMetrics>(classes)} {}

void Answers::add(std::span<const Label> answers) {
  add(answers, metrics_of(labels_, answers, mean_.classes.size()));
}

void Answers::add(std::span<const Label> answers, const Metrics& own) {
  if (kept_.size() < most_kept_chips) kept_.emplace_back(answers.begin(), answers.end());
  const auto chips = static_cast<double>(by_chip_.front().size() + 1);
  for (std::size_t i = 0; i < by_chip_.size(); ++i) {
    by_chip_[i].push_back(own.figures[i]);
    extend_mean(mean_.figures[i], own.figures[i], chips);
  }
  for (std::size_t label = 0; label < own.classes.size(); ++label) {
    for (const auto figure :
         {&ClassMetrics::queries, &ClassMetrics::recall, &ClassMetrics::precision}) {
      extend_mean(mean_.classes[label].*figure, own.classes[label].*figure, chips);
    }
  }
}

Answers Answers::all_giving(std::span<const Label> answers) const {
  Answers alike(labels_, mean_.classes.size(), labels_each_);
  const Metrics own = metrics_of(labels_, answers, mean_.classes.size());
  for (std::size_t chip = 0; chip < by_chip_.front().size(); ++chip) alike.add(answers, own);
  return alike;
}

void Answers::pool(std::span<const Answers* const> others) {
  std::vector<Metrics> means{mean_};
  for (const Answers* other : others) {
    means.push_back(other->mean_);
    for (std::size_t i = 0; i < by_chip_.size(); ++i)
      by_chip_[i].insert(by_chip_[i].end(), other->by_chip_[i].begin(), other->by_chip_[i].end());
  }
  mean_ = mean_of(means);
}

std::vector<double> Answers::values(Metric metric, std::size_t chip) const {
  const std::vector<Label> answers(kept_[chip].begin(), kept_[chip].end());
  return group_means(query_values(metric, labels_, answers, mean_.classes.size()), labels_each_);
}

}  // namespace hdxbar
