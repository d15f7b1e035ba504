// The products of training. One operand is a packed query, so each is an addition under a mask.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>

#include "hdc/matrix.hpp"

namespace hdxbar {

/// The SIMD routines work on up to this many weight vectors at once.
inline constexpr std::size_t group_rows = 4;
/// These two bounds keep every partial sum within 16 bits, on the narrowest target too.
inline constexpr std::size_t max_slice = 2560;
inline constexpr int max_code = 100;

/// The same stretch of dimensions in up to `group_rows` rows.
template <class T>
struct Slice {
  T* first = nullptr;  ///< On a cache line.
  std::size_t stride = 0;
  std::size_t rows = 0;
  std::size_t length = 0;  ///< A multiple of 512, and at most `max_slice`.
};

/// sums[group_rows * i + r] = the sum of the codes in row r whose bit is set in queries[i].
void sum_where_set(Slice<const std::int16_t> codes, std::span<const Word* const> queries,
                   std::span<std::int32_t> sums);

/// What one query adds to each row of a group, where its bits are set.
struct QueryUpdate {
  std::uint32_t query = 0;
  std::array<std::int32_t, group_rows> amounts{};  ///< Each made by both_halves().
};

/// A 16-bit amount in both halves of a word, because a word is broadcast by a plain load.
constexpr std::int32_t both_halves(int amount) {
  return static_cast<std::int32_t>(static_cast<std::uint16_t>(amount) * 0x10001U);
}

struct GroupUpdate {
  std::span<const QueryUpdate>
      query_updates;  ///< In each row, the magnitudes add up to at most 32767.
  std::array<float, group_rows> step{};
  std::array<float, group_rows> first{};
  std::array<float, group_rows> second{};
};

/// weights(r, d) += step[r] * (the amounts of the updates whose query has bit d set)
///                  + first[r] * first_vector[d] + second[r] * second_vector[d].
/// Returns the greatest magnitude in each row.
std::array<float, group_rows> add_where_set(Slice<float> weights, const GroupUpdate& update,
                                            std::span<const Word* const> queries,
                                            const float* first_vector, const float* second_vector);

/// The same two for one vector of floats, which is aligned and as long as the padded `bits`.
float sum_where_set(std::span<const float> values, std::span<const Word> bits);
/// values[i] += factor * amounts[i] where bit i is set.
void add_where_set(std::span<float> values, std::span<const Word> bits, float factor,
                   std::span<const float> amounts);

struct CodeSums {
  std::int32_t sum = 0;
  std::int32_t squares = 0;

  bool operator==(const CodeSums&) const = default;
};

/// codes = round(weights * scale), which must not exceed `max_code`. At most `max_slice` of them.
CodeSums round_to_codes(std::span<const float> weights, float scale, std::int16_t* codes);

/// Holds the weights to +-1, and gives each the nearest of `levels` evenly spaced values in that
/// range. Its code is that value times `levels` - 1, which must not exceed `max_code`.
CodeSums round_to_levels(std::span<float> weights, int levels, std::int16_t* codes);

}  // namespace hdxbar
