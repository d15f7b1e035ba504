// The products of training, between a batch of packed queries and many weight vectors.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "hdc/matrix.hpp"

namespace hdxbar {

/// The routines take a slice of the dimensions, whose length is a multiple of this.
inline constexpr std::size_t slice_unit = 512;
/// These two bounds keep every partial sum within 16 bits, on the narrowest target too.
inline constexpr std::size_t max_slice = 2560;
inline constexpr int max_code = 100;

/// The same slice of several rows.
struct CodeSlice {
  const std::int8_t* first = nullptr;  ///< On a cache line.
  std::size_t stride = 0;
  std::size_t rows = 0;
  std::size_t length = 0;
};

/// sums[codes.rows * i + r] = the sum of the codes in row r whose bit is set in queries[i].
void sum_where_set(CodeSlice codes, std::span<const Word* const> queries,
                   std::span<std::int32_t> sums);

/// What all the vectors of one update move along, from the start of the slice on.
struct Directions {
  std::span<const Word* const> queries;
  const float* first = nullptr;
  const float* second = nullptr;
  std::size_t length = 0;
};

/// weights[d] += step * (the amounts of the queries that have bit d set)
///               + first * directions.first[d] + second * directions.second[d].
struct RowUpdate {
  float* weights = nullptr;               ///< On a cache line.
  std::span<const std::int16_t> amounts;  ///< By query. Their magnitudes add up to at most 32767.
  float step = 0;
  float first = 0;
  float second = 0;
};

/// Applies each update, and gives the greatest magnitude of its new weights.
void add_where_set(std::span<const RowUpdate> updates, const Directions& directions,
                   std::span<float> peaks);

struct CodeSums {
  std::int32_t sum = 0;
  std::int32_t squares = 0;

  bool operator==(const CodeSums&) const = default;
};

/// codes = round(weights * scale), which must not exceed `max_code`. At most `max_slice` of them.
CodeSums round_to_codes(std::span<const float> weights, float scale, std::int8_t* codes);

/// Holds the weights to +-1, and gives each the nearest of `levels` evenly spaced values in that
/// range. Its code is that value times `levels` - 1, which must not exceed `max_code`.
CodeSums round_to_levels(std::span<float> weights, int levels, std::int8_t* codes);

}  // namespace hdxbar
