#include "sim/study/search/validation.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "hdc/error.hpp"
#include "hdc/parallel.hpp"
#include "hdc/training/learned_base.hpp"
#include "sim/study/chips.hpp"
#include "sim/study/memory.hpp"
#include "sim/study/paired.hpp"

namespace hdxbar::design_search {
namespace {

constexpr std::size_t most_folds = 5;
constexpr std::size_t most_queries = 2000;
constexpr std::size_t most_kept_models = 64;
/// A rough trial trains a learned base for a fraction of its epochs, which costs it a little.
constexpr std::size_t rough_shortening = 5;
constexpr std::size_t least_rough_epochs = 20;
/// Above any number that run.chips reaches.
constexpr std::size_t first_validation_chip = std::size_t{1} << 24U;

/// Whether two models differ only in their noise, and by less than a third in each array.
bool is_near(ModelOptions first, const ModelOptions& second) {
  const auto near = [](double one, double other) {
    return std::max(one, other) <= 1.3 * std::min(one, other) + 0.01;
  };
  // For samples whose greatest feature is three times a typical one, in tiles of 256 rows.
  const auto spread = [](const ArrayNoise& array, double input_step) {
    return std::hypot(std::hypot(array.cells, array.converters), array.floor / 5, input_step);
  };
  const ChipNoise own = std::exchange(first.noise, second.noise);
  const ChipNoise& other = second.noise;
  return first == second && near(spread(own.search, 0), spread(other.search, 0)) &&
         near(spread(own.projection, own.input_step), spread(other.projection, other.input_step));
}

}  // namespace

std::vector<Dataset> training_folds(const Dataset& data, const ModelOptions& options,
                                    std::size_t count) {
  const Samples samples = training_samples(data.train, options);
  std::vector<std::size_t> sizes(data.schema.classes.size());
  for (const Label label : samples.labels) ++sizes[label];

  std::vector<Dataset> folds;
  for (std::size_t fold = 0; fold < count; ++fold) {
    Split split;
    std::vector<std::size_t> seen(sizes.size());
    for (std::size_t i = 0; i < samples.size(); ++i) {
      const Label label = samples.labels[i];
      const bool held = seen[label]++ * count / sizes[label] == fold && sizes[label] > 1;
      (held ? split.held_out : split.kept).push_back(i);
    }
    if (split.held_out.empty()) continue;
    folds.push_back(
        {data.name, data.schema, select(samples, split.kept), select(samples, split.held_out)});
  }
  return folds;
}

CrossValidator::CrossValidator(const Dataset& data, const ModelOptions& options, Progress progress)
    : progress_(std::move(progress)) {
  for (Dataset& fold : training_folds(data, options, most_folds)) {
    folds_.push_back(std::make_shared<const Dataset>(std::move(fold)));
  }
  require(folds_.size() >= 2,
          data.name + " has too few training samples to hold some out for a search");
}

bool CrossValidator::Trained::serves(const ModelOptions& wanted, std::size_t wanted_fold,
                                     bool rough) const {
  return fold == wanted_fold && (options == wanted || (rough && is_near(options, wanted)));
}

// Models are kept only to save time, so they get no more than about half of the memory.
std::size_t CrossValidator::room(const Settings& settings, std::size_t fold) const {
  const double fitting = allowed_bytes() / 2 / total_bytes(job_memory(*folds_[fold], settings));
  return std::clamp(static_cast<std::size_t>(fitting), std::size_t{1}, most_kept_models);
}

Settings CrossValidator::trial_settings(Settings design, bool rough) const {
  design.run.queries = most_queries;
  design.run.timing = Timing::transaction;
  ModelOptions& model = design.hdc;
  if (model.base != BaseKind::learned) return design;
  // The digital chip would learn the base again for its weights' bits, and only its answers count.
  if (const std::size_t bits = design.hardware.digital.weight_bits;
      design.hardware.design == DesignKind::digital && bits != 0) {
    model.weight_levels = std::size_t{1} << bits;
  }
  if (rough) {
    const Dataset& data = *folds_[0];
    const std::size_t epochs =
        model.epochs != 0 ? model.epochs
                          : usual_base_epochs(data.train.size(), data.train.features.columns(),
                                              data.schema.classes.size(), model.dimensions);
    model.epochs = std::max(std::min(epochs, least_rough_epochs), epochs / rough_shortening);
  }
  return design;
}

void CrossValidator::train_ahead(std::span<const Settings> designs, Range folds, bool rough) {
  std::vector<Trained> fresh;
  std::vector<Settings> jobs;
  std::size_t most = most_kept_models;
  for (const Settings& design : designs) {
    const Settings settings = trial_settings(design, rough);
    const ModelOptions options = model_options(settings);
    most = std::min(most, room(settings, folds.begin));
    for (std::size_t fold = folds.begin; fold < folds.end && fresh.size() < most; ++fold) {
      const auto serves = [&](const Trained& own) { return own.serves(options, fold, rough); };
      if (std::ranges::any_of(trained_, serves) || std::ranges::any_of(fresh, serves)) continue;
      fresh.push_back({fold, options});
      jobs.push_back(settings);
    }
  }
  while (!trained_.empty() && trained_.size() + fresh.size() > most) trained_.pop_back();
  parallel_for(fresh.size(), [&](std::size_t i) {
    try {
      fresh[i].subject = prepare_subject(jobs[i], folds_[fresh[i].fold]);
    } catch (const InputError&) {
      fresh[i].subject = {};  // Its own trial meets the error again, and passes the design over.
    }
  });
  for (Trained& trained : fresh) {
    if (trained.subject.data) trained_.push_front(std::move(trained));
  }
}

HardwareSummary CrossValidator::evaluate(const Settings& design, std::size_t fold,
                                         std::size_t chips, bool rough) {
  Settings settings = trial_settings(design, rough);
  settings.run.chips = chips;
  const ModelOptions options = model_options(settings);
  auto found = std::ranges::find_if(
      trained_, [&](const Trained& trained) { return trained.serves(options, fold, rough); });
  if (found == trained_.end()) {
    const std::size_t most = room(settings, fold);
    while (trained_.size() >= most) trained_.pop_back();
    trained_.push_front({fold, options, prepare_subject(settings, folds_[fold], {}, progress_)});
    found = trained_.begin();
  }
  const Subject& subject = found->subject;
  return run_chips(subject, settings, plan_for(subject, settings), progress_,
                   (fold + 1) * first_validation_chip);
}

void PairedLoss::add(const HardwareSummary& baseline, const HardwareSummary& other) {
  const PairedDifference found = paired_difference(metric_, baseline.answers, other.answers);
  losses_.insert(losses_.end(), found.by_query.begin(), found.by_query.end());
  weight_ = std::max(weight_, found.weight);
}

Interval PairedLoss::interval() const { return weighted_interval(losses_, weight_); }

}  // namespace hdxbar::design_search
