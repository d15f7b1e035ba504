#include "sim/study/compare/compare.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <functional>

#include "hdc/error.hpp"
#include "hdc/parallel.hpp"
#include "sim/study/notes.hpp"
#include "sim/study/paired.hpp"
#include "sim/study/repeats.hpp"
#include "sim/study/run.hpp"
#include "sim/study/sweep/identity.hpp"

namespace hdxbar {
namespace {

/// The results of both designs, for each seed.
struct Pairs {
  std::vector<Result> first;
  std::vector<Result> second;

  /// `of(first, second)` for each seed.
  template <class Of>
  auto each(const Of& of) const {
    std::vector<decltype(of(first[0], second[0]))> values(first.size());
    std::ranges::transform(first, second, values.begin(), of);
    return values;
  }
};

void require_same_queries(bool same) {
  require(same,
          "the two designs would meet different queries, so they cannot be paired; give both the "
          "same test samples, classes and split. run.seed may differ only where it does not choose "
          "the queries, and run.repeats tries both designs with other seeds");
}

/// Runs one seed of both. They share their data and their model where they can.
void run_pair(Settings first, Settings second, Pairs& pairs, const Progress& progress) {
  first.digital_twin = second.digital_twin = false;
  const auto labelled = [&](std::string_view design) -> Progress {
    return [&progress, design](std::string_view stage, std::size_t done, std::size_t total) {
      progress(fmt::format("{} design: {}", design, stage), done, total);
    };
  };
  const bool same_inputs = sweep::inputs_key(first) == sweep::inputs_key(second);
  const Inputs inputs = read_inputs(first);
  const Inputs other = same_inputs ? inputs : read_inputs(second);
  const Dataset& data = *inputs.data;
  require_same_queries(data.schema.classes == other.data->schema.classes &&
                       data.test.labels == other.data->test.labels);
  if (first.run.seed != second.run.seed) {
    require_same_queries(data.test == other.data->test &&
                         (first.run.queries == 0 || first.run.queries >= data.test.size()));
  }

  Subject subject = prepare_subject(first, inputs.data, inputs.model, labelled("first"));
  pairs.first.push_back(run_subject(subject, first, false, labelled("first")));
  if (!same_inputs || model_options(first) != model_options(second)) {
    subject = prepare_subject(second, other.data, other.model, labelled("second"));
  }
  pairs.second.push_back(run_subject(subject, second, false, labelled("second")));
}

std::vector<double> second_less_first(const std::vector<double>& first,
                                      std::vector<double> second) {
  std::ranges::transform(second, first, second.begin(), std::minus());
  return second;
}

using AnswersOf = std::function<Answers(const Result&)>;

ComparedFigure compare_share(std::string field, Metric metric, const Pairs& pairs,
                             const AnswersOf& answers_of) {
  ComparedFigure figure{std::move(field)};
  std::vector<double> chips;
  const auto seeds = static_cast<double>(pairs.first.size());
  const auto paired = pairs.each([&](const Result& first, const Result& second) {
    const Answers one = answers_of(first);
    const Answers other = answers_of(second);
    figure.first += one.mean()[metric] / seeds;
    figure.second += other.mean()[metric] / seeds;
    chips = second_less_first(one.by_chip(metric), other.by_chip(metric));
    return paired_difference(metric, other, one);
  });
  if (paired.size() == 1) {
    figure.difference = paired.front().interval;
    if (chips.size() > 1) figure.on_these_queries = mean_interval(chips);
    return figure;
  }
  figure.difference = mean_over_seeds(paired, query_overlap(pairs.first));
  std::vector<double> means(paired.size());
  std::ranges::transform(paired, means.begin(),
                         [](const PairedDifference& seed) { return seed.interval.mean; });
  figure.on_these_queries = mean_interval(means);
  return figure;
}

/// `by_chip` may be null, for a cost that all chips of a design share.
ComparedFigure compare_cost(std::string field, Unit unit, const Pairs& pairs,
                            const std::function<double(const HardwareSummary&)>& cost_of,
                            std::vector<double> HardwareSummary::* by_chip) {
  const auto firsts =
      pairs.each([&](const Result& first, const Result&) { return cost_of(*first.hardware); });
  const auto seconds =
      pairs.each([&](const Result&, const Result& second) { return cost_of(*second.hardware); });
  ComparedFigure figure{std::move(field), unit, moments_of(firsts).mean, moments_of(seconds).mean};
  std::vector<double> draws = second_less_first(firsts, seconds);
  const double mean = moments_of(draws).mean;
  if (draws.size() == 1 && by_chip != nullptr) {
    draws =
        second_less_first(*pairs.first[0].hardware.*by_chip, *pairs.second[0].hardware.*by_chip);
  }
  const Interval spread = draws.size() > 1 ? mean_interval(draws) : Interval();
  figure.difference = {mean, mean - (spread.mean - spread.low), mean + (spread.high - spread.mean)};
  return figure;
}

std::vector<ComparedFigure> compare_figures(const Pairs& pairs) {
  const AnswersOf chips = [](const Result& result) { return result.hardware->answers; };
  const AnswersOf software = [](const Result& result) {
    Answers answers(result.labels, result.data.classes.size());
    answers.add(result.reference_labels);
    return answers;
  };
  using Chips = HardwareSummary;
  return {
      compare_share("accuracy", Metric::accuracy, pairs, chips),
      compare_share("balanced_accuracy", Metric::balanced_accuracy, pairs, chips),
      compare_share("f1", Metric::f1, pairs, chips),
      compare_share("reference_accuracy", Metric::accuracy, pairs, software),
      compare_cost(
          "energy_j", Unit::joule, pairs,
          [](const Chips& own) { return total_of(own.costs.energy_j); }, &Chips::chip_energies_j),
      compare_cost(
          "latency_s", Unit::second, pairs, [](const Chips& own) { return own.latency.mean_s; },
          &Chips::chip_latencies_s),
      compare_cost(
          "area_m2", Unit::square_metre, pairs,
          [](const Chips& own) { return total_of(own.costs.area_m2); }, nullptr)};
}

std::vector<ChangedSetting> changed_settings(Settings first, Settings second) {
  second.run.label = first.run.label;
  second.run.data_digest = first.run.data_digest;
  const SettingTable before = table_of(first);
  const SettingTable after = table_of(second);
  std::vector<ChangedSetting> changes;
  for (const Setting& setting : after.settings()) {
    const Setting& old = before.at(setting.key);
    if (old.value() != setting.value())
      changes.push_back({setting.key, old.text(), setting.text()});
  }
  return changes;
}

void add_notes(DesignComparison& comparison) {
  const Result& first = comparison.first;
  const Result& second = comparison.second;
  std::vector<std::string>& notes = comparison.notes =
      join_notes(std::vector{first.notes, second.notes}, [](std::span<const std::size_t> which) {
        return which.front() == 0 ? "In the first design" : "In the second design";
      });
  if (comparison.changes.empty()) notes.emplace_back("The two designs have the same settings.");
  if (first.data.queries_digest != second.data.queries_digest) {
    notes.emplace_back(
        "The designs read different values for the queries, which were paired by their places and "
        "labels.");
  }
  if (first.repeats.empty() && (first.settings.hdc != second.settings.hdc ||
                                first.settings.run.seed != second.settings.run.seed)) {
    notes.emplace_back(
        "Each design has a model of its own, and the intervals hold for those two models; "
        "run.repeats adds the luck of training to them.");
  }
}

}  // namespace

Settings second_design(const Settings& first, std::span<const std::string> configs,
                       std::span<const Assignment> assignments) {
  Settings second = with(first, configs, assignments);
  for (const auto& [key, field] : {std::pair{"run.chips", &RunOptions::chips},
                                   {"run.queries", &RunOptions::queries},
                                   {"run.repeats", &RunOptions::repeats}}) {
    require(first.run.*field == second.run.*field,
            fmt::format("{} is {} in the first design and {} in the second, so they cannot be "
                        "paired; give it with --set",
                        key, first.run.*field, second.run.*field));
  }
  require(first.run.vcd.empty() && second.run.vcd.empty(),
          "both designs would write run.vcd; trace one of them with `hdxbar run`");
  return second;
}

DesignComparison compare_designs(const Settings& first, const Settings& second,
                                 const Progress& progress) {
  Pairs pairs;
  with_threads(first.run.threads, [&] {
    for (std::size_t i = 0; i < first.run.repeats; ++i)
      run_pair(repeat_settings(first, i), repeat_settings(second, i), pairs, progress);
  });
  DesignComparison comparison{.changes = changed_settings(first, second),
                              .figures = compare_figures(pairs)};
  comparison.first = mean_result(std::move(pairs.first));
  comparison.second = mean_result(std::move(pairs.second));
  comparison.first.request = first;
  comparison.second.request = second;
  comparison.first_name = first.run.label.empty() ? "First" : first.run.label;
  comparison.second_name =
      second.run.label.empty() || second.run.label == first.run.label ? "Second" : second.run.label;
  add_notes(comparison);
  return comparison;
}

}  // namespace hdxbar
