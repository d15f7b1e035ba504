// Puts a trained model on cells of few levels, so that it scores as nearly as it can as before.
#pragma once

#include <cstddef>

#include "hdc/cascade/cascade.hpp"
#include "hdc/matrix.hpp"
#include "hdc/random.hpp"

namespace hdxbar {

/// The values that a weight can take; see Cascade::levels and Cascade::unipolar.
struct WeightLevels {
  std::size_t count = 2;
  bool unipolar = false;
};

/// Gives each real weight its nearest level. Margins follow the weights to their new scale.
Cascade round_to_nearest(const Cascade& cascade, WeightLevels levels);

/// `quick` fits a quarter of the queries in half the passes, and tries one full scale.
enum class Effort { thorough, quick };

/// Starts from the nearest levels, and moves the weights that are cheapest to move until the
/// rounding errors cancel in the scores of `queries`. Errors that do not cancel are ruinous where
/// query bits are correlated or hardly vary, since there they add up to an offset for each class.
/// It needs no labels, so the model learns nothing by it.
Cascade round_for_queries(const Cascade& cascade, WeightLevels levels, const BitMatrix& queries,
                          const RandomStream& random, Effort effort = Effort::thorough);

}  // namespace hdxbar
