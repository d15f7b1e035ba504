#include "hdc/training/online.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "hdc/algebra/packed.hpp"
#include "hdc/error.hpp"
#include "hdc/simd/dense.hpp"
#include "hdc/training/descent.hpp"
#include "hdc/training/trainers.hpp"

namespace hdxbar {
namespace {

/// A bundled vector has not learnt to ignore its neighbours, so it would take their queries if its
/// own scored as high as those of a trained class do.
constexpr double prototype_share = 0.65;

/// All samples between two writes meet the same stale vectors, so their steps must not add up to
/// much more than one whole correction.
double online_rate(const OnlineOptions& options) {
  return options.rate > 0 ? options.rate
                          : std::min(0.05, 1.6 / static_cast<double>(options.write_every));
}

double dot_of(std::span<const float> first, std::span<const float> second) {
  return std::inner_product(first.begin(), first.end(), second.begin(), 0.0);
}

Matrix<float> with_rows(const Matrix<float>& matrix, std::size_t rows, float fill) {
  Matrix<float> longer(rows, matrix.columns());
  std::fill(std::ranges::copy(matrix.values(), longer.values().begin()).out, longer.values().end(),
            fill);
  return longer;
}

/// The weight of a vector that is not in use. Few levels need not include 0.
float blank_weight(const Cascade& cascade) {
  return cascade.levels % 2 == 1 || cascade.levels == 0 ? 0 : -1;
}

}  // namespace

Cascade class_vectors(const Cascade& cascade, std::size_t classes) {
  require(!cascade.unipolar, "a model with hdc.similarity = dot cannot go on learning");
  const std::vector<std::size_t> depths = node_depths(cascade);
  Matrix<float> weights = with_rows({0, cascade.weights.columns()}, classes, blank_weight(cascade));
  std::vector<bool> met(classes);
  for (std::size_t node = 0; node < depths.size(); ++node) {
    const Range rows = cascade.nodes[node].vectors;
    for (std::size_t row = rows.begin; row < rows.end; ++row) {
      const auto [is_class, index] = cascade.branches[row];
      if (!is_class) continue;
      // Only vectors that can meet in one step of a search have been trained against each other.
      require(depths[node] == std::ranges::max(depths) && !met[index],
              "the model's classes lie at several depths of its tree, so it cannot go on learning; "
              "one with hdc.cascade = none would do");
      met[index] = true;
      std::ranges::copy(cascade.weights.row(row), weights.row(index).begin());
    }
  }
  return flat_cascade(std::move(weights), cascade.levels);
}

OnlineLearner::OnlineLearner(Cascade flat, std::vector<bool> known, const Examples& typical,
                             const OnlineOptions& options, const RandomStream& random)
    : stored_(std::move(flat)),
      precise_(stored_.weights),
      in_use_(std::move(known)),
      changed_(in_use_.size()),
      bundled_(in_use_.size()),
      shots_(options.shots),
      dither_(random.fork("dither")),
      common_(precise_.columns()) {
  const auto count = static_cast<float>(std::ranges::count(in_use_, true));
  require(count >= 2, "learning must start from a model that knows 2 or more classes");
  for (std::size_t k = 0; k < in_use_.size(); ++k) {
    if (!in_use_[k]) continue;
    bundled_[k] = shots_;
    add_scaled(common_, 1 / count, precise_.row(k).data(), common_.data());
  }

  const Matrix<float> sum =
      sum_by_target(retarget(typical, std::vector<Label>(typical.outputs, 0), 1));
  mean_direction_.assign(sum.values().begin(), sum.values().end());
  const auto dimensions = static_cast<double>(precise_.columns());
  set_root_mean_square(mean_direction_, 1 / std::sqrt(dimensions));

  const Matrix<float> scores = score_all(stored_, select_rows(*typical.queries, typical.rows));
  double lead = 0;  // Of the best score over the mean one.
  for (std::size_t i = 0; i < scores.rows(); ++i) {
    const std::vector<float> own = scores_in_use(scores.row(i));
    lead += (std::ranges::max(own) - std::reduce(own.begin(), own.end()) / count) /
            static_cast<double>(scores.rows());
  }
  step_ = static_cast<float>(online_rate(options) * lead / dimensions);
  prototype_scale_ = static_cast<float>(prototype_share * lead / prototype_lead(typical));
}

std::vector<float> OnlineLearner::without_mean(std::span<const float> vector) const {
  std::vector<float> rest(vector.size());
  add_scaled(vector, static_cast<float>(-dot_of(vector, mean_direction_)), mean_direction_.data(),
             rest.data());
  return rest;
}

/// The mean product of two different samples of one class, each without the mean direction.
double OnlineLearner::prototype_lead(const Examples& typical) const {
  const Matrix<float> sums = sum_by_target(typical);
  double products = 0;
  for (std::size_t k = 0; k < sums.rows(); ++k) {
    products += dot_of(without_mean(sums.row(k)), sums.row(k));
  }
  std::vector<std::size_t> sizes(typical.outputs);
  std::vector<float> query(precise_.columns());
  double pairs = 0;
  for (std::size_t i = 0; i < typical.size(); ++i) {
    unpack_values(*typical.queries, typical.rows[i], query);
    products -= dot_of(without_mean(query), query);
    pairs += 2 * static_cast<double>(sizes[typical.targets[i]]++);
  }
  // Where samples of a class are no nearer to each other than to any, the size hardly matters.
  const double least = 0.02 * static_cast<double>(query.size());
  return pairs == 0 ? 25 * least : std::max(products / pairs, least);
}

std::vector<Range> OnlineLearner::in_use() const {
  std::vector<Range> ranges;
  for (std::size_t k = 0; k < in_use_.size(); ++k) {
    if (!in_use_[k]) continue;
    if (ranges.empty() || ranges.back().end != k) ranges.push_back({k, k});
    ++ranges.back().end;
  }
  return ranges;
}

std::vector<float> OnlineLearner::scores_in_use(std::span<const float> all) const {
  std::vector<float> scores;
  for (std::size_t k = 0; k < all.size(); ++k) {
    if (in_use_[k]) scores.push_back(all[k]);
  }
  return scores;
}

Cascade OnlineLearner::searched() const {
  std::vector<Branch> branches;
  for (std::uint32_t k = 0; k < in_use_.size(); ++k) {
    if (in_use_[k]) branches.push_back({true, k});
  }
  Matrix<float> weights(branches.size(), precise_.columns());
  for (std::size_t row = 0; row < branches.size(); ++row) {
    std::ranges::copy(stored_.weights.row(branches[row].index), weights.row(row).begin());
  }
  Cascade flat = flat_cascade(std::move(weights), stored_.levels);
  flat.branches = std::move(branches);
  return flat;
}

void OnlineLearner::bundle(std::span<const float> query, Label label) {
  const std::span<float> own = precise_.row(label);
  const std::vector<float> rest = without_mean(query);
  const float share = 1 / static_cast<float>(++bundled_[label]);
  for (std::size_t d = 0; d < own.size(); ++d) {
    own[d] += share * (common_[d] + prototype_scale_ * rest[d] - own[d]);
  }
  changed_[label] = true;
}

OnlineLearner::Update OnlineLearner::learn(std::span<const float> query,
                                           std::span<const float> scores, Label label) {
  if (bundled_[label] < shots_ || !in_use_[label]) {
    bundle(query, label);
    return {true, 1};
  }
  std::vector<float> errors(scores.size());
  const auto target =
      static_cast<Label>(std::count(in_use_.begin(), in_use_.begin() + label, true));
  distance_to_target(scores, target, errors);
  Update update;
  std::size_t place = 0;
  for (std::size_t k = 0; k < in_use_.size(); ++k) {
    const float error = in_use_[k] ? errors[place++] : 0;
    if (error == 0) continue;
    add_scaled(precise_.row(k), step_ * error, query.data(), precise_.row(k).data());
    changed_[k] = true;
    ++update.vectors;
  }
  return update;
}

std::vector<std::size_t> OnlineLearner::write() {
  std::vector<std::size_t> written;
  std::vector<float> lots(precise_.columns());
  for (std::size_t k = 0; k < changed_.size(); ++k) {
    if (!changed_[k]) continue;
    written.push_back(k);
    changed_[k] = false;
    in_use_[k] = true;
    const std::span<float> own = precise_.row(k);
    std::ranges::copy(own, stored_.weights.row(k).begin());
    if (stored_.levels == 0) continue;
    // Each cell rounds up from a point of its own. So the levels follow small changes in the right
    // proportion, where the nearest ones would all stay, and then all jump.
    dither_.uniforms(k, lots);
    const float half = static_cast<float>(stored_.levels - 1) / 2;
    for (std::size_t d = 0; d < own.size(); ++d) {
      own[d] = std::clamp(own[d], -1.0F, 1.0F);
      const float level = std::min(std::floor((own[d] + 1) * half + lots[d]), 2 * half);
      stored_.weights(k, d) = (level - half) / half;
    }
  }
  return written;
}

void OnlineLearner::learn_and_write(const BitMatrix& queries, std::span<const Label> labels) {
  const Matrix<float> scores = score_all(stored_, queries);
  std::vector<float> query(precise_.columns());
  for (std::size_t i = 0; i < labels.size(); ++i) {
    unpack_values(queries, i, query);
    learn(query, scores_in_use(scores.row(i)), labels[i]);
  }
  write();
}

void OnlineLearner::grow(std::size_t classes) {
  stored_ =
      flat_cascade(with_rows(stored_.weights, classes, blank_weight(stored_)), stored_.levels);
  precise_ = with_rows(precise_, classes, 0);
  in_use_.resize(classes);
  changed_.resize(classes);
  bundled_.resize(classes);
}

}  // namespace hdxbar
