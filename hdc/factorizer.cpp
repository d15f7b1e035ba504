#include "hdc/factorizer.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <boost/math/special_functions/erf.hpp>
#include <cmath>
#include <numbers>
#include <numeric>

#include "hdc/algebra/packed.hpp"
#include "hdc/error.hpp"
#include "hdc/parallel.hpp"
#include "hdc/simd/bits.hpp"
#include "hdc/simd/masked.hpp"

namespace hdxbar {
namespace {

/// The search of one problem.
class ExactResonator {
 public:
  ExactResonator(const BitMatrix& codebook, const FactorizerOptions& options,
                 std::span<const Word> product, std::span<Label> answers)
      : codebook_(codebook),
        options_(options),
        product_(product),
        answers_(answers),
        estimates_(first_estimates(codebook, options.factors)),
        bits_(product.size()),
        differing_(codebook.rows()),
        sums_(product.size() * word_bits),
        ones_(sums_.size(), 1) {}

  /// Returns the iterations. Without noise, estimates that come back will do so for ever, so whole
  /// rounds of such a cycle are skipped. Brent's method finds it.
  std::size_t run() {
    BitMatrix seen = estimates_;
    std::size_t seen_at = 0;
    for (std::size_t iteration = 1;; ++iteration) {
      if (iterate() || iteration == options_.iterations) return iteration;
      const std::size_t since = iteration - seen_at;
      if (estimates_ == seen) {
        iteration += (options_.iterations - iteration - 1) / since * since;
      } else if (since > seen_at) {
        seen = estimates_;
        seen_at = iteration;
      }
    }
  }

 private:
  /// Whether it has converged.
  bool iterate() {
    bool converged = false;
    for (std::size_t factor = 0; factor < options_.factors; ++factor) {
      converged = estimate(factor) > options_.convergence || converged;
    }
    return converged;
  }

  /// Returns the greatest similarity that reached the threshold.
  double estimate(std::size_t factor) {
    const std::size_t dimensions = codebook_.dimensions();
    const auto length = static_cast<double>(dimensions);
    std::ranges::copy(product_, bits_.begin());
    unbind_others(bits_, estimates_.words(), dimensions, factor);
    count_differing(codebook_, bits_, differing_);
    std::ranges::fill(sums_, 0.0F);
    const double most_differing = length * (1 - options_.threshold) / 2;
    double best = 0;
    double total = 0;
    for (std::size_t row = 0; row < differing_.size(); ++row) {
      if (differing_[row] > most_differing) continue;
      const double agreement = length - 2 * differing_[row];
      add_where_set(sums_, codebook_.row(row), static_cast<float>(2 * agreement), ones_);
      total += agreement;
      if (agreement > best) answers_[factor] = static_cast<Label>(row);
      best = std::max(best, agreement);
    }
    compare_values(std::span(sums_).first(dimensions), static_cast<float>(total), bits_);
    rotate_bits(bits_, dimensions, factor, estimates_.row(factor));
    return best / length;
  }

  const BitMatrix& codebook_;
  const FactorizerOptions& options_;
  std::span<const Word> product_;
  std::span<Label> answers_;
  BitMatrix estimates_;
  std::vector<Word> bits_;
  std::vector<std::int32_t> differing_;
  AlignedVector<float> sums_;
  AlignedVector<float> ones_;
};

}  // namespace

FactorizerOptions settled_options(FactorizerOptions options, std::size_t dimensions) {
  const auto vectors = static_cast<double>(options.codebook);
  if (options.threshold == 0) {
    // About four vectors reach it by chance, as at the published threshold.
    const double share = std::min(4 / vectors, 0.25);
    options.threshold = std::numbers::sqrt2 * boost::math::erfc_inv(2 * share) /
                        std::sqrt(static_cast<double>(dimensions));
  }
  if (options.iterations == 0) {
    // As many products of two vectors as it takes to try every combination.
    const auto factors = static_cast<double>(options.factors);
    options.iterations =
        static_cast<std::size_t>(std::clamp(std::pow(vectors, factors - 1) / factors, 100.0, 1e5));
  }
  require(options.threshold < options.convergence,
          fmt::format("factorizer.convergence is {:g}, but must be above the threshold of {:.3g}; "
                      "raise it or hdc.dimensions, or lower factorizer.threshold",
                      options.convergence, options.threshold));
  return options;
}

BitMatrix draw_codebook(std::size_t vectors, std::size_t dimensions, const RandomStream& random) {
  BitMatrix codebook(vectors, dimensions);
  for (std::size_t row = 0; row < vectors; ++row) {
    draw_bits(random.fork(row), dimensions, codebook.row(row));
  }
  return codebook;
}

Problems draw_problems(const BitMatrix& codebook, std::size_t factors, std::size_t count,
                       const RandomStream& random) {
  const std::size_t dimensions = codebook.dimensions();
  Problems problems{{count, dimensions}, {count, factors}};
  std::vector<Word> rotated(padded_words(dimensions));
  for (std::size_t i = 0; i < count; ++i) {
    const std::span<Word> product = problems.products.row(i);
    std::ranges::fill(product, ~Word{0});
    for (std::size_t factor = 0; factor < factors; ++factor) {
      const std::size_t row = random.fork(i).below(factor, codebook.rows());
      problems.factors(i, factor) = static_cast<Label>(row);
      rotate_bits(codebook.row(row), dimensions, factor, rotated);
      multiply_bits(product, rotated, dimensions);
    }
  }
  return problems;
}

BitMatrix first_estimates(const BitMatrix& codebook, std::size_t factors) {
  std::vector<std::uint32_t> rows(codebook.rows());
  std::iota(rows.begin(), rows.end(), 0U);
  std::vector<std::int32_t> counters(codebook.dimensions());
  count_set_bits({.rows = &codebook, .operands = rows}, counters);
  BitMatrix estimates(factors, codebook.dimensions());
  compare_counts(counters, static_cast<std::int32_t>((rows.size() - 1) / 2), {}, estimates.row(0));
  for (std::size_t factor = 1; factor < factors; ++factor) {
    rotate_bits(estimates.row(0), codebook.dimensions(), factor, estimates.row(factor));
  }
  return estimates;
}

void unbind_others(std::span<Word> product, std::span<const Word> estimates, std::size_t dimensions,
                   std::size_t factor) {
  thread_local std::vector<Word> unbound;
  unbound.assign(product.begin(), product.end());
  for (std::size_t other = 0; other * product.size() < estimates.size(); ++other) {
    if (other != factor)
      multiply_bits(unbound, estimates.subspan(other * product.size()), dimensions);
  }
  rotate_bits(unbound, dimensions, wrapped(-static_cast<std::ptrdiff_t>(factor), dimensions),
              product);
}

Factorization factorize(const BitMatrix& codebook, const BitMatrix& products,
                        const FactorizerOptions& options, const Progress& progress) {
  const std::size_t count = products.rows();
  Factorization found{{count, options.factors}, std::vector<std::size_t>(count)};
  const std::size_t together = 8 * thread_count();
  for (std::size_t first = 0; first < count; first += together) {
    progress("factorizing in software", first, count);
    parallel_for(std::min(together, count - first), [&](std::size_t i) {
      found.iterations[first + i] =
          ExactResonator(codebook, options, products.row(first + i), found.factors.row(first + i))
              .run();
    });
  }
  return found;
}

}  // namespace hdxbar
