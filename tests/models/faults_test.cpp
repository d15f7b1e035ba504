#include <gtest/gtest.h>

#include <cmath>

#include "models/faults/exposure.hpp"

namespace hdxbar {
namespace {

StateTable one_word(std::size_t width, Protection protection = Protection::none,
                    StateKind kind = StateKind::per_query) {
  return {{"block.word", 1, width, kind, protection}};
}

Upsets struck(const StateTable& state, std::initializer_list<std::size_t> bits) {
  Upsets upsets(state);
  for (const std::size_t bit : bits) upsets.add({.bit = static_cast<std::uint8_t>(bit)});
  return upsets;
}

constexpr Live always{.read = 1000};

TEST(Protection, SecdedHasTheTextbookNumberOfCheckBits) {
  for (const auto& [width, stored] :
       {std::pair{1U, 4U}, {4U, 8U}, {8U, 13U}, {16U, 22U}, {32U, 39U}}) {
    EXPECT_EQ(one_word(width, Protection::secded)[0].stored_width(), stored);
  }
}

TEST(Protection, SecdedCorrectsEverySingleErrorAndDetectsEveryDoubleOne) {
  for (std::size_t width = 1; width <= 40; ++width) {
    const StateTable state = one_word(width, Protection::secded);
    const std::uint64_t value = RandomStream(width).bits(0) >> (64 - width);
    for (std::size_t first = 0; first < state[0].stored_width(); ++first) {
      Upsets single = struck(state, {first});
      ASSERT_EQ(single.read(0, 0, value, always), value);
      ASSERT_FALSE(single.uncorrectable);
      for (std::size_t second = 0; second < first; ++second) {
        Upsets twice = struck(state, {first, second});
        twice.read(0, 0, value, always);
        ASSERT_TRUE(twice.uncorrectable) << width << ": " << first << ", " << second;
      }
    }
  }
}

TEST(Protection, TriplicationOutvotesOneCopyButNotTwo) {
  const StateTable state = one_word(8, Protection::triplicate);
  for (std::size_t bit = 0; bit < 24; ++bit)
    EXPECT_EQ(struck(state, {bit}).read(0, 0, 0xA5, always), 0xA5U);
  EXPECT_EQ(struck(state, {1, 17}).read(0, 0, 0xA5, always), 0xA7U);
}

TEST(Protection, ParitySeesOneErrorAndMissesTwo) {
  const StateTable state = one_word(8, Protection::parity);
  Upsets one = struck(state, {8});
  one.read(0, 0, 7, always);
  EXPECT_TRUE(one.wants_retry);
  Upsets two = struck(state, {0, 1});
  EXPECT_EQ(two.read(0, 0, 7, always), 4U);
  EXPECT_FALSE(two.wants_retry);
}

TEST(Upsets, EachKindReachesTheReadsThatItShould) {
  const StateTable state = one_word(8);
  const auto seen = [&](StrikeKind kind, Live live, std::uint8_t size = 1) {
    Upsets upsets(state);
    upsets.add({.bit = 6, .size = size, .kind = kind, .detail = 1, .cycle = 10});
    return upsets.read(0, 0, 1, live);
  };
  EXPECT_EQ(seen(StrikeKind::flip, {10, 11}), 65U);
  EXPECT_EQ(seen(StrikeKind::flip, {5, 10}), 1U);       // Read before the strike.
  EXPECT_EQ(seen(StrikeKind::flip, {11, 20}), 1U);      // Rewritten after it.
  EXPECT_EQ(seen(StrikeKind::flip, {5, 20}, 3), 193U);  // The third bit would be beyond the word.
  EXPECT_EQ(seen(StrikeKind::transient, {5, 15}), 65U);
  EXPECT_EQ(seen(StrikeKind::transient, {11, 20}), 1U);
  EXPECT_EQ(seen(StrikeKind::permanent, {11, 20}), 65U);
}

TEST(Exposure, StrikesArePoissonAndFallInProportionToBits) {
  const StateTable state{{"a.short", 10, 10}, {"b.long", 300, 1, StateKind::lasting}};
  Exposure exposure(state, {.upsets_per_query = 2}, 50, RandomStream(1));
  constexpr double queries = 5000;
  std::array<double, 2> counts{};
  double spared = 0;
  for (std::size_t query = 0; query < 5000; ++query) {
    Upsets upsets = exposure.next_query(query);
    upsets.advance(50);
    for (const Strike& strike : upsets.own()) ++counts.at(strike.target);
    spared += upsets.own().empty() ? 1 : 0;
  }
  EXPECT_NEAR(counts[0], 0.5 * queries, 4 * std::sqrt(0.5 * queries));
  EXPECT_NEAR(counts[1], 1.5 * queries, 4 * std::sqrt(1.5 * queries));
  EXPECT_NEAR(spared, std::exp(-2) * queries, 4 * std::sqrt(std::exp(-2) * queries));
}

TEST(Exposure, LastingFlipsPileUpAsTheoryHasItUntilAScrub) {
  const StateTable state{{"a.table", 4000, 1, StateKind::lasting}};
  Exposure exposure(state, {.upsets_per_query = 20}, 50, RandomStream(1));
  for (std::size_t query = 0; query < 100; ++query) exposure.next_query(query);
  const auto flipped = [&](std::size_t query) {
    Upsets upsets = exposure.next_query(query);
    double count = 0;
    for (std::size_t word = 0; word < 4000; ++word)
      count += static_cast<double>(upsets.read(0, word, 0, {.read = 0}));
    return count;
  };
  // Each bit has had 0.5 strikes on average, and is flipped if their number is odd.
  EXPECT_NEAR(flipped(100), 4000 * (1 - std::exp(-1.0)) / 2, 4 * 29.4);
  exposure.scrub();
  EXPECT_EQ(flipped(101), 0);
}

}  // namespace
}  // namespace hdxbar
