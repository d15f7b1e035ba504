#include "hdc/factorizer.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <atomic>
#include <boost/math/special_functions/erf.hpp>
#include <cmath>
#include <numbers>
#include <numeric>
#include <utility>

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
  ExactResonator(const BitMatrix& codebook, const FactorizerOptions& options, BitMatrix first,
                 std::span<const Word> product, std::span<Label> answers)
      : codebook_(codebook),
        options_(options),
        product_(product),
        answers_(answers),
        estimates_(std::move(first)),
        seen_(estimates_),
        bits_(product.size()),
        differing_(codebook.rows()),
        sums_(product.size() * word_bits),
        ones_(sums_.size(), 1) {}

  std::size_t iterations() const { return iteration_; }

  /// Makes up to so many more iterations, and tells whether the search has ended. Without noise,
  /// estimates that come back will do so for ever, so whole rounds of such a cycle are skipped.
  /// Brent's method finds it.
  bool advance(std::size_t most) {
    for (; most > 0 && !ended_; --most) {
      ++iteration_;
      ended_ = iterate() || iteration_ == options_.iterations;
      if (ended_) break;
      const std::size_t since = iteration_ - seen_at_;
      if (estimates_ == seen_) {
        iteration_ += (options_.iterations - iteration_ - 1) / since * since;
      } else if (since > seen_at_) {
        seen_ = estimates_;
        seen_at_ = iteration_;
      }
    }
    return ended_;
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
  BitMatrix seen_;
  std::size_t seen_at_ = 0;
  std::size_t iteration_ = 0;
  bool ended_ = false;
  std::vector<Word> bits_;
  std::vector<std::int32_t> differing_;
  AlignedVector<float> sums_;
  AlignedVector<float> ones_;
};

}  // namespace

FactorizerOptions settled_options(FactorizerOptions options, std::size_t dimensions) {
  const auto vectors = static_cast<double>(options.codebook);
  if (options.threshold == 0) {
    // A sum of k vectors has the similarity sqrt(2 / (pi k)) to each. The product of that over the
    // other factors must stand out from chance. Two and a half deviations give the four vectors
    // that reach the published threshold.
    const double others = static_cast<double>(options.factors) - 1;
    const double active =
        2 / std::numbers::pi * std::pow(static_cast<double>(dimensions) / 6.25, 1 / others);
    const double share = std::min(std::max(active, 4.0) / vectors, 0.25);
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
  std::ranges::iota(rows, 0U);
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
  const BitMatrix first = first_estimates(codebook, options.factors);
  // Searches advance side by side in short turns, between which the user can stop them.
  constexpr std::size_t together = 64;
  const std::size_t turn = 1 + 2'000'000 / (options.factors * codebook.words().size());
  for (std::size_t group = 0; group * together < count; ++group) {
    const Range own = block_of(group, together, count);
    std::vector<ExactResonator> searches;
    for (std::size_t i = own.begin; i < own.end; ++i) {
      searches.emplace_back(codebook, options, first, products.row(i), found.factors.row(i));
    }
    for (std::atomic<std::size_t> ended = 0; ended < own.size();) {
      progress("factorizing in software", own.begin + ended.exchange(0), count);
      parallel_for(own.size(), [&](std::size_t i) { ended += searches[i].advance(turn) ? 1 : 0; });
    }
    std::ranges::transform(searches, &found.iterations[own.begin], &ExactResonator::iterations);
  }
  return found;
}

}  // namespace hdxbar
