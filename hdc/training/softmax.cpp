#include "hdc/training/softmax.hpp"

#include <algorithm>
#include <cmath>

namespace hdxbar {
namespace {

/// Queries share a large mean. A step along it moves every score at once, and would limit the step
/// in all other directions, so that part of each update is mostly taken out again.
struct Conditioning {
  std::vector<float> direction;  ///< The mean query, at length 1.
  std::vector<float> removed;    ///< For each example, how much of the direction to take out.
  float spread = 1;              ///< The mean squared distance of a query from the mean.
};

Conditioning condition(const Examples& examples) {
  constexpr std::size_t batch = 256;
  constexpr double kept_share = 0.05;  // Of the spread.
  Matrix<float> mean =
      sum_by_target(retarget(examples, std::vector<Label>(examples.outputs, 0), 1));
  double spread = 0;
  double squares = 0;
  for (float& value : mean.values()) {
    value /= static_cast<float>(examples.size());
    spread += 1 - value * value;  // Queries of any bits have a root mean square of 1.
    squares += value * value;
  }
  const auto length = static_cast<float>(std::sqrt(std::max(squares, 1e-12)));
  for (float& value : mean.values()) value /= length;
  Conditioning result{.direction = {mean.values().begin(), mean.values().end()},
                      .spread = static_cast<float>(std::max(spread, 1.0))};
  const auto share = static_cast<float>(1 - kept_share * spread / std::max(squares, 1e-12));
  Learner projector(*examples.queries, mean);
  for (std::size_t b = 0; b * batch < examples.size(); ++b) {
    const Range rows = block_of(b, batch, examples.size());
    for (const float projection :
         projector.score(std::span(examples.rows).subspan(rows.begin, rows.size())).values()) {
      result.removed.push_back(std::max(share, 0.0F) * projection);
    }
  }
  return result;
}

}  // namespace

void softmax(std::span<float> logits) {
  constexpr float least_logit = -6.9F;
  const float greatest = std::ranges::max(logits);
  float sum = 0;
  for (float& value : logits) {
    value = value - greatest < least_logit ? 0 : std::exp(value - greatest);
    sum += value;
  }
  for (float& value : logits) value /= sum;
}

Matrix<float> descend_softmax(const Examples& examples, const Matrix<float>& start,
                              const SoftmaxOptions& options, const Schedule& schedule) {
  // Logits by which the right vector must lead before the loss starts to fade.
  constexpr float margin = 4;
  if (examples.size() == 0) return start;
  const Conditioning conditioning = condition(examples);
  Learner learner(*examples.queries, start, options.bounded, conditioning.direction);
  // Independent noise on the weights adds up to one normal draw on each score.
  const auto score_noise =
      static_cast<float>(options.noise * std::sqrt(static_cast<double>(examples.dimensions())));
  const RandomStream noise = schedule.random.fork("noise");
  std::vector<float> draws(examples.outputs);
  // A penalty calls for smaller weights, and so for smaller steps.
  const auto rate = static_cast<float>(options.rate / (1 + 6 * options.regularisation));
  Slack slack(examples.size(), options.regularisation * conditioning.spread);

  descend(learner, examples, schedule, Score::dot, [&](Batch& batch) {
    const float step = rate * (1 - batch.progress) / (conditioning.spread * options.sharpness);
    for (std::size_t i = 0; i < batch.targets.size(); ++i) {
      if (score_noise > 0) noise.normals(batch.number * batch.amounts.rows() + i, draws);
      const std::span<float> amounts = batch.amounts.row(i);
      for (std::size_t k = 0; k < amounts.size(); ++k) {
        amounts[k] = (batch.scores(i, k) + score_noise * draws[k]) * options.sharpness;
      }
      amounts[batch.targets[i]] += slack.lead(batch.examples[i]) * options.sharpness - margin;
      softmax(amounts);
      amounts[batch.targets[i]] -= 1;
      for (std::size_t k = 0; k < amounts.size(); ++k) {
        amounts[k] *= -step;
        batch.along[k] -= amounts[k] * conditioning.removed[batch.examples[i]];
      }
      slack.learn(batch.examples[i], amounts[batch.targets[i]]);
    }
  });
  return learner.weights();
}

}  // namespace hdxbar
