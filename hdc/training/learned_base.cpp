#include "hdc/training/learned_base.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <numeric>

#include "hdc/parallel.hpp"
#include "hdc/training/noise.hpp"
#include "hdc/training/tuning.hpp"

namespace hdxbar {
namespace {

constexpr std::array input_noises{0.0, 0.08, 0.16, 0.3, 0.5, 0.75, 1.1};
constexpr std::size_t first_noise = 3;
constexpr std::size_t most_trial_dimensions = 128;

class BaseTrainer {
 public:
  explicit BaseTrainer(const BaseTask& task)
      : task_(task), standard_(task.train.size(), task.train.features.columns()) {
    parallel_blocks(standard_.rows(), 256, [&](Range rows) {
      for (std::size_t i = rows.begin; i < rows.end; ++i) {
        standardise(task.start, task.train.features.row(i), standard_.row(i));
      }
    });
  }

  JointModel train(std::span<const std::size_t> rows, std::vector<std::size_t> prefixes,
                   double input_noise, std::size_t epochs,
                   const EpochObserver& observer = {}) const {
    return descend_jointly({task_.start, standard_, task_.train.labels, rows, task_.classes,
                            std::move(prefixes), task_.options, input_noise},
                           {epochs, task_.options.batch, task_.random, observer});
  }

  /// Climbs the ladder of noises for as long as the held-out samples do better on a noisy chip.
  double choose_input_noise() const {
    if (task_.split.held_out.empty()) return input_noises[first_noise];
    const Samples held = select(task_.train, task_.split.held_out);
    std::map<std::size_t, double> scores;
    const auto score = [&](std::size_t rung) {
      if (!scores.contains(rung)) {
        task_.progress("choosing the input noise", scores.size(), input_noises.size());
        scores[rung] = trial(input_noises.at(rung), held);
      }
      return scores[rung];
    };
    // A short trial understates what more noise gains in a long training, and new samples differ
    // more than held-out ones do. So less noise must show that it is better.
    constexpr double near = 0.003;
    std::size_t best = first_noise;
    double top = score(best);
    while (best + 1 < input_noises.size() && score(best + 1) > top - near)
      top = std::max(top, score(++best));
    while (best <= first_noise && best > 0 && score(best - 1) > score(best) + near / 3) --best;
    return input_noises.at(best);
  }

 private:
  double trial(double input_noise, const Samples& held) const {
    JointModel model =
        train(task_.split.kept, {std::min(task_.options.dimensions, most_trial_dimensions)},
              input_noise, divide_up(task_.options.epochs, 3));
    const ChipNoise& noise = task_.options.noise;
    const BitMatrix queries =
        noisy_queries(model.encoder, held, noise, task_.random.fork("queries"));
    return soft_accuracy(noisy_scores(flat_cascade(std::move(model.vectors.back())), queries,
                                      noise.search, task_.random.fork("scores")),
                         held.labels);
  }

  const BaseTask& task_;
  Matrix<float> standard_;
};

}  // namespace

std::size_t usual_base_epochs(std::size_t samples, std::size_t features, std::size_t classes,
                              std::size_t dimensions) {
  // Multiplications for each dimension. A narrow base needs more steps, and each costs less.
  const std::size_t work = 64'000'000'000 / std::clamp<std::size_t>(dimensions, 85, 256);
  const std::size_t visits =
      std::clamp<std::size_t>(work / (features + classes), 300'000, 1'000'000);
  return std::clamp<std::size_t>(visits / samples, 20, 200);
}

LearnedBase learn_base(const BaseTask& task) {
  const BaseTrainer trainer(task);
  const std::optional<double>& given = task.options.input_noise;
  LearnedBase learned{.input_noise = given ? *given : trainer.choose_input_noise()};
  const std::size_t epochs = task.options.epochs;
  if (task.wants_pilot) {
    std::size_t done = 0;
    learned.pilot = trainer.train(task.split.kept, task.prefixes, learned.input_noise, epochs,
                                  [&](const EpochRecord& /*epoch*/) {
                                    task.progress("learning a pilot base", ++done, epochs);
                                  });
  }
  std::vector<std::size_t> all(task.train.size());
  std::ranges::iota(all, std::size_t{0});
  learned.model =
      trainer.train(all, task.prefixes, learned.input_noise, epochs, [&](const EpochRecord& epoch) {
        learned.curve.push_back(epoch);
        task.progress("learning the base", learned.curve.size(), epochs);
      });
  return learned;
}

}  // namespace hdxbar
