#include "hdc/training/bandwidth.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <map>
#include <utility>

#include "hdc/encoders/cosine.hpp"
#include "hdc/parallel.hpp"
#include "hdc/training/cells.hpp"

namespace hdxbar {
namespace {

constexpr std::size_t trial_dimensions = 2048;
constexpr std::size_t trial_epochs = 8;
constexpr double held_share = 0.25;
/// Multiplications for each dimension that one candidate may take.
constexpr std::size_t trial_work = 4'000'000;
/// Bandwidths are powers of the square root of 2, from about 1/4 to 16.
constexpr int least_power = -4;
constexpr int greatest_power = 8;

/// Accuracy with a soft edge, so that a few hundred samples can tell two models apart: a sample
/// that is barely right or barely wrong counts about a half.
double soft_accuracy(const Matrix<float>& scores, std::span<const Label> labels) {
  std::vector<double> leads(labels.size());
  double squares = 0;
  for (std::size_t i = 0; i < labels.size(); ++i) {
    float rival = std::numeric_limits<float>::lowest();
    for (std::size_t k = 0; k < scores.columns(); ++k) {
      if (static_cast<Label>(k) != labels[i]) rival = std::max(rival, scores(i, k));
    }
    leads[i] = scores(i, labels[i]) - rival;
    squares += leads[i] * leads[i];
  }
  const auto count = static_cast<double>(labels.size());
  const double edge = std::max(0.1 * std::sqrt(squares / count), 1e-30);
  double sum = 0;
  for (const double lead : leads) sum += (1 + std::tanh(lead / edge)) / 2;
  return sum / count;
}

/// Small models of the wanted trainer, on a share of the samples.
class Trials {
 public:
  Trials(const Schema& schema, const Samples& train, const ModelOptions& options,
         const RandomStream& random, const Progress& progress)
      : classes_(schema.classes.size()),
        options_({.trainer = options.trainer, .learning_rate = options.learning_rate}),
        schedule_{std::min(options.epochs, trial_epochs), options.batch, random},
        encoder_(draw_cosine_encoder(train.features.columns(),
                                     std::min(options.dimensions, trial_dimensions), random)),
        progress_(progress) {
    const std::size_t sample_work = train.features.columns() + 2 * trial_epochs * classes_;
    const std::size_t affordable = std::max(trial_work / sample_work, 8 * classes_ + 256);
    const auto wanted = static_cast<double>(std::min<std::size_t>(affordable, 8000));
    const double unwanted = std::max(0.0, 1 - wanted / static_cast<double>(train.size()));
    samples_ = select(train, stratified_split(train.labels, unwanted, random.fork("some")).kept);
    for (std::size_t fold = 0; fold < std::clamp<std::size_t>(affordable / train.size(), 1, 4);
         ++fold) {
      splits_.push_back(
          validation_split(samples_.labels, schema.kind, held_share, random.fork(fold)));
    }
  }

  bool possible() const { return !splits_[0].held_out.empty(); }

  double score(Scaling scaling, double bandwidth) {
    const auto [entry, fresh] = scores_.try_emplace({scaling, bandwidth});
    if (!fresh) return entry->second;
    constexpr std::size_t usual_trials = 9;
    progress_("choosing the bandwidth", std::min(scores_.size() - 1, usual_trials), usual_trials);
    if (std::exchange(fitted_, scaling) != scaling) fit_scale(encoder_, samples_, scaling);
    set_bandwidth(encoder_, bandwidth);
    const BitMatrix queries = encode(encoder_, samples_.features);
    std::vector<double> folds(splits_.size());
    parallel_for(folds.size(), [&](std::size_t fold) {
      const Validation validation =
          hold_out(all_examples(queries, samples_.labels, classes_), splits_[fold]);
      const Cascade model = train_flat(validation.train, options_, schedule_);
      folds[fold] = soft_accuracy(score_all(model, validation.queries), validation.labels);
    });
    for (const double fold : folds) entry->second += fold / static_cast<double>(folds.size());
    return entry->second;
  }

 private:
  std::size_t classes_;
  ModelOptions options_;
  Schedule schedule_;
  CosineEncoder encoder_;
  const Progress& progress_;
  Samples samples_;
  std::vector<Split> splits_;
  Scaling fitted_ = Scaling::automatic;
  std::map<std::pair<Scaling, double>, double> scores_;
};

double bandwidth_of(int power) { return std::exp2(power / 2.0); }

Scaling best_scaling(Trials& trials, double bandwidth) {
  return std::ranges::max({Scaling::shared, Scaling::per_feature, Scaling::within_class}, {},
                          [&](Scaling scaling) { return trials.score(scaling, bandwidth); });
}

/// Goes out from a bandwidth of 1 by doubling and halving, and then tries the best one's
/// neighbours.
double best_bandwidth(Trials& trials, Scaling scaling) {
  const auto score = [&](int power) { return trials.score(scaling, bandwidth_of(power)); };
  int best = 0;
  // Fine structure can look like chance at every smaller bandwidth, so only a clear fall ends this.
  constexpr double clear_fall = 0.03;
  for (int power = 2; power <= greatest_power; power += 2) {
    if (score(power) < score(best) - clear_fall) break;
    if (score(power) > score(best)) best = power;
  }
  while (best > least_power && score(best - 2) > score(best)) best -= 2;
  return bandwidth_of(std::ranges::max({best, best + 1, best - 1}, {}, score));
}

}  // namespace

EncoderScale choose_scale(const Schema& schema, const Samples& train, const ModelOptions& options,
                          const RandomStream& random, const Progress& progress) {
  const bool find_scaling = options.scaling == Scaling::automatic;
  const bool find_bandwidth = options.bandwidth == 0;
  EncoderScale chosen{find_scaling ? Scaling::per_feature : options.scaling,
                      find_bandwidth ? 1 : options.bandwidth};
  if (!find_scaling && !find_bandwidth) return chosen;
  Trials trials(schema, train, options, random, progress);
  if (!trials.possible()) return chosen;
  if (find_scaling) chosen.scaling = best_scaling(trials, chosen.bandwidth);
  if (find_bandwidth) chosen.bandwidth = best_bandwidth(trials, chosen.scaling);
  return chosen;
}

}  // namespace hdxbar
