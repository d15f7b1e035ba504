// SIMD routines that count bits, and that turn counts and angles into bits.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "hdc/matrix.hpp"

namespace hdxbar {

/// The number of places in which two padded rows differ.
std::size_t count_differing(std::span<const Word> first, std::span<const Word> second);

/// The same for each row of a matrix.
void count_differing(const BitMatrix& rows, std::span<const Word> bits,
                     std::span<std::int32_t> counts);

/// Terms that each bind `arity` rows: row i * stride + operands[arity * term + i] for each i.
struct BoundRows {
  const BitMatrix* rows = nullptr;
  /// Without it a term is the XOR of its rows. With it, it is their AND, or that of the same rows
  /// in `complements`.
  const BitMatrix* complements = nullptr;
  std::size_t stride = 0;
  std::size_t arity = 1;
  std::span<const std::uint32_t> operands;
};

/// Adds to counters[d] the number of terms that have bit d set.
void count_set_bits(const BoundRows& terms, std::span<std::int32_t> counters);

/// Sets bit d where counters[d] exceeds `limit`, or equals it and bit d of `ties` is set. `ties`
/// may be empty. Bits past the counters are cleared.
void compare_counts(std::span<const std::int32_t> counters, std::int32_t limit,
                    std::span<const Word> ties, std::span<Word> bits);

/// Sets bit d where values[d] is at least `limit`. Bits past the values are cleared.
void compare_values(std::span<const float> values, float limit, std::span<Word> bits);

/// Angles in turns, for some dimensions of several queries: factors[i] * sum + phase[d].
struct Angles {
  const float* sums = nullptr;
  std::size_t stride = 0;  ///< From one query's sums to the next.
  std::span<const float> factors;
  std::span<const float> phase;
  std::span<const float> arc;  ///< Empty for a quarter turn everywhere.
};

/// Sets bit `first_bit` + d of queries[i] where the angle is within arc[d] of a whole turn, and
/// clears it elsewhere, on to the next multiple of 32. `first_bit` is such a multiple.
void compare_angles(const Angles& angles, std::span<Word* const> queries, std::size_t first_bit);

}  // namespace hdxbar
