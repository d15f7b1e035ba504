#include "hdc/training/tuning.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <map>
#include <optional>
#include <utility>

#include "hdc/encoders/encoder.hpp"
#include "hdc/parallel.hpp"
#include "hdc/training/cells.hpp"

namespace hdxbar {
namespace {

constexpr std::size_t trial_dimensions = 2048;
constexpr std::size_t trial_epochs = 8;
/// A fold holds out one of so many parts.
constexpr std::size_t parts = 4;
/// Multiplications for each dimension that one candidate may take.
constexpr std::size_t trial_work = 4'000'000;
/// Bandwidths are powers of the square root of 2, from about 1/4 to 16.
constexpr int least_power = -4;
constexpr int greatest_power = 8;
constexpr std::array penalties{0.0, 0.03, 0.1, 0.3, 1.0};
constexpr double first_penalty = 0.3;

/// What a trial varies.
struct Candidate {
  Scaling scaling = Scaling::per_feature;
  double density = 1;
  double bandwidth = 1;
  double regularisation = 0;
  std::size_t epochs = 0;

  auto operator<=>(const Candidate&) const = default;
};

/// Splits whose held-out parts do not overlap, four to each shuffle. A signal has just the one of
/// validation_split().
std::vector<Split> trial_splits(std::span<const Label> labels, SampleKind kind, std::size_t count,
                                const RandomStream& random) {
  if (kind == SampleKind::signal) return {validation_split(labels, kind, 1.0 / parts, random)};
  std::map<Label, std::size_t> sizes;
  for (const Label label : labels) ++sizes[label];
  std::vector<Split> splits(count);
  for (std::size_t fold = 0; fold < count; ++fold) {
    std::vector<std::size_t> order = random.fork(fold / parts).permutation(labels.size());
    std::ranges::stable_sort(order, {}, [&](std::size_t i) { return labels[i]; });
    for (std::size_t place = 0; place < order.size(); ++place) {
      const bool held = place % parts == fold % parts && sizes[labels[order[place]]] > 1;
      (held ? splits[fold].held_out : splits[fold].kept).push_back(order[place]);
    }
  }
  std::erase_if(splits, [](const Split& split) { return split.held_out.empty(); });
  return splits;
}

/// Small models of the wanted trainer, on a share of the samples.
class Trials {
 public:
  Trials(const Schema& schema, const Samples& train, const ModelOptions& options,
         const RandomStream& random, const Progress& progress)
      : classes_(schema.classes.size()), options_(options), random_(random), progress_(progress) {
    // A learned base starts as a random one, but is not limited by its dimensions as that is.
    options_.dimensions = options.base == BaseKind::learned
                              ? trial_dimensions
                              : std::min(options.dimensions, trial_dimensions);
    const std::size_t sample_work = train.features.columns() + 2 * trial_epochs * classes_;
    const std::size_t affordable =
        std::min<std::size_t>(std::max(trial_work / sample_work, 8 * classes_ + 256), 8000);
    const double unwanted =
        std::max(0.0, 1 - static_cast<double>(affordable) / static_cast<double>(train.size()));
    samples_ = select(train, stratified_split(train.labels, unwanted, random.fork("some")).kept);
    // Few samples need more folds to tell candidates apart, and can afford them.
    const std::size_t folds = std::clamp<std::size_t>(affordable / train.size(), 1, 3 * parts);
    splits_ = trial_splits(samples_.labels, schema.kind, folds, random.fork("folds"));
    if (options.encoder == EncoderKind::cosine) {
      cosine_ = draw_cosine_encoder(train.features.columns(), options_.dimensions, random);
    } else {
      queries_ =
          encode(encoder_type(options.encoder).fit({schema, samples_, options_, random}), samples_);
    }
  }

  bool possible() const { return !splits_.empty() && !splits_[0].held_out.empty(); }
  /// Whether each sample is held out in some fold.
  bool are_thorough() const { return splits_.size() >= parts; }

  double score(const Candidate& candidate) {
    const auto [entry, fresh] = scores_.try_emplace(candidate);
    if (!fresh) return entry->second;
    constexpr std::size_t usual_trials = 16;
    progress_("tuning", std::min(scores_.size() - 1, usual_trials), usual_trials);
    if (cosine_) encode_for(*cosine_, candidate);
    const ModelOptions options{.trainer = options_.trainer,
                               .learning_rate = options_.learning_rate,
                               .regularisation = candidate.regularisation};
    std::vector<double> folds(splits_.size());
    parallel_for(folds.size(), [&](std::size_t fold) {
      const Validation validation =
          hold_out(all_examples(queries_, samples_.labels, classes_), splits_[fold]);
      const Cascade model =
          train_flat(validation.train, options, {candidate.epochs, options_.batch, random_});
      folds[fold] = soft_accuracy(score_all(model, validation.queries), validation.labels);
    });
    for (const double fold : folds) entry->second += fold / static_cast<double>(folds.size());
    return entry->second;
  }

 private:
  void encode_for(CosineEncoder& encoder, const Candidate& candidate) {
    const Candidate last = std::exchange(encoded_, candidate);
    if (last.density != candidate.density) {
      encoder.base =
          draw_cosine_encoder(encoder.base.rows(), options_.dimensions, random_, candidate.density)
              .base;
    }
    if (last.scaling != candidate.scaling) {
      fit_scale(encoder, samples_, candidate.scaling);
    } else if (last.density == candidate.density && last.bandwidth == candidate.bandwidth) {
      return;
    }
    set_bandwidth(encoder, candidate.bandwidth, candidate.density);
    queries_ = encode(encoder, samples_.features);
  }

  std::size_t classes_;
  ModelOptions options_;
  RandomStream random_;
  const Progress& progress_;
  Samples samples_;
  std::vector<Split> splits_;
  std::optional<CosineEncoder> cosine_;
  BitMatrix queries_;
  Candidate encoded_{.scaling = Scaling::automatic};
  std::map<Candidate, double> scores_;
};

template <class T>
Candidate changed(Candidate candidate, T Candidate::* field, T value) {
  candidate.*field = value;
  return candidate;
}

Scaling best_scaling(Trials& trials, const Candidate& from) {
  return std::ranges::max(
      {Scaling::per_feature, Scaling::shared, Scaling::within_class, Scaling::ranks}, {},
      [&](Scaling scaling) { return trials.score(changed(from, &Candidate::scaling, scaling)); });
}

/// Where each dimension sees only about two features, the similarity of two samples falls with the
/// sum of their differences, and one feature that differs much does not hide all the others.
double best_density(Trials& trials, const Candidate& from, std::size_t features) {
  // Below this, the noise of a chip's idle cells would begin to drown the others.
  constexpr double least_density = 1.0 / 16;
  const double sparse =
      std::max(least_density, std::exp2(-std::round(std::log2(static_cast<double>(features) / 2))));
  if (sparse >= 1) return 1;
  // The dense base is the published one, and stays where a single fold shows little.
  const double needed_gain = trials.are_thorough() ? 0 : 0.005;
  const double dense_score = trials.score(from);
  return trials.score(changed(from, &Candidate::density, sparse)) > dense_score + needed_gain
             ? sparse
             : 1;
}

/// Goes out from a bandwidth of 1 by doubling and halving, and then tries the best one's
/// neighbours.
double best_bandwidth(Trials& trials, const Candidate& from) {
  const auto bandwidth_of = [](int power) { return std::exp2(power / 2.0); };
  const auto score = [&](int power) {
    return trials.score(changed(from, &Candidate::bandwidth, bandwidth_of(power)));
  };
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

/// Climbs from the candidate's own penalty, for as long as the score rises.
double best_penalty(Trials& trials, const Candidate& from) {
  const auto score = [&](std::size_t rung) {
    return trials.score(changed(from, &Candidate::regularisation, penalties.at(rung)));
  };
  const std::size_t start = std::ranges::find(penalties, from.regularisation) - penalties.begin();
  std::size_t best = start;
  while (best > 0 && score(best - 1) > score(best)) --best;
  while (best >= start && best + 1 < penalties.size() && score(best + 1) > score(best)) ++best;
  return penalties.at(best);
}

/// Stopping early must gain clearly, since all the samples can use more epochs than a trial's do.
std::size_t best_epochs(Trials& trials, const Candidate& from) {
  constexpr double clear_gain = 0.005;
  const auto score = [&](std::size_t epochs) {
    return trials.score(changed(from, &Candidate::epochs, epochs));
  };
  if (!trials.are_thorough()) return usual_epochs;
  const std::size_t early = std::ranges::max({trial_epochs, trial_epochs / 3}, {}, score);
  return score(early) > score(usual_epochs) + clear_gain ? early : usual_epochs;
}

}  // namespace

double soft_accuracy(const Matrix<float>& scores, std::span<const Label> labels) {
  std::vector<double> leads(labels.size());
  double squares = 0;
  for (std::size_t i = 0; i < labels.size(); ++i) {
    float rival = std::numeric_limits<float>::lowest();
    for (std::size_t k = 0; k < scores.columns(); ++k) {
      if (std::cmp_not_equal(k, labels[i])) rival = std::max(rival, scores(i, k));
    }
    leads[i] = scores(i, labels[i]) - rival;
    squares += leads[i] * leads[i];
  }
  const auto count = static_cast<double>(labels.size());
  const double edge = std::max(0.25 * std::sqrt(squares / count), 1e-30);
  double sum = 0;
  for (const double lead : leads) sum += (1 + std::tanh(lead / edge)) / 2;
  return sum / count;
}

ModelOptions tuned_options(const Schema& schema, const Samples& train, ModelOptions options,
                           const RandomStream& random, const Progress& progress) {
  const bool cosine = options.encoder == EncoderKind::cosine;
  const bool iterates = options.trainer != Trainer::single_pass;
  const bool find_scaling = cosine && options.scaling == Scaling::automatic;
  const bool find_density = cosine && options.density == 0;
  const bool find_bandwidth = cosine && options.bandwidth == 0;
  const bool find_penalty = iterates && !options.regularisation;
  const bool find_epochs = iterates && options.epochs == 0;
  if (options.epochs == 0) options.epochs = usual_epochs;

  Candidate best{find_scaling ? Scaling::per_feature : options.scaling,
                 options.density == 0 ? 1 : options.density, find_bandwidth ? 1 : options.bandwidth,
                 find_penalty ? first_penalty : options.regularisation.value_or(0),
                 std::min(options.epochs, trial_epochs)};
  const auto choose = [&](Trials trials) {
    if (!trials.possible()) return;
    if (find_scaling) best.scaling = best_scaling(trials, best);
    if (find_density) best.density = best_density(trials, best, train.features.columns());
    if (find_bandwidth) best.bandwidth = best_bandwidth(trials, best);
    if (find_penalty) best.regularisation = best_penalty(trials, best);
    if (find_epochs) options.epochs = best_epochs(trials, best);
  };
  if (find_scaling || find_density || find_bandwidth || find_penalty || find_epochs) {
    choose({schema, train, options, random, progress});
  }
  options.scaling = best.scaling;
  options.density = best.density;
  options.bandwidth = best.bandwidth;
  options.regularisation = best.regularisation;
  return options;
}

}  // namespace hdxbar
