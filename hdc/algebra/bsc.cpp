#include "hdc/algebra/bsc.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <numeric>
#include <vector>

#include "hdc/algebra/packed.hpp"
#include "hdc/error.hpp"
#include "hdc/simd/bits.hpp"

namespace hdxbar {

Bsc::Bsc(std::size_t dimensions) : bits_(1, dimensions) {
  require(dimensions > 0, "a hypervector needs at least 1 dimension");
}

Bsc::Bsc(const BitMatrix& rows, std::size_t row) : Bsc(rows.dimensions()) {
  std::ranges::copy(rows.row(row), words().begin());
}

Bsc Bsc::random(std::size_t dimensions, const RandomStream& random) {
  Bsc vector(dimensions);
  draw_bits(random, dimensions, vector.words());
  return vector;
}

void require_same_dimensions(std::size_t first, std::size_t second) {
  if (first != second) {
    throw InputError(fmt::format("hypervectors of {} and {} dimensions do not mix", first, second));
  }
}

Bsc bind(const Bsc& first, const Bsc& second) {
  require_same_dimensions(first.dimensions(), second.dimensions());
  Bsc result(first.dimensions());
  std::ranges::transform(first.words(), second.words(), result.words().begin(), std::bit_xor());
  return result;
}

Bsc permute(const Bsc& vector, std::ptrdiff_t places) {
  Bsc result(vector.dimensions());
  rotate_bits(vector.words(), vector.dimensions(), wrapped(places, vector.dimensions()),
              result.words());
  return result;
}

Bsc bundle(std::span<const Bsc> vectors, const Bsc& tie_breaker) {
  const std::size_t dimensions = tie_breaker.dimensions();
  BitMatrix rows(vectors.size(), dimensions);
  std::vector<std::uint32_t> all(vectors.size());
  for (std::uint32_t i = 0; i < vectors.size(); ++i) {
    require_same_dimensions(vectors[i].dimensions(), dimensions);
    std::ranges::copy(vectors[i].words(), rows.row(i).begin());
    all[i] = i;
  }
  std::vector<std::int32_t> counters(dimensions);
  count_set_bits({.rows = &rows, .operands = all}, counters);
  Bsc result(dimensions);
  threshold_share(counters, vectors.size(), 1, tie_breaker.words(), result.words());
  return result;
}

double hamming_distance(const Bsc& first, const Bsc& second) {
  require_same_dimensions(first.dimensions(), second.dimensions());
  return static_cast<double>(count_differing(first.words(), second.words())) /
         static_cast<double>(first.dimensions());
}

double dot(const Bsc& first, const Bsc& second) {
  require_same_dimensions(first.dimensions(), second.dimensions());
  return std::inner_product(first.words().begin(), first.words().end(), second.words().begin(), 0.0,
                            std::plus(), [](Word a, Word b) { return std::popcount(a & b); });
}

}  // namespace hdxbar
