#include "hdc/simd/batch.hpp"

#include <gtest/gtest.h>

#include <cmath>

#include "tests/hdc/fixtures.hpp"
#include "tests/support/targets.hpp"

namespace hdxbar {
namespace {

constexpr std::size_t most_rounded = 2048;

std::vector<const Word*> pointers_to(const BitMatrix& bits, std::size_t count) {
  std::vector<const Word*> pointers(count);
  for (std::size_t i = 0; i < count; ++i) pointers[i] = bits.row(i).data();
  return pointers;
}

/// Calls `check` with every length that a slice can have, and with whole and broken quads.
template <class Check>
void for_every_slice(const Check& check) {
  for (const std::size_t queries : {1, 2, 3, 4, 5, 11}) {
    for (std::size_t length = slice_unit; length <= max_slice; length += slice_unit) {
      check(queries, length);
    }
  }
}

TEST(SumWhereSet, EqualsAPlainLoopForEverySliceOnEveryTarget) {
  BitMatrix queries = random_bits(11, max_slice, 9);
  std::ranges::fill(queries.row(0), ~Word{0});
  Matrix<std::int8_t> codes(5, max_slice);
  std::ranges::copy(random_floats(codes.values().size(), 10, max_code), codes.values().begin());
  std::ranges::fill(codes.row(1), -max_code);  // With the query of ones, the greatest sum.
  for_every_slice([&](std::size_t count, std::size_t length) {
    const std::size_t rows = length / slice_unit;
    std::vector<std::int32_t> expected(count * rows);
    for (std::size_t j = 0; j < expected.size(); ++j) {
      for (std::size_t d = 0; d < length; ++d) {
        if (test_bit(queries.row(j / rows), d)) expected[j] += codes(j % rows, d);
      }
    }
    on_every_target([&] {
      std::vector<std::int32_t> sums(expected.size());
      sum_where_set({codes.values().data(), max_slice, rows, length}, pointers_to(queries, count),
                    sums);
      ASSERT_EQ(sums, expected);
    });
  });
}

TEST(AddWhereSet, EqualsAPlainLoopForEverySliceOnEveryTarget) {
  const BitMatrix queries = random_bits(11, max_slice, 11);
  // The greatest sums of either sign, a quad without amounts, and many carries from the low bytes.
  const std::vector<std::vector<std::int16_t>> amounts{
      {16000, 0, 16767, 0, 0, 0, 0, 0, 0, 0, 0},
      {-16000, 0, 0, 0, -16767, 0, 0, 0, 0, 0, 0},
      {0, 0, 0, 0, 0, 0, 0, 0, 5, -1, 300},
      {255, -1, 511, -257, 1023, -1, 255, 2815, -3073, 255, -1}};
  const std::vector<float> twos(max_slice, 2);
  std::vector<float> ramp(max_slice);
  for (std::size_t d = 0; d < max_slice; ++d) ramp[d] = static_cast<float>(d);
  for_every_slice([&](std::size_t count, std::size_t length) {
    Matrix<float> weights(amounts.size(), max_slice);
    std::ranges::fill(weights.values(), 0.5F);
    Matrix<float> expected = weights;
    std::vector<RowUpdate> updates;
    std::vector<float> expected_peaks(amounts.size());
    for (std::size_t r = 0; r < amounts.size(); ++r) {
      const auto own = static_cast<float>(r);
      const RowUpdate& update = updates.emplace_back(
          &weights(r, 0), std::span(amounts[r]).first(count), own + 1, own - 1, 2 - own);
      for (std::size_t d = 0; d < length; ++d) {
        int sum = 0;
        for (std::size_t i = 0; i < count; ++i) {
          sum += test_bit(queries.row(i), d) ? amounts[r][i] : 0;
        }
        expected(r, d) +=
            update.step * static_cast<float>(sum) + 2 * update.first + ramp[d] * update.second;
        expected_peaks[r] = std::max(expected_peaks[r], std::abs(expected(r, d)));
      }
    }
    on_every_target([&] {
      std::ranges::fill(weights.values(), 0.5F);
      std::vector<float> peaks(amounts.size(), 1e9F);
      add_where_set(updates, {pointers_to(queries, count), twos.data(), ramp.data(), length},
                    peaks);
      ASSERT_EQ(peaks, expected_peaks);
      ASSERT_TRUE(weights == expected);
    });
  });
}

/// `round` must give the first codes of `expected` for every length, and write no others.
template <class Round>
void check_rounding(const std::vector<std::int8_t>& expected, const Round& round) {
  on_every_target([&] {
    CodeSums sums;
    for (std::size_t length = 1; length <= most_rounded; ++length) {
      sums.sum += expected[length - 1];
      sums.squares += expected[length - 1] * expected[length - 1];
      std::vector<std::int8_t> codes(most_rounded + 32);
      ASSERT_EQ(round(length, codes.data()), sums);
      ASSERT_TRUE(std::equal(codes.data(), codes.data() + length, expected.data()));
      ASSERT_EQ(codes[length], 0);
    }
  });
}

TEST(RoundToCodes, EqualsAPlainLoopForEveryLengthOnEveryTarget) {
  const std::vector<float> weights = random_floats(most_rounded, 12, 25);
  std::vector<std::int8_t> expected(most_rounded);
  std::ranges::transform(weights, expected.begin(), [](float w) { return std::lrint(4 * w); });
  check_rounding(expected, [&](std::size_t length, std::int8_t* codes) {
    return round_to_codes(std::span(weights).first(length), 4, codes);
  });
}

TEST(RoundToLevels, EqualsAPlainLoopForEveryLengthOnEveryTarget) {
  const std::vector<float> weights = random_floats(most_rounded, 13, 1.5F);
  std::vector<std::int8_t> expected(most_rounded);
  std::ranges::transform(weights, expected.begin(), [](float w) {
    return (std::abs(w) > 2.0F / 3 ? 3 : 1) * (w > 0 ? 1 : -1);
  });
  check_rounding(expected, [&](std::size_t length, std::int8_t* codes) {
    std::vector<float> held(weights.data(), weights.data() + length);
    const CodeSums sums = round_to_levels(held, 4, codes);
    EXPECT_EQ(held.back(), std::clamp(weights[length - 1], -1.0F, 1.0F));
    return sums;
  });
}

}  // namespace
}  // namespace hdxbar
