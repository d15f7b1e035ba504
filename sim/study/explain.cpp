#include "sim/study/explain.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "sim/study/chips.hpp"

namespace hdxbar {
namespace {

const std::vector<Effect> all_effects{
    {"programming noise", {{"device.programming_noise", "false"}}},
    {"drift", {{"device.drift", "false"}}},
    {"read noise", {{"device.read_noise", "off"}}},
    {"stuck cells", {{"device.stuck_high", "0"}, {"device.stuck_low", "0"}}},
    {"temperature", {{"device.temperature", "300 K"}}},
    {"spatial variation", {{"array.row_gradient", "0"}, {"array.column_gradient", "0"}}},
    {"wire resistance", {{"array.row_resistance", "0"}, {"array.column_resistance", "0"}}},
    {"input resolution", {{"input.bits", "16"}}},
    {"converter resolution", {{"adc.quantise", "false"}}},
    {"converter offset", {{"adc.offset", "0"}}},
    {"converter gain", {{"adc.gain_error", "0"}}},
    {"converter noise", {{"adc.noise", "0"}}},
    {"sense-amplifier offset", {{"sense.offset", "0"}}},
    {"sense-amplifier noise", {{"sense.noise", "0"}}},
    {"counter width", {{"chip.counter_bits", "30"}}},
    {"query bit errors", {{"faults.query_error_rate", "0"}}},
    {"upsets", {{"faults.upsets_per_query", "0"}}},
};

HardwareSummary run_design(const Subject& subject, const Settings& settings) {
  return run_chips(subject, settings, plan_for(subject, settings));
}

/// The settings with all effects off but `kept`, which may be null.
Settings only(const Settings& settings, const std::vector<Effect>& effects, const Effect* kept) {
  Settings changed = settings;
  for (const Effect& effect : effects) {
    if (&effect != kept) changed = with(changed, effect.off);
  }
  return changed;
}

/// The mean of `better - worse`. Its interval joins the spread between chips and that between
/// queries.
Interval loss_between(const HardwareSummary& better, const HardwareSummary& worse) {
  const auto paired = [](const auto& first, const auto& second, double scale) {
    std::vector<double> losses(first.size());
    for (std::size_t i = 0; i < first.size(); ++i) {
      losses[i] = (static_cast<double>(first[i]) - static_cast<double>(second[i])) * scale;
    }
    return losses.size() > 1 ? mean_interval(losses) : Interval{losses[0], losses[0], losses[0]};
  };
  const Interval chips = paired(better.chip_accuracies, worse.chip_accuracies, 1);
  const Interval queries = paired(better.chips_correct, worse.chips_correct,
                                  1 / static_cast<double>(better.chip_accuracies.size()));
  const double reach = std::hypot(chips.high - chips.mean, queries.high - queries.mean);
  return {chips.mean, chips.mean - reach, chips.mean + reach};
}

/// The software, as if it were so many chips.
HardwareSummary as_chips(const Subject& subject, std::size_t chips) {
  HardwareSummary software;
  const std::vector<Label>& labels = subject.queries.labels;
  software.chip_accuracies.assign(chips, agreement(subject.reference.labels, labels));
  for (std::size_t i = 0; i < labels.size(); ++i) {
    software.chips_correct.push_back(subject.reference.labels[i] == labels[i] ? chips : 0);
  }
  return software;
}

}  // namespace

std::vector<Effect> active_effects(const Settings& settings) {
  Settings now = settings;
  const SettingTable table = table_of(now);
  std::vector<Effect> active;
  for (const Effect& effect : all_effects) {
    Settings off = with(settings, effect.off);
    const SettingTable off_table = table_of(off);
    const auto acts = [&](const Assignment& assignment) {
      const Setting& setting = table.at(assignment.key);
      return setting.idle_because.empty() &&
             setting.value() != off_table.at(assignment.key).value();
    };
    if (std::ranges::any_of(effect.off, acts)) active.push_back(effect);
  }
  return active;
}

Explanation explain_loss(const Subject& subject, const Settings& settings,
                         const HardwareSummary& full, const Progress& progress) {
  const std::vector<Effect> effects = active_effects(settings);
  const HardwareSummary clean = run_design(subject, only(settings, effects, nullptr));
  Explanation explanation{loss_between(as_chips(subject, settings.run.chips), clean)};
  for (const Effect& effect : effects) {
    progress("explaining", explanation.effects.size(), effects.size());
    explanation.effects.push_back(
        {effect.name, loss_between(clean, run_design(subject, only(settings, effects, &effect))),
         loss_between(run_design(subject, with(settings, effect.off)), full)});
  }
  return explanation;
}

std::string diagnose_collapse(const Subject& subject, const Settings& settings) {
  Settings trial = settings;
  trial.run.chips = 1;
  trial.run.timing = Timing::transaction;
  trial.train_on_chip = false;
  const std::vector<Effect> effects = active_effects(trial);
  const double clean = run_design(subject, only(trial, effects, nullptr)).accuracy.mean;
  const double software = agreement(subject.reference.labels, subject.queries.labels);
  if (clean < software / 2) {
    return fmt::format(
        "The chips are near chance, and reach only {:.1f}% without any noise: the mapping is at "
        "fault, so look at chip.clip.",
        100 * clean);
  }
  const Effect* worst = nullptr;
  double least = 2;
  for (const Effect& effect : effects) {
    const double alone = run_design(subject, only(trial, effects, &effect)).accuracy.mean;
    if (alone < least) worst = &effect;
    least = std::min(least, alone);
  }
  if (worst == nullptr) return "The chips are near chance.";
  std::vector<std::string> keys(worst->off.size());
  std::ranges::transform(worst->off, keys.begin(), &Assignment::key);
  const bool uncompensated = settings.hardware.array.compensation == Compensation::none;
  if (worst->name == "drift")
    keys = {"device.age",
            uncompensated ? "array.drift_compensation" : "array.calibration_interval"};
  if (worst->name == "converter resolution") keys = {"adc.bits", "adc.headroom"};
  return fmt::format(
      "The chips are near chance. The probable cause is {} ({}), which alone takes the first chip "
      "from {:.1f}% to {:.1f}%.",
      worst->name, fmt::join(keys, ", "), 100 * clean, 100 * least);
}

}  // namespace hdxbar
