// A resonator network, which takes a product of hypervectors apart (Langenegger et al. 2023).
//
// One codebook serves all factors, rotated by one more place for each. For each factor in turn, the
// others' estimates are unbound from the product. The codebook's vectors whose similarity to that
// reaches a threshold are added up, each times its similarity, and the sign of the sum is the new
// estimate. The search ends with the iteration in which a similarity exceeds a second threshold.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "hdc/matrix.hpp"
#include "hdc/options.hpp"
#include "hdc/progress.hpp"
#include "hdc/random.hpp"
#include "hdc/samples.hpp"

namespace hdxbar {

/// The options with nothing left to suit the sizes. Throws an InputError if they will not do.
FactorizerOptions settled_options(FactorizerOptions options, std::size_t dimensions);

BitMatrix draw_codebook(std::size_t vectors, std::size_t dimensions, const RandomStream& random);

struct Problems {
  BitMatrix products;
  Matrix<Label> factors;  ///< For each product, the row of the codebook in each of its factors.
};

/// A problem does not depend on how many are drawn.
Problems draw_problems(const BitMatrix& codebook, std::size_t factors, std::size_t count,
                       const RandomStream& random);

/// For each factor, the sign of the sum of its codebook, with 0 as +1.
BitMatrix first_estimates(const BitMatrix& codebook, std::size_t factors);

/// Turns a copy of the product into what is compared with the codebook for one factor.
/// `estimates` has a padded row for each factor.
void unbind_others(std::span<Word> product, std::span<const Word> estimates, std::size_t dimensions,
                   std::size_t factor);

struct Factorization {
  /// The vector that was most similar when any last reached the threshold; 0 if none ever did.
  Matrix<Label> factors;
  std::vector<std::size_t> iterations;
};

/// In exact arithmetic and without noise, for settled options.
Factorization factorize(const BitMatrix& codebook, const BitMatrix& products,
                        const FactorizerOptions& options, const Progress& progress = no_progress);

}  // namespace hdxbar
