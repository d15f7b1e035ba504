// Weights that are scored against batches of queries and moved along them: every trainer's core.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "hdc/kernels/masked.hpp"
#include "hdc/matrix.hpp"

namespace hdxbar {

/// How a learner's real weights are rounded when they score a query.
struct WeightFormat {
  /// With 0, to within 0.5% of the greatest nearby weight. Otherwise they are held to +-1 and take
  /// so many levels, at most `max_code` + 1.
  std::size_t levels = 0;
  /// If set, a query's components are 0 and 2 in place of -1 and 1.
  bool unipolar = false;
};

/// Sums are whole numbers over fixed slices of the dimensions, so results do not depend on threads.
class Learner {
 public:
  /// `queries` must outlive the learner. `direction` is a further vector to move along, or empty.
  Learner(const BitMatrix& queries, const Matrix<float>& start, WeightFormat format,
          std::span<const float> direction = {});

  /// The dot product of each query in `rows` with each rounded weight vector.
  const Matrix<float>& score(std::span<const std::uint32_t> rows);

  /// Adds to weight vector k the sum over i of amounts(i, k) times query i of the latest score(),
  /// and along[k] times the direction. `along` may be empty. Call it at most once for each score().
  void learn(const Matrix<float>& amounts, std::span<const float> along);

  /// The length of each rounded weight vector at the latest score().
  std::span<const float> norms() const { return norms_; }

  /// The real weights.
  Matrix<float> weights();

 private:
  /// What one slice of one weight vector was last rounded to.
  struct Rounding {
    float step = 0;
    CodeSums sums;
  };

  Range slice(std::size_t index) const;
  void round(std::size_t part, std::size_t row, float peak);
  void plan_group(std::size_t group, const Matrix<float>& amounts, std::span<const float> along);
  void work_on(std::size_t part, Range groups);
  void collect_scores();

  const BitMatrix& queries_;
  WeightFormat format_;
  std::size_t slices_;
  Matrix<float> weights_;
  Matrix<std::int16_t> codes_;
  AlignedVector<float> ones_;  ///< 1 in every dimension, and 0 in the padding.
  AlignedVector<float> direction_;
  Matrix<Rounding> roundings_;  ///< By slice and vector.

  // An update waits for the next score(), so that both share one visit to each slice.
  std::vector<std::uint32_t> learning_;
  std::vector<std::uint32_t> scoring_;
  std::vector<std::vector<Lesson>> lessons_;
  std::vector<GroupUpdate> updates_;

  Matrix<std::int32_t> sums_;  ///< By slice and group, as sum_where_set() leaves them.
  Matrix<float> scores_;
  std::vector<float> norms_;
};

}  // namespace hdxbar
