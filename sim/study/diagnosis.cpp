#include "sim/study/diagnosis.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "hdc/error.hpp"
#include "sim/study/chips.hpp"
#include "sim/study/explain.hpp"
#include "sim/study/loss.hpp"

namespace hdxbar {
namespace {

/// The accuracy of always answering with the commonest class of the queries.
double chance_of(const Subject& subject) {
  std::vector<std::size_t> counts(subject.model.schema.classes.size());
  for (const Label label : subject.queries.labels) ++counts[label];
  return static_cast<double>(std::ranges::max(counts)) /
         static_cast<double>(subject.queries.size());
}

bool near_chance(double accuracy, double chance, double best) {
  return accuracy < chance + (best - chance) / 10;
}

/// Among a thousand classes, a tenth of the way to 100% is far above chance.
bool has_not_learnt(double accuracy, double chance) {
  return chance < 1 && near_chance(accuracy, chance, 1) && accuracy < 3 * chance + 0.01;
}

HardwareSummary software_of(const Subject& subject) {
  return as_chips(marks_of(subject.reference.labels, subject.queries.labels), 1);
}

double first_accuracy(const HardwareSummary& trial) { return trial.chip_accuracies.front(); }

std::string percent_of(const HardwareSummary& trial) {
  return fmt::format("{:.1f}%", 100 * first_accuracy(trial));
}

std::string change_text(std::span<const Assignment> change) {
  std::vector<std::string> parts;
  for (const auto& [key, value] : change) {
    parts.push_back(fmt::format("{}={}", key, value.empty() ? "''" : value));
  }
  return fmt::format("{}", fmt::join(parts, " with "));
}

/// Each setting of the model back at its default, then all of them, and two plainer models.
std::vector<std::vector<Assignment>> model_changes(const Subject& subject, Settings settings) {
  Settings usual = load_settings();
  const SettingTable usual_table = table_of(usual);
  const SettingTable table = table_of(settings);
  std::vector<std::vector<Assignment>> changes;
  std::vector<Assignment> all;
  for (const Setting& setting : table.settings()) {
    const Setting& original = usual_table.at(setting.key);
    const bool shapes_model = setting.key.starts_with("hdc.") || setting.key == "chip.weights";
    if (!shapes_model || !setting.idle_because.empty() || setting.value() == original.value())
      continue;
    all.push_back({setting.key, original.text()});
    changes.push_back({all.back()});
  }
  if (all.size() > 1) changes.push_back(all);
  if (!settings.model_file.empty()) return changes;
  if (subject.model.record.cascade != CascadeKind::none)
    changes.push_back({{"hdc.cascade", "none"}});
  if (subject.model.schema.kind != SampleKind::text &&
      kind_of(subject.model.encoder) != EncoderKind::id_level) {
    changes.push_back({{"hdc.encoder", "id-level"}});
  }
  return changes;
}

/// Some of the training samples and of the queries, so that trials stay short on any data.
struct TrialData {
  std::shared_ptr<const Dataset> data;
  HardwareSummary own;  ///< The subject's answers to those queries.
};

TrialData trial_data(const Subject& subject) {
  constexpr std::size_t enough = 4000;
  const RandomStream random = RandomStream(0).fork("diagnosis");
  const Dataset& data = *subject.data;
  const auto wanted = static_cast<double>(std::max(enough, 8 * data.schema.classes.size()));
  const double unwanted = std::max(0.0, 1 - wanted / static_cast<double>(data.train.size()));
  std::vector<std::size_t> queries = random.permutation(subject.queries.size());
  queries.resize(std::min(queries.size(), enough));
  std::vector<bool> marks;
  marks.reserve(queries.size());
  for (const std::size_t query : queries) {
    marks.push_back(subject.reference.labels[query] == subject.queries.labels[query]);
  }
  return {
      std::make_shared<const Dataset>(Dataset{
          .schema = data.schema,
          .train = select(data.train, stratified_split(data.train.labels, unwanted, random).kept),
          .test = select(subject.queries, queries)}),
      as_chips(marks, 1)};
}

/// The additions of weights that training takes.
double training_work(const Dataset& data, const ModelOptions& options) {
  return static_cast<double>(data.train.size() * data.schema.classes.size()) *
         static_cast<double>(options.dimensions *
                             (options.epochs == 0 ? usual_epochs : options.epochs));
}

/// Nothing if the change leaves the model as it is, or if its training is refused or would take
/// both many seconds and longer than the subject's did.
std::optional<HardwareSummary> try_model(const Subject& subject, const TrialData& trial,
                                         const Settings& settings,
                                         std::span<const Assignment> change,
                                         const Progress& progress) {
  constexpr double affordable_work = 3e12;
  try {
    Settings changed = with(settings, change);
    changed.job = Job::train;
    changed.injections = changed.run.queries = 0;
    const bool same = changed.model_file == settings.model_file &&
                      model_options(changed) == model_options(settings);
    if (same || training_work(*trial.data, changed.hdc) >
                    std::max(affordable_work, training_work(*subject.data, settings.hdc))) {
      return std::nullopt;
    }
    return software_of(prepare_subject(changed, trial.data, {}, progress));
  } catch (const InputError&) {
    return std::nullopt;
  }
}

std::string find_model_cause(const Subject& subject, const Settings& settings,
                             const Progress& progress) {
  const TrialData some = trial_data(subject);
  const double chance = chance_of(subject);
  const std::string start = fmt::format(
      "The software model is near chance: it gets {}, and the commonest class alone would give "
      "{:.1f}%.",
      percent_of(software_of(subject)), 100 * chance);
  const std::vector<std::vector<Assignment>> changes = model_changes(subject, settings);
  std::vector<std::string> tried;
  for (std::size_t i = 0; i < changes.size(); ++i) {
    const auto trial =
        try_model(subject, some, settings, changes[i],
                  [&](auto... /*within a trial*/) { progress("diagnosing", i, changes.size()); });
    if (!trial) continue;
    const Interval accuracy = accuracy_interval(trial->chip_accuracies, some.data->test.size());
    if (loss_between(*trial, some.own).low > 0 && !has_not_learnt(accuracy.low, chance)) {
      return fmt::format("{} In a trial with {}, it gets {}.", start, change_text(changes[i]),
                         percent_of(*trial));
    }
    tried.push_back(change_text(changes[i]));
  }
  if (tried.empty()) return start + " No cause was found.";
  return fmt::format("{} No cause was found: none of these trials clearly beat chance: {}.", start,
                     fmt::join(tried, "; "));
}

std::string settings_of(const Effect& effect, const Settings& settings) {
  std::vector<std::string> keys(effect.off.size());
  std::ranges::transform(effect.off, keys.begin(), &Assignment::key);
  const bool uncompensated = settings.hardware.array.compensation == Compensation::none;
  if (effect.name == "drift")
    keys = {"device.age",
            uncompensated ? "array.drift_compensation" : "array.calibration_interval"};
  if (effect.name == "converter resolution") keys = {"adc.bits", "adc.headroom"};
  return fmt::format("{} ({})", effect.name, fmt::join(keys, ", "));
}

/// Runs of the first chip, each compared with another on the same queries.
class ChipTrials {
 public:
  ChipTrials(const Subject& subject, Settings settings, const HardwareSummary& hardware,
             const Progress& progress)
      : subject_(subject),
        settings_(std::move(settings)),
        progress_(progress),
        software_(software_of(subject)),
        full_(as_chips(hardware.first_marks.front(), 1)) {
    settings_.run.chips = 1;
    settings_.run.timing = Timing::transaction;
    effects_ = active_effects(settings_);
  }

  std::string find_cause() {
    if (!accounts_for_loss(software_, full_)) {
      return fmt::format(
          "No cause was found: {} queries do not show that the first chip is worse than the "
          "software.",
          subject_.queries.size());
    }
    const Settings flawless = with_only(settings_, effects_, nullptr);
    const HardwareSummary clean = run(flawless);
    if (accounts_for_loss(software_, clean)) return blame_mapping(flawless, clean);

    const auto [effect, alone] = worst_alone();
    if (effect != nullptr && accounts_for_loss(clean, alone)) {
      return fmt::format(
          "The probable cause is {}, which alone takes the first chip from {} to {}.",
          settings_of(*effect, settings_), percent_of(clean), percent_of(alone));
    }
    if (!accounts_for_loss(clean, full_)) return "No cause was found.";
    return fmt::format(
        "No one effect was shown to cause it, but together they take the first chip from {} to {}; "
        "--explain gives the share of each.",
        percent_of(clean), percent_of(full_));
  }

 private:
  HardwareSummary run(const Settings& settings) {
    progress_("diagnosing", runs_++, effects_.size() + 2);
    return run_chips(subject_, settings, plan_for(subject_, settings));
  }

  /// Whether the step between two runs is more than luck, and half or more of the chip's loss.
  bool accounts_for_loss(const HardwareSummary& better, const HardwareSummary& worse) const {
    const Interval step = loss_between(better, worse);
    return step.low > 0 && step.mean >= (first_accuracy(software_) - first_accuracy(full_)) / 2;
  }

  std::string blame_mapping(const Settings& flawless, const HardwareSummary& clean) {
    const std::string start =
        fmt::format("With every effect off, the first chip still gets only {}", percent_of(clean));
    const HardwareSummary unclipped =
        run(with(flawless, std::vector<Assignment>{{"chip.clip", "0"}}));
    if (!accounts_for_loss(unclipped, clean)) return start + ", and no cause of that was found.";
    return fmt::format("{}. The probable cause is chip.clip: without clipping it gets {}.", start,
                       percent_of(unclipped));
  }

  std::pair<const Effect*, HardwareSummary> worst_alone() {
    std::pair<const Effect*, HardwareSummary> worst;
    for (const Effect& effect : effects_) {
      HardwareSummary alone = run(with_only(settings_, effects_, &effect));
      if (worst.first == nullptr || first_accuracy(alone) < first_accuracy(worst.second)) {
        worst = {&effect, std::move(alone)};
      }
    }
    return worst;
  }

  const Subject& subject_;
  Settings settings_;
  const Progress& progress_;
  HardwareSummary software_;
  HardwareSummary full_;
  std::vector<Effect> effects_;
  std::size_t runs_ = 0;
};

}  // namespace

std::optional<std::string> diagnose_software(const Subject& subject, const Settings& settings,
                                             const Progress& progress) {
  if (settings.task.kind != Task::classify) return {};
  if (!has_not_learnt(first_accuracy(software_of(subject)), chance_of(subject))) return {};
  if (!subject.diagnosis) subject.diagnosis = find_model_cause(subject, settings, progress);
  return subject.diagnosis;
}

std::optional<std::string> diagnose_chips(const Subject& subject, const Settings& settings,
                                          const HardwareSummary& hardware,
                                          const Progress& progress) {
  if (subject.factorizer) return {};
  const double chance = chance_of(subject);
  const double software = first_accuracy(software_of(subject));
  if (software <= chance || has_not_learnt(software, chance) ||
      !near_chance(hardware.accuracy.mean, chance, software)) {
    return {};
  }
  return "The chips are near chance. " +
         ChipTrials(subject, settings, hardware, progress).find_cause();
}

}  // namespace hdxbar
