#include "hdc/algebra/map.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <numeric>

#include "hdc/algebra/packed.hpp"

namespace hdxbar {
namespace {

template <class Operation>
Map combine(const Map& first, const Map& second, const Operation& operation) {
  require_same_dimensions(first.dimensions(), second.dimensions());
  Map result{std::vector<std::int64_t>(first.dimensions())};
  std::ranges::transform(first.components, second.components, result.components.begin(), operation);
  return result;
}

}  // namespace

Map Map::random(std::size_t dimensions, const RandomStream& random) {
  return to_map(Bsc::random(dimensions, random));
}

Map to_map(const Bsc& vector) {
  Map result{std::vector<std::int64_t>(vector.dimensions())};
  for (std::size_t d = 0; d < vector.dimensions(); ++d) result.components[d] = vector[d] ? -1 : 1;
  return result;
}

Bsc to_bsc(const Map& vector) {
  Bsc result(vector.dimensions());
  for (std::size_t d = 0; d < vector.dimensions(); ++d) result.set(d, vector.components[d] < 0);
  return result;
}

Map bind(const Map& first, const Map& second) { return combine(first, second, std::multiplies()); }

Map add(const Map& first, const Map& second) { return combine(first, second, std::plus()); }

Map permute(const Map& vector, std::ptrdiff_t places) {
  Map result = vector;
  if (vector.dimensions() == 0) return result;
  const auto moved = static_cast<std::ptrdiff_t>(wrapped(places, vector.dimensions()));
  std::ranges::rotate(result.components, result.components.end() - moved);
  return result;
}

Map bundle(std::span<const Map> vectors, const Map& tie_breaker) {
  Map sum{std::vector<std::int64_t>(tie_breaker.dimensions())};
  for (const Map& vector : vectors) sum = add(sum, vector);
  return combine(sum, tie_breaker, [](std::int64_t total, std::int64_t tie) {
    return total == 0 ? tie : std::clamp<std::int64_t>(total, -1, 1);
  });
}

double dot(const Map& first, const Map& second) {
  require_same_dimensions(first.dimensions(), second.dimensions());
  return std::inner_product(first.components.begin(), first.components.end(),
                            second.components.begin(), 0.0, std::plus(),
                            [](double a, double b) { return a * b; });
}

double cosine_similarity(const Map& first, const Map& second) {
  const double product = dot(first, second);
  return product == 0 ? 0 : product / std::sqrt(dot(first, first) * dot(second, second));
}

}  // namespace hdxbar
