#include "hdc/training/rounding.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <numeric>
#include <utility>
#include <vector>

#include "hdc/algebra/packed.hpp"
#include "hdc/parallel.hpp"
#include "hdc/simd/masked.hpp"

namespace hdxbar {
namespace {

/// Some queries, turned so that a row holds one dimension of them all.
struct QueryColumns {
  BitMatrix bits;
  // Of each dimension.
  std::vector<float> mean;
  std::vector<float> variance;

  bool varies(std::size_t d) const { return variance[d] > 0; }
  /// What an error in this dimension costs on new queries, where no bit is quite constant.
  float importance(std::size_t d) const { return variance[d] + 0.02F; }

  /// What the two below add to each value of a dimension, so that its clear bits count nothing.
  float lift() const { return bits.code().step * static_cast<float>(bits.code().lift()); }
  float weight(std::size_t bit) const {
    return bits.code().step * static_cast<float>(bits.code().weight(bit));
  }
  float dot(std::size_t d, std::span<const float> factors) const {
    float sum = 0;
    for (std::size_t bit = 0; bit < bits.code().bits; ++bit) {
      sum += weight(bit) * sum_where_set(factors, bits.plane(d, bit));
    }
    return sum;
  }
  void add_to(std::span<float> sums, std::size_t d, float factor,
              std::span<const float> factors) const {
    for (std::size_t bit = 0; bit < bits.code().bits; ++bit) {
      add_where_set(sums, bits.plane(d, bit), weight(bit) * factor, factors);
    }
  }
};

QueryColumns transpose(const BitMatrix& queries) {
  const QueryCode code = queries.code();
  QueryColumns columns{{queries.dimensions(), queries.rows(), code},
                       std::vector<float>(queries.dimensions()),
                       std::vector<float>(queries.dimensions())};
  parallel_blocks(queries.dimensions(), word_bits, [&](Range dimensions) {
    std::vector<Word> words(queries.rows());
    for (std::size_t bit = 0; bit < code.bits; ++bit) {
      for (std::size_t i = 0; i < words.size(); ++i) {
        words[i] = queries.plane(i, bit)[dimensions.begin / word_bits];
      }
      for (std::size_t d = dimensions.begin; d < dimensions.end; ++d) {
        const std::span<Word> column = columns.bits.plane(d, bit);
        for (std::size_t i = 0; i < words.size(); ++i) {
          column[i / word_bits] |= ((words[i] >> (d % word_bits)) & 1U) << (i % word_bits);
        }
      }
    }
    std::vector<std::int16_t> codes(queries.rows());
    const auto count = static_cast<double>(codes.size());
    for (std::size_t d = dimensions.begin; d < dimensions.end; ++d) {
      unpack_codes(columns.bits.row(d), code.bits, -1, codes);
      std::int64_t sum = 0;
      std::int64_t squares = 0;
      for (const std::int64_t own : codes) {
        sum += own;
        squares += own * own;
      }
      const double mean = static_cast<double>(sum) / count;
      columns.mean[d] = static_cast<float>(code.step * mean);
      columns.variance[d] = static_cast<float>(
          code.step * code.step * (static_cast<double>(squares) / count - mean * mean));
    }
  });
  return columns;
}

/// How much an error in each vector's score (row) on each query (column) matters: little, unless
/// the query reaches the vector's node and the vector is in a close race there. Each row adds up
/// to 1.
Matrix<float> stakes_of(const Cascade& cascade, const BitMatrix& queries) {
  const Matrix<float> scores = score_all(cascade, queries);
  Matrix<float> stakes(scores.columns(), padded_words(queries.rows()) * word_bits);
  Matrix<float> reach(cascade.nodes.size(), queries.rows());
  std::ranges::fill(reach.row(0), 1.0F);
  for (std::size_t node = 0; node < cascade.nodes.size(); ++node) {
    const Range vectors = cascade.nodes[node].vectors;
    Matrix<float> leaders(queries.rows(), 2);
    double leads = 0;
    for (std::size_t i = 0; i < queries.rows(); ++i) {
      std::ranges::partial_sort_copy(scores.row(i).subspan(vectors.begin, vectors.size()),
                                     leaders.row(i), std::greater());
      leads += reach(node, i) * std::abs(leaders(i, 0) - leaders(i, 1));
    }
    const double usual_lead = leads / std::reduce(reach.row(node).begin(), reach.row(node).end());
    const auto stake = [&](std::size_t i, double gap) {
      constexpr double least = 0.02;
      const double closeness = std::exp(-std::pow(gap / std::max(usual_lead, 1e-30), 2));
      return static_cast<float>(std::max(reach(node, i) * (closeness + least), 1e-6));
    };
    for (std::size_t v = vectors.begin; v < vectors.end; ++v) {
      for (std::size_t i = 0; i < queries.rows(); ++i) {
        stakes(v, i) = stake(i, leaders(i, 0) - std::min(scores(i, v), leaders(i, 1)));
        if (const Branch branch = cascade.branches[v]; !branch.is_class) {
          reach(branch.index, i) = stake(i, leaders(i, 0) - scores(i, v));
        }
      }
      const float sum = std::reduce(stakes.row(v).begin(), stakes.row(v).end());
      for (float& share : stakes.row(v)) share /= sum;
    }
  }
  return stakes;
}

/// Levels are numbered from 0, and `full` is the real weight that the highest stands for.
struct Ladder {
  float top = 1;
  float full = 1;

  float place(float weight) const { return (weight / full + 1) * top / 2; }
  float nearest(float place) const { return std::nearbyint(std::clamp(place, 0.0F, top)); }
  float weight(float level) const { return (level - top / 2) / (top / 2); }
};

/// The ladder whose nearest levels make the least angle with the weights, and have their size
/// along them. `importance` has a factor for each dimension.
Ladder fit_ladder(std::span<const float> values, std::size_t levels,
                  std::span<const float> importance) {
  const float peak = std::abs(std::ranges::max(values, {}, [](float w) { return std::abs(w); }));
  Ladder best{static_cast<float>(levels - 1)};
  if (peak == 0) return best;
  const std::size_t stride = values.size() / 50'000 * 2 + 1;
  double best_fit = 0;
  for (int trial = 0; trial < (levels == 2 ? 1 : 32); ++trial) {
    const Ladder ladder{best.top, peak * std::exp2(static_cast<float>(-trial) / 6)};
    double real = 0;
    double both = 0;
    double rounded = 0;
    for (std::size_t i = 0; i < values.size(); i += stride) {
      const double factor = importance[i % importance.size()];
      const double value = ladder.weight(ladder.nearest(ladder.place(values[i])));
      real += factor * values[i] * values[i];
      both += factor * values[i] * value;
      rounded += factor * value * value;
    }
    if (both * both > best_fit * rounded) {
      best_fit = both * both / rounded;
      best.full = static_cast<float>(real / both);
    }
  }
  return best;
}

/// A ladder for each node. Those of one depth can compete in a step, so they share theirs.
std::vector<Ladder> fit_ladders(const Cascade& cascade, std::size_t levels,
                                std::span<const float> importance) {
  const std::vector<std::size_t> depths = node_depths(cascade);
  std::vector<std::vector<float>> weights(std::ranges::max(depths) + 1);
  for (std::size_t node = 0; node < depths.size(); ++node) {
    const Range rows = cascade.nodes[node].vectors;
    const std::size_t width = cascade.weights.columns();
    std::ranges::copy(cascade.weights.values().subspan(rows.begin * width, rows.size() * width),
                      std::back_inserter(weights[depths[node]]));
  }
  std::vector<Ladder> by_depth(weights.size());
  parallel_for(weights.size(), [&](std::size_t depth) {
    by_depth[depth] = fit_ladder(weights[depth], levels, importance);
  });
  std::vector<Ladder> ladders(depths.size());
  std::ranges::transform(depths, ladders.begin(),
                         [&](std::size_t depth) { return by_depth[depth]; });
  return ladders;
}

/// Coordinate descent, over one vector's levels, of the squared error in its scores, weighted by
/// their stakes, plus a stiffness times the squared error in its weights. The stiffness falls from
/// pass to pass, so the weights that were nearly halfway between two levels are the first to move.
class ErrorCanceller {
 public:
  ErrorCanceller(const QueryColumns& columns, const Ladder& ladder, bool unipolar,
                 std::span<const float> weights, std::span<const float> stakes)
      : columns_(columns),
        stakes_(stakes),
        ladder_(ladder),
        shift_(unipolar ? 1 : 0),
        means_(columns.mean),
        variances_(columns.variance),
        places_(weights.size()),
        levels_(weights.size()),
        errors_(stakes.size()) {
    for (std::size_t d = 0; d < weights.size(); ++d) {
      if (columns.varies(d)) weigh(d);
      places_[d] = ladder.place(weights[d]);
      levels_[d] = ladder.nearest(places_[d]);
      add_error(d, places_[d] - levels_[d]);
      // A query of 0s and 2s adds the sum of the weights to a score, which the real model did not.
      mean_error_ -= shift_ * (places_[d] - ladder.top / 2);
    }
  }

  std::vector<float> descend(int passes) {
    // From about the queries' greatest variance in one direction, to about the least.
    const double first = 1 + static_cast<double>(levels_.size()) / 20;
    constexpr double last = 0.3;
    for (int pass = 0; pass < passes; ++pass) {
      const double stiffness = first * std::pow(last / first, pass / (passes - 1.0));
      for (std::size_t d = 0; d < levels_.size(); ++d) relax(d, static_cast<float>(stiffness));
    }
    return levels_;
  }

 private:
  void weigh(std::size_t d) {
    means_[d] = columns_.dot(d, stakes_) - columns_.lift();
    float square = 1;
    if (columns_.bits.code().bits > 1) {
      std::vector<float> values(columns_.bits.dimensions());
      unpack_values(columns_.bits, d, values);
      square =
          std::transform_reduce(values.begin(), values.end(), stakes_.begin(), 0.0F, std::plus(),
                                [](float x, float stake) { return stake * x * x; });
    }
    variances_[d] = square - means_[d] * means_[d];
  }

  void relax(std::size_t d, float stiffness) {
    // Every move changes the error that all queries share. At its full weight it would forbid them.
    constexpr float mean_share = 0.02F;
    const float input = means_[d] + shift_;
    const float hold = stiffness * columns_.importance(d);
    double pull = mean_share * mean_error_ * input + hold * (places_[d] - levels_[d]);
    if (columns_.varies(d)) {
      pull += columns_.dot(d, errors_) - common_ * (means_[d] + columns_.lift());
    }
    const float curvature = variances_[d] + mean_share * input * input + hold;
    const float level = ladder_.nearest(levels_[d] + static_cast<float>(pull) / curvature);
    if (level != levels_[d]) add_error(d, levels_[d] - level);
    levels_[d] = level;
  }

  void add_error(std::size_t d, float error) {
    mean_error_ += error * (means_[d] + shift_);
    if (!columns_.varies(d)) return;
    columns_.add_to(errors_, d, error, stakes_);
    common_ += error * (means_[d] + columns_.lift());
  }

  const QueryColumns& columns_;
  std::span<const float> stakes_;
  Ladder ladder_;
  float shift_;
  // Of each dimension, weighted by the stakes.
  std::vector<float> means_;
  std::vector<float> variances_;
  std::vector<float> places_;
  std::vector<float> levels_;
  /// The error in the score of query i is mean_error_ + errors_[i] / stakes_[i] - common_.
  AlignedVector<float> errors_;
  double common_ = 0;
  double mean_error_ = 0;
};

/// Replaces each vector's weights by `levels_of` them, and brings the margins to the new scale.
template <class LevelsOf>
Cascade put_on_ladders(Cascade cascade, WeightLevels levels, std::span<const Ladder> ladders,
                       const LevelsOf& levels_of) {
  parallel_for(cascade.weights.rows(), [&](std::size_t row) {
    const auto holder = std::ranges::upper_bound(
        cascade.nodes, row, {}, [](const CascadeNode& node) { return node.vectors.end; });
    const Ladder& ladder = ladders[holder - cascade.nodes.begin()];
    const std::span<float> weights = cascade.weights.row(row);
    std::ranges::transform(levels_of(ladder, row), weights.begin(), [&](float level) {
      return levels.unipolar ? level : ladder.weight(level);
    });
  });
  for (std::size_t place = 0; place < ladders.size(); ++place) {
    CascadeNode& node = cascade.nodes[place];
    const Ladder& ladder = ladders[place];
    if (node.margin == 0) continue;
    // Weights and queries of 0 and 1 each have half the swing.
    const float margin = node.margin / ladder.full / (levels.unipolar ? 4 : 1);
    // Scores are whole multiples of a step. A margin between two leaves no doubt.
    node.margin = (std::floor(margin * ladder.top) + 0.5F) / ladder.top;
  }
  cascade.levels = levels.count;
  cascade.unipolar = levels.unipolar;
  return cascade;
}

/// Each stage of a progressive search has a scale of its own.
Cascade round_each_stage(Cascade cascade, const std::function<Cascade(const Cascade&)>& round) {
  std::vector<Cascade> stages = std::exchange(cascade.stages, {});
  for (Cascade& stage : stages) stage = round(stage);
  cascade = round(cascade);
  cascade.stages = std::move(stages);
  return cascade;
}

}  // namespace

Cascade round_to_nearest(const Cascade& cascade, WeightLevels levels) {
  if (!cascade.stages.empty()) {
    return round_each_stage(cascade,
                            [&](const Cascade& stage) { return round_to_nearest(stage, levels); });
  }
  const std::vector<Ladder> ladders = fit_ladders(cascade, levels.count, std::vector{1.0F});
  return put_on_ladders(cascade, levels, ladders, [&](const Ladder& ladder, std::size_t row) {
    std::vector<float> nearest(cascade.weights.columns());
    std::ranges::transform(cascade.weights.row(row), nearest.begin(),
                           [&](float weight) { return ladder.nearest(ladder.place(weight)); });
    return nearest;
  });
}

Cascade round_for_queries(const Cascade& cascade, WeightLevels levels, const BitMatrix& queries,
                          const RandomStream& random, Effort effort) {
  if (!cascade.stages.empty()) {
    return round_each_stage(cascade, [&](const Cascade& stage) {
      return round_for_queries(stage, levels, leading_bits(queries, stage.weights.columns()),
                               random, effort);
    });
  }
  const std::size_t most_queries = effort == Effort::quick ? 1024 : 4096;
  const std::vector<std::size_t> order = random.permutation(queries.rows());
  const auto take = [&](std::size_t count) {
    const auto first = std::span(order).first(std::min(order.size(), count));
    return select_rows(queries, std::vector<std::uint32_t>(first.begin(), first.end()));
  };
  const BitMatrix fitted = take(most_queries);
  const QueryColumns columns = transpose(fitted);
  const Matrix<float> stakes = stakes_of(cascade, fitted);
  std::vector<float> importance(queries.dimensions());
  for (std::size_t d = 0; d < importance.size(); ++d) importance[d] = columns.importance(d);
  const std::vector<Ladder> start = fit_ladders(cascade, levels.count, importance);

  const auto round = [&](float stretch) {
    std::vector<Ladder> ladders = start;
    for (Ladder& ladder : ladders) ladder.full *= stretch;
    return put_on_ladders(cascade, levels, ladders, [&](const Ladder& ladder, std::size_t row) {
      return ErrorCanceller(columns, ladder, levels.unipolar, cascade.weights.row(row),
                            stakes.row(row))
          .descend(effort == Effort::quick ? 5 : 10);
    });
  };
  if (effort == Effort::quick) return round(1);

  const BitMatrix judged = take(2 * most_queries);
  const std::vector<Label> answers = classify(cascade, judged).labels;
  Cascade best;
  double best_agreement = -1;
  const auto improves = [&](float stretch) {
    Cascade rounded = round(stretch);
    const double same = agreement(classify(rounded, judged).labels, answers);
    if (same <= best_agreement) return false;
    best = std::move(rounded);
    best_agreement = same;
    return true;
  };
  // Few dimensions want a shorter ladder, whose errors are smaller. Many can afford a longer one,
  // which leaves more weights free to move.
  constexpr double near_enough = 0.995;
  improves(1);
  if (best_agreement < near_enough && !improves(1.2F)) {
    for (const float stretch : {0.8F, 0.65F, 0.5F}) {
      if (!improves(stretch)) break;
    }
  }
  return best;
}

}  // namespace hdxbar
