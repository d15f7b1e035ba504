// Weights that are scored against batches of queries and moved along them: every trainer's core.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "hdc/matrix.hpp"
#include "hdc/simd/batch.hpp"

namespace hdxbar {

/// Sums are whole numbers over fixed slices of the dimensions, so results do not depend on threads.
class Learner {
 public:
  /// `queries` must outlive the learner. `direction` is a further vector to move along, or empty.
  /// Scores use weights that are rounded to within 0.5% of the greatest nearby one; or, if they are
  /// `bounded`, held to +-1 and rounded to within 1% of that.
  Learner(const BitMatrix& queries, const Matrix<float>& start, bool bounded = false,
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

  /// How one weight vector is to move: see RowUpdate.
  struct Move {
    bool any = false;
    float step = 0;
    float first = 0;
    float second = 0;
  };

  Range slice(std::size_t index) const;
  void round(std::size_t part, std::size_t row, float peak);
  void update(std::size_t part, Range rows);
  void work_on(std::size_t part, Range rows);
  void collect_scores();

  const BitMatrix& queries_;
  bool bounded_;
  std::size_t slices_;
  Matrix<float> weights_;
  Matrix<std::int8_t> codes_;
  AlignedVector<float> ones_;  ///< 1 in every dimension, and 0 in the padding.
  AlignedVector<float> direction_;
  Matrix<Rounding> roundings_;  ///< By slice and vector.

  // An update waits for the next score(), so that both share one visit to each slice.
  std::vector<std::uint32_t> learning_;  ///< The queries that have an amount for some vector.
  std::vector<std::uint32_t> scoring_;
  std::vector<Move> moves_;       ///< By vector.
  Matrix<std::int16_t> amounts_;  ///< By vector, and by each plane of each learning query.

  std::vector<Matrix<float>> slice_scores_;
  Matrix<float> scores_;
  std::vector<float> norms_;
};

}  // namespace hdxbar
