#include "hdc/training/cells.hpp"

#include <algorithm>
#include <cmath>

#include "hdc/training/softmax.hpp"
#include "hdc/training/trainers.hpp"

namespace hdxbar {
namespace {

/// With more levels than this, rounding costs nothing that could be measured.
constexpr std::size_t few_levels = 32;

bool is_unipolar(const ModelOptions& options) {
  return options.weight_levels == 2 && options.similarity == Similarity::dot;
}

/// The root mean square, in full scales, at which rounding normal weights to so many levels loses
/// about the least (Max 1960): full scale is 0.8 standard deviations for 2, and 2.5 for 16.
float fitting_size(std::size_t levels) {
  return 1 / std::min(0.25F + 0.58F * std::log2(static_cast<float>(levels)), 4.0F);
}

Matrix<float> tune(const Examples& examples, Matrix<float> weights, const ModelOptions& options,
                   const Schedule& schedule) {
  constexpr std::size_t finest = max_code + 1;
  const std::size_t levels =
      options.weight_levels == 0 ? finest : std::min(options.weight_levels, finest);
  const float size = fitting_size(levels);
  set_root_mean_square(weights.values(), std::min(size, 0.6F));  // Off the rails, free to move.
  // Rounded weights cannot grow to the scale of the loss, so a short run with real ones finds it.
  // They get more than that, because rounding wastes a part.
  constexpr double headroom = 1.6;
  const Schedule pilot{divide_up(schedule.epochs, 3), schedule.batch, schedule.random};
  const double natural_size =
      root_mean_square(train_vectors(examples, {.trainer = Trainer::margin}, pilot).values());
  if (natural_size == 0) return weights;
  return descend_softmax(examples, weights,
                         {.format = {levels, is_unipolar(options)},
                          .sharpness = static_cast<float>(headroom * natural_size / size),
                          .noise = options.weight_noise},
                         schedule);
}

void round_weights(Matrix<float>& weights, const ModelOptions& options) {
  const float half = static_cast<float>(options.weight_levels - 1) / 2;
  for (float& weight : weights.values()) {
    const float level = std::nearbyint((std::clamp(weight, -1.0F, 1.0F) + 1) * half);
    weight = is_unipolar(options) ? level : (level - half) / half;
  }
}

}  // namespace

bool is_tuned(const ModelOptions& options) {
  const bool few = options.weight_levels != 0 && options.weight_levels <= few_levels;
  return options.tune && (few || options.weight_noise > 0);
}

Cascade empty_cascade(const ModelOptions& options) {
  return {.levels = options.weight_levels, .unipolar = is_unipolar(options)};
}

Matrix<float> train_weights(const Examples& examples, const ModelOptions& options,
                            const Schedule& schedule) {
  Matrix<float> weights = train_vectors(examples, options, schedule);
  // The papers' binary prototype is the sign of the sum, with what all classes share left in.
  const bool majority =
      options.trainer == Trainer::single_pass && options.weight_levels == 2 && !options.tune;
  if (!majority) weights = fold_vectors(std::move(weights), options.trainer);
  if (is_tuned(options)) {
    Schedule tuning = schedule;
    tuning.random = schedule.random.fork("tuning");
    weights = tune(examples, std::move(weights), options, tuning);
  } else if (options.weight_levels != 0) {
    set_root_mean_square(weights.values(), fitting_size(options.weight_levels));
  }
  if (options.weight_levels != 0) round_weights(weights, options);
  return weights;
}

Cascade train_flat(const Examples& examples, const ModelOptions& options,
                   const Schedule& schedule) {
  return flat_cascade(train_weights(examples, options, schedule), options.weight_levels,
                      is_unipolar(options));
}

}  // namespace hdxbar
