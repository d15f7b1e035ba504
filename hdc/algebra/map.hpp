// Multiply-add-permute hypervectors (Gayler 1998): of +-1 when drawn or bundled, and of whole
// numbers when only added.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "hdc/algebra/bsc.hpp"

namespace hdxbar {

/// Every function of two hypervectors throws an InputError unless their dimensions are equal.
struct Map {
  std::vector<std::int64_t> components;

  static Map random(std::size_t dimensions, const RandomStream& random);
  std::size_t dimensions() const { return components.size(); }

  bool operator==(const Map&) const = default;
};

/// 0 becomes 1 and 1 becomes -1, which turns XOR into the product.
Map to_map(const Bsc& vector);
/// 1 where a component is negative.
Bsc to_bsc(const Map& vector);

/// The product of the components.
Map bind(const Map& first, const Map& second);

/// Moves component d to d + `places`, around the end.
Map permute(const Map& vector, std::ptrdiff_t places);

Map add(const Map& first, const Map& second);

/// The sign of the sum, and `tie_breaker` where that is 0.
Map bundle(std::span<const Map> vectors, const Map& tie_breaker);

double dot(const Map& first, const Map& second);

/// 0 if either vector is all zeros.
double cosine_similarity(const Map& first, const Map& second);

}  // namespace hdxbar
