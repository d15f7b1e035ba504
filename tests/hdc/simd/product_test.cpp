#include "hdc/simd/product.hpp"

#include <gtest/gtest.h>

#include <cmath>

#include "hdc/random.hpp"
#include "tests/support/targets.hpp"

namespace hdxbar {
namespace {

template <class T>
std::vector<T> random_integers(std::size_t count, int peak, std::uint64_t seed) {
  const RandomStream random(seed);
  std::vector<T> values(count);
  for (std::size_t i = 0; i < count; ++i) {
    values[i] = static_cast<T>(static_cast<int>(random.below(i, 2 * peak + 1)) - peak);
  }
  return values;
}

TEST(MultiplyPanel, EqualsAPlainLoopForEveryLengthOnEveryTarget) {
  constexpr std::size_t rows = 2049;
  constexpr std::size_t count = 9;
  const auto weights = random_integers<float>(rows * panel_columns, 200, 1);
  const auto inputs = random_integers<std::int16_t>(count * (rows + 1), 30, 2);
  std::vector<const std::int16_t*> pointers(count);
  for (std::size_t i = 0; i < count; ++i) pointers[i] = &inputs[i * (rows + 1)];
  on_every_target([&] {
    PanelMatrix matrix(rows, 2 * panel_columns);
    matrix.write(1, 0, weights, 1);
    for (const std::size_t begin : {0, 1}) {
      std::vector<float> expected(count * panel_columns);
      std::vector<float> sums(expected.size());
      for (std::size_t row = begin; row < rows; ++row) {
        for (std::size_t i = 0; i < expected.size(); ++i) {
          const std::int16_t input = pointers[i / panel_columns][row];
          expected[i] +=
              static_cast<float>(input) * weights[row * panel_columns + i % panel_columns];
        }
        multiply_panel(matrix, 1, {pointers, 30}, {begin, row + 1}, sums);
        ASSERT_EQ(sums, expected) << "rows " << begin << " to " << row;
      }
    }
  });
}

TEST(MultiplyPanel, FullRangeOperandsDoNotOverflow) {
  const std::vector<float> weights(1000 * panel_columns, 40000);  // Held to 32767.
  const std::vector<std::int16_t> input(1000, -32767);
  const std::vector<const std::int16_t*> pointers{input.data()};
  on_every_target([&] {
    PanelMatrix matrix(1000, 1);
    matrix.write(0, 0, weights, 1);
    std::vector<float> sums(panel_columns);
    multiply_panel(matrix, 0, {pointers, 32767}, {1, 1000}, sums);
    EXPECT_NEAR(sums[0] / (-999.0 * 32767 * 32767), 1, 1e-5);
  });
}

TEST(PanelMatrix, ReadsBackWhatWasWritten) {
  const auto values = random_integers<float>(5 * panel_columns, 16000, 3);
  on_every_target([&] {
    PanelMatrix matrix(7, 40);
    matrix.write(1, 2, values, 2);
    std::vector<float> back(values.size());
    matrix.read(1, 2, back, 0.5F);
    EXPECT_EQ(back, values);
    EXPECT_EQ(matrix(5, 39), 2 * values[3 * panel_columns + 7]);
  });
}

TEST(Quantise, EqualsAPlainLoopForEveryLengthOnEveryTarget) {
  auto values = random_integers<float>(2048, 500, 4);
  on_every_target([&] {
    for (std::size_t length = 1; length <= values.size(); ++length) {
      std::vector<float> row(values.begin(), values.begin() + static_cast<long>(length));
      row.back() = -508;
      std::vector<std::int16_t> codes(length);
      ASSERT_EQ(quantise(row, 127, codes), 4);
      for (std::size_t i = 0; i < length; ++i) ASSERT_EQ(codes[i], std::lrint(row[i] / 4));
    }
  });
}

TEST(Quantise, AnAllZeroRowGivesZeroCodes) {
  const std::vector<float> row(20);
  std::vector<std::int16_t> codes(20, 1);
  EXPECT_EQ(quantise(row, 127, codes), 0);
  EXPECT_EQ(codes, std::vector<std::int16_t>(20));
}

TEST(UnpackBits, EqualsAPlainLoopForEveryLengthOnEveryTarget) {
  std::vector<Word> bits(padded_words(2049));
  for (std::size_t i = 0; i < bits.size(); ++i) bits[i] = RandomStream(5).bits(i);
  on_every_target([&] {
    std::vector<std::int16_t> expected;
    for (std::size_t i = 0; i < 2048; ++i) {
      expected.push_back(test_bit(bits, i) ? 1 : -1);
      std::vector<std::int16_t> codes(i + 1);
      unpack_bits(bits, -1, codes);
      ASSERT_EQ(codes, expected);
    }
  });
}

TEST(MultiplySparse, EqualsAPlainLoopOnEveryTarget) {
  constexpr std::size_t rows = 41;
  const auto weights = random_integers<float>(rows * panel_columns, 200, 1);
  const auto input = random_integers<std::int16_t>(rows + 1, 30, 2);
  const std::vector<std::uint32_t> driven{0, 3, 4, 5, 22, 40};
  std::vector<float> expected(panel_columns);
  for (const std::uint32_t row : driven) {
    for (std::size_t column = 0; column < panel_columns; ++column)
      expected[column] += static_cast<float>(input[row]) * weights[row * panel_columns + column];
  }
  on_every_target([&] {
    PanelMatrix matrix(rows, 2 * panel_columns);
    matrix.write(1, 0, weights, 1);
    std::vector<float> sums(panel_columns, 7);
    multiply_sparse(matrix, 1, input.data(), driven, sums.data());
    EXPECT_EQ(sums, expected);
  });
}

}  // namespace
}  // namespace hdxbar
