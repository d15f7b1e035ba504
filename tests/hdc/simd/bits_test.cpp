#include "hdc/simd/bits.hpp"

#include <gtest/gtest.h>

#include <cmath>
#include <limits>
#include <numbers>

#include "hdc/simd/masked.hpp"
#include "tests/hdc/fixtures.hpp"
#include "tests/support/targets.hpp"

namespace hdxbar {
namespace {

constexpr std::size_t longest = 2048;

/// The first `length` bits of a row, padded.
std::vector<Word> prefix(std::span<const Word> bits, std::size_t length) {
  std::vector<Word> words(bits.data(), bits.data() + padded_words(length));
  clear_padding(words, length);
  return words;
}

TEST(CountDiffering, EqualsAPlainLoopForEveryLengthOnEveryTarget) {
  const BitMatrix bits = random_bits(2, longest, 1);
  on_every_target([&] {
    std::size_t expected = 0;
    for (std::size_t length = 1; length <= longest; ++length) {
      expected += test_bit(bits.row(0), length - 1) != test_bit(bits.row(1), length - 1) ? 1 : 0;
      ASSERT_EQ(count_differing(prefix(bits.row(0), length), prefix(bits.row(1), length)),
                expected);
    }
  });
}

TEST(MaskedFloats, EqualAPlainLoopOnEveryTarget) {
  on_every_target([&] {
    for (const std::size_t length : {1, 5, 511, 512, 1300}) {
      const BitMatrix bits = random_bits(1, length, 3);
      const std::vector<float> drawn = random_floats(round_up(length, 512), 4, 1);
      const AlignedVector<float> amounts(drawn.begin(), drawn.end());
      AlignedVector<float> values(amounts.size(), 1);
      add_where_set(values, bits.row(0), 2, amounts);
      double sum = 0;
      for (std::size_t i = 0; i < values.size(); ++i) {
        sum += test_bit(bits.row(0), i) ? amounts[i] : 0;
        ASSERT_EQ(values[i], test_bit(bits.row(0), i) ? 1 + 2 * amounts[i] : 1);
      }
      EXPECT_NEAR(sum_where_set(amounts, bits.row(0)), sum, 1e-4);
    }
  });
}

void add_term_plainly(const BoundRows& terms, std::size_t term, std::vector<std::int32_t>& counts) {
  for (std::size_t d = 0; d < counts.size(); ++d) {
    std::size_t set = 0;
    std::size_t set_in_complements = 0;
    for (std::size_t i = 0; i < terms.arity; ++i) {
      const std::size_t row = i * terms.stride + terms.operands[term * terms.arity + i];
      set += test_bit(terms.rows->row(row), d) ? 1 : 0;
      set_in_complements += terms.complements && test_bit(terms.complements->row(row), d) ? 1 : 0;
    }
    const bool minterms = set == terms.arity || set_in_complements == terms.arity;
    if (terms.complements == nullptr ? set % 2 == 1 : minterms) ++counts[d];
  }
}

/// Every number of terms up to `most_terms`, and with all of them every length.
void check_counts(std::size_t dimensions, std::size_t most_terms, bool minterms) {
  const BitMatrix rows = random_bits(15, dimensions, 2);
  const BitMatrix complements = random_bits(15, dimensions, 3);
  std::vector<std::uint32_t> operands(3 * most_terms);
  for (std::size_t i = 0; i < operands.size(); ++i) operands[i] = RandomStream(4).below(i, 5);
  BoundRows terms{&rows, minterms ? &complements : nullptr, 5, 3};
  std::vector<std::int32_t> expected(dimensions, 7);
  for (std::size_t count = 1; count <= most_terms; ++count) {
    terms.operands = std::span(operands).first(3 * count);
    add_term_plainly(terms, count - 1, expected);
    on_every_target([&] {
      for (std::size_t length = count < most_terms ? dimensions : 1; length <= dimensions;
           ++length) {
        std::vector<std::int32_t> counters(length, 7);
        count_set_bits(terms, counters);
        ASSERT_TRUE(std::equal(counters.begin(), counters.end(), expected.begin()))
            << count << " terms of length " << length;
      }
    });
  }
}

TEST(CountSetBits, EqualsAPlainLoopForEveryLengthOnEveryTarget) {
  check_counts(longest, 9, false);
  check_counts(longest, 9, true);
}

TEST(CountSetBits, EqualsAPlainLoopForEveryNumberOfTermsOnEveryTarget) {
  check_counts(70, 520, false);
  check_counts(70, 520, true);
}

TEST(CompareCounts, EqualsAPlainLoopForEveryLengthOnEveryTarget) {
  const BitMatrix ties = random_bits(1, longest, 5);
  std::vector<std::int32_t> counters(longest);
  BitMatrix expected(2, longest);
  for (std::size_t d = 0; d < longest; ++d) {
    counters[d] = static_cast<std::int32_t>(RandomStream(6).below(d, 3)) - 1;
    set_bit(expected.row(0), d, counters[d] > 0);
    set_bit(expected.row(1), d, counters[d] > 0 || (counters[d] == 0 && test_bit(ties.row(0), d)));
  }
  on_every_target([&] {
    for (std::size_t length = 1; length <= longest; ++length) {
      std::vector<Word> bits(padded_words(length), ~Word{0});
      compare_counts(std::span(counters).first(length), 0, {}, bits);
      ASSERT_EQ(bits, prefix(expected.row(0), length));
      compare_counts(std::span(counters).first(length), 0, ties.row(0), bits);
      ASSERT_EQ(bits, prefix(expected.row(1), length));
    }
  });
}

TEST(CompareAngles, EqualsAThresholdedCosineForEveryLengthOnEveryTarget) {
  std::vector<float> sums = random_floats(longest, 7, 40);
  sums[3] = std::numeric_limits<float>::infinity();
  sums[4] = std::numeric_limits<float>::quiet_NaN();
  const std::vector<float> phase = random_floats(longest, 8, 1);
  const std::vector<float> arc(longest, 1.0F / 6);
  const std::vector<float> factor{0.25F};
  BitMatrix expected(2, longest);
  for (std::size_t d = 0; d < longest; ++d) {
    const double cosine = std::cos(2 * std::numbers::pi * (0.25 * sums[d] + phase[d]));
    set_bit(expected.row(0), d, cosine > 0);
    set_bit(expected.row(1), d, cosine > 0.5);
  }
  on_every_target([&] {
    for (std::size_t length = 1; length <= longest; ++length) {
      std::vector<Word> bits(padded_words(length));
      const std::vector<Word*> out{bits.data()};
      compare_angles({sums.data(), 0, factor, std::span(phase).first(length), {}}, out, 0);
      ASSERT_EQ(bits, prefix(expected.row(0), length));
      compare_angles({sums.data(), 0, factor, std::span(phase).first(length), arc}, out, 0);
      ASSERT_EQ(bits, prefix(expected.row(1), length));
    }
  });
}

TEST(CompareValues, EqualsAPlainLoopForEveryLengthOnEveryTarget) {
  const std::vector<float> values = random_floats(600, 4, 1);
  const float limit = values[7];
  on_every_target([&] {
    std::vector<Word> expected;
    for (std::size_t length = 1; length <= values.size(); ++length) {
      expected.resize(padded_words(length));
      set_bit(expected, length - 1, values[length - 1] >= limit);
      std::vector<Word> bits(expected.size(), ~Word{0});
      compare_values(std::span(values).first(length), limit, bits);
      ASSERT_EQ(bits, expected) << length;
    }
  });
}

}  // namespace
}  // namespace hdxbar
