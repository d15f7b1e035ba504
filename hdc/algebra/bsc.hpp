// Binary spatter codes: hypervectors of zeros and ones (Kanerva 2009).
#pragma once

#include <cstddef>
#include <span>

#include "hdc/matrix.hpp"
#include "hdc/random.hpp"

namespace hdxbar {

/// Every function of two hypervectors throws an InputError unless their dimensions are equal.
class Bsc {
 public:
  /// All zeros. Throws an InputError for 0 dimensions.
  explicit Bsc(std::size_t dimensions);
  /// A copy of one row, such as an encoded query.
  Bsc(const BitMatrix& rows, std::size_t row);
  static Bsc random(std::size_t dimensions, const RandomStream& random);

  std::size_t dimensions() const { return bits_.dimensions(); }
  bool operator[](std::size_t index) const { return test_bit(words(), index); }
  void set(std::size_t index, bool value) { set_bit(words(), index, value); }

  std::span<const Word> words() const { return bits_.row(0); }
  /// Bits past the dimensions must stay clear.
  std::span<Word> words() { return bits_.row(0); }

  bool operator==(const Bsc&) const = default;

 private:
  BitMatrix bits_;
};

void require_same_dimensions(std::size_t first, std::size_t second);

/// XOR, which is its own inverse.
Bsc bind(const Bsc& first, const Bsc& second);

/// Moves component d to d + `places`, around the end. Negative places undo positive ones.
Bsc permute(const Bsc& vector, std::ptrdiff_t places);

/// The majority in each dimension, and `tie_breaker` where there is none.
Bsc bundle(std::span<const Bsc> vectors, const Bsc& tie_breaker);

/// The share of the components that differ.
double hamming_distance(const Bsc& first, const Bsc& second);

/// The number of components that are 1 in both.
double dot(const Bsc& first, const Bsc& second);

}  // namespace hdxbar
