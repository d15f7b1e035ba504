#include "sim/study/search/validation.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "hdc/error.hpp"
#include "sim/study/chips.hpp"
#include "sim/study/memory.hpp"
#include "sim/study/paired.hpp"

namespace hdxbar::design_search {
namespace {

constexpr std::size_t most_folds = 5;
constexpr std::size_t most_queries = 2000;
constexpr std::size_t most_kept_models = 64;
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

HardwareSummary CrossValidator::evaluate(Settings settings, std::size_t fold, std::size_t chips,
                                         bool rough) {
  settings.run.chips = chips;
  settings.run.queries = most_queries;
  settings.run.timing = Timing::transaction;
  const ModelOptions options = model_options(settings);
  auto found = std::ranges::find_if(trained_, [&](const Trained& trained) {
    return trained.fold == fold &&
           (trained.options == options || (rough && is_near(trained.options, options)));
  });
  if (found == trained_.end()) {
    // Models are kept only to save time, so they get no more than about half of the memory.
    const double fitting = allowed_bytes() / 2 / total_bytes(job_memory(*folds_[fold], settings));
    const std::size_t most =
        std::clamp(static_cast<std::size_t>(fitting), std::size_t{1}, most_kept_models);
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
