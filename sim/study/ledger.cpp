#include "sim/study/ledger.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "hdc/error.hpp"
#include "models/array/cells.hpp"
#include "models/cost/prices.hpp"
#include "sim/study/loss.hpp"
#include "sim/study/paired.hpp"
#include "sim/study/power.hpp"

namespace hdxbar {
namespace {

void average(Bill& sum, double chips) {
  for (CostLine& line : sum) {
    line.count /= chips;
    line.amount = line.count * line.price.value;
  }
}

void summarise_upkeep(const ChipPlan& plan, const ChipRecord& record, const PriceList& prices,
                      HardwareSummary& summary) {
  const auto upkeep = [&](std::string_view component, double time_s) {
    return Upkeep{prices.energy_j(record.events, component), time_s};
  };
  summary.programming = upkeep(account::programming, record.programming_s);
  summary.calibration =
      upkeep(account::calibration, static_cast<double>(record.calibration_cycles) * plan.clock_s());
  summary.scrubbing =
      upkeep(account::scrubbing, static_cast<double>(record.scrub_cycles) * plan.clock_s());

  const auto share_of_time = [](const Upkeep& occasion, double interval_s, std::string_view key) {
    if (interval_s > 0 && occasion.time_s >= interval_s) {
      throw InputError(fmt::format("{} is {}, but one occasion takes {}", key,
                                   format_quantity(interval_s, Unit::second),
                                   format_quantity(occasion.time_s, Unit::second)));
    }
    return interval_s > 0 ? occasion.time_s / interval_s : 0;
  };
  const ArrayOptions& array = plan.options.array;
  summary.availability =
      (1 - share_of_time(summary.scrubbing, plan.options.hardening.scrub_interval_s,
                         "hardening.scrub_interval")) *
      (1 - share_of_time(summary.programming, array.refresh_interval_s, "array.refresh_interval")) *
      (1 - share_of_time(summary.calibration, array.calibration_interval_s,
                         "array.calibration_interval"));
}

}  // namespace

Ledger::Ledger(const Subject& subject) : subject_(subject) {
  sums_.answers = {subject.queries.labels, subject.model.schema.classes.size(),
                   subject.queries.labels.size() / subject.queries.size()};
}

void Ledger::add_answers(const ChipRun& run) {
  const std::span<const Label> factors = run.factors.values();
  const std::vector<Label> labels =
      factors.empty() ? labels_of(run) : std::vector(factors.begin(), factors.end());
  sums_.agreement += agreement(labels, subject_.reference.labels);
  for (std::size_t i = 0; i < labels.size(); ++i) {
    ++sums_.confusions[{subject_.queries.labels[i], labels[i]}];
  }
  for (const Answer& answer : run.answers) {
    if (!factors.empty()) ++sums_.iterations[answer.iterations];
    ++sums_.latency_cycles[answer.latency];
    sums_.comparisons_per_query += answer.comparisons;
    sums_.dimensions_per_query += answer.dimensions;
    sums_.upsets += answer.upsets;
    sums_.retried += answer.ending == Ending::retried ? 1 : 0;
    sums_.errors += answer.ending == Ending::error ? 1 : 0;
    sums_.timeouts += answer.ending == Ending::timeout ? 1 : 0;
    own_cycles_ += static_cast<double>(answer.own_cycles);
  }
  if (sums_.chip_accuracies.empty()) sums_.first_chip = labels;
  add_marks(sums_, marks_of(labels, subject_.queries.labels));
  sums_.answers.add(labels);
}

void Ledger::add(const ChipPlan& plan, const ChipRun& run) {
  const ChipRecord& record = run.record;
  if (sums_.chip_accuracies.empty()) {
    first_ = record;
    busy_.resize(record.blocks.size());
    stages_.resize(record.blocks.back().stage + 1);
  }
  add_answers(run);
  interval_cycles_ += run.interval_cycles;
  for (std::size_t i = 0; i < busy_.size(); ++i) {
    busy_[i] += static_cast<double>(record.blocks[i].busy);
    stages_[record.blocks[i].stage] += static_cast<double>(record.blocks[i].held);
  }
  for (const auto& [bank, error] : record.array_errors) {
    sums_.array_errors[bank.substr(0, bank.find('.'))] += error;
  }
  sums_.stuck += record.stuck;
  sums_.conversions += record.conversions;
  sums_.clipped += record.clipped;
  sums_.saturated_gains += record.saturated_gains;
  sums_.saturated += record.saturated;

  sums_.costs.operations += static_cast<double>(record.operations);
  const PriceList prices(plan.options, record.parts, record.state);
  add_bill(sums_.costs.area_m2, prices.area());
  const auto queries = static_cast<double>(run.answers.size());
  const Bill energy_j =
      prices.energy_per_query(record.events, queries, query_interval_s(plan, run.interval_cycles));
  add_bill(sums_.costs.energy_j, energy_j);
  sums_.chip_energies_j.push_back(total_of(energy_j));
  double cycles = 0;
  for (const Answer& answer : run.answers) cycles += static_cast<double>(answer.latency);
  sums_.chip_latencies_s.push_back(cycles / queries * plan.clock_s());
}

void Ledger::summarise_timing(const ChipPlan& plan, HardwareSummary& summary) const {
  const auto chips = static_cast<double>(sums_.chip_accuracies.size());
  const double answers = chips * static_cast<double>(subject_.queries.size());
  const double clock_s = summary.clock_s = plan.clock_s();
  const Histogram& cycles = sums_.latency_cycles;
  const auto at = [&](double rank) {
    return static_cast<double>(quantile_of(cycles, rank)) * clock_s;
  };
  summary.latency = {mean_of(cycles) * clock_s, at(0.5), at(0.99), at(1),
                     (mean_of(cycles) - own_cycles_ / answers) * clock_s};
  const double interval_cycles = interval_cycles_ / chips;
  summary.costs.throughput_hz = 1 / (interval_cycles * clock_s);

  for (std::size_t i = 0; i < busy_.size(); ++i) {
    summary.utilisation.emplace_back(first_.blocks[i].name,
                                     std::min(1.0, busy_[i] / answers / interval_cycles));
  }
  // The slowest stage sets the rate, and its busiest block is the one to speed up.
  const std::size_t slowest = std::ranges::max_element(stages_) - stages_.begin();
  double busiest = -1;
  for (std::size_t i = 0; i < busy_.size(); ++i) {
    if (first_.blocks[i].stage == slowest && busy_[i] > busiest) {
      busiest = busy_[i];
      summary.limiting_block = first_.blocks[i].name;
    }
  }
}

HardwareSummary Ledger::summary(const ChipPlan& plan) const {
  HardwareSummary summary = sums_;
  const std::vector<double>& accuracies = sums_.chip_accuracies;
  const auto chips = static_cast<double>(accuracies.size());
  const std::size_t queries = subject_.queries.size();
  summary.accuracy = accuracy_interval(accuracies, queries);
  summary.loss = loss_between(
      as_chips(marks_of(subject_.reference.labels, subject_.queries.labels), accuracies.size()),
      sums_);
  const Answers software = sums_.answers.all_giving(subject_.reference.labels);
  summary.balanced_loss =
      paired_difference(Metric::balanced_accuracy, software, sums_.answers).interval;
  summary.f1_loss = paired_difference(Metric::f1, software, sums_.answers).interval;
  summary.agreement /= chips;
  summary.comparisons_per_query /= chips * static_cast<double>(queries);
  summary.dimensions_per_query /= chips * static_cast<double>(queries);

  summarise_timing(plan, summary);
  const PriceList prices(plan.options, first_.parts, first_.state);
  summarise_upkeep(plan, first_, prices, summary);
  average(summary.costs.energy_j, chips);
  average(summary.costs.area_m2, chips);
  summary.costs.operations /= chips * static_cast<double>(queries);
  add_power(plan.options, prices.standby(), summary);
  summary.devices = first_.devices;
  for (const State& state : first_.state) summary.state_bits += state.is_cmos() ? state.bits() : 0;
  summary.extrapolated = summary.devices > 0 && is_extrapolated(plan.options.array);
  summary.choices = plan.choices;
  return summary;
}

}  // namespace hdxbar
