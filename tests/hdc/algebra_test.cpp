#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>

#include "hdc/algebra/item_memory.hpp"
#include "hdc/algebra/map.hpp"
#include "tests/hdc/fixtures.hpp"
#include "tests/support/files.hpp"

namespace hdxbar {
namespace {

Bsc bsc(const std::string& bits) { return {bits_of({bits}), 0}; }

std::vector<Bsc> drawn(std::size_t count, std::size_t dimensions) {
  std::vector<Bsc> vectors;
  vectors.reserve(count);
  for (std::size_t i = 0; i < count; ++i) {
    vectors.push_back(Bsc::random(dimensions, RandomStream(1).fork(i)));
  }
  return vectors;
}

TEST(Algebra, SmallCasesMatchAHandCalculation) {
  EXPECT_EQ(bind(bsc("1100"), bsc("1010")), bsc("0110"));
  EXPECT_EQ(permute(bsc("11001"), 1), bsc("11100"));
  EXPECT_EQ(permute(bsc("11001"), -6), bsc("10011"));
  EXPECT_EQ(bundle(std::vector{bsc("1010"), bsc("0011")}, bsc("1100")), bsc("1010"));
  EXPECT_EQ(hamming_distance(bsc("1100"), bsc("1011")), 0.75);
  EXPECT_EQ(dot(bsc("1101"), bsc("1011")), 2);
  EXPECT_EQ(dot(Map{{3, -1, 2}}, Map{{1, 1, -4}}), -6);
  EXPECT_DOUBLE_EQ(cosine_similarity(Map{{3, 4}}, Map{{4, 3}}), 24.0 / 25);
  EXPECT_EQ(cosine_similarity(Map{{0, 0}}, Map{{4, 3}}), 0);
}

TEST(Algebra, MapAndBscAreIsomorphicAtAnyLength) {
  for (const std::size_t dimensions : {1, 2, 63, 64, 65, 127, 511, 512, 513, 1000}) {
    const std::vector<Bsc> v = drawn(5, dimensions);
    std::vector<Map> m(v.size());
    std::ranges::transform(v, m.begin(), to_map);
    EXPECT_EQ(to_bsc(bind(m[0], m[1])), bind(v[0], v[1]));
    EXPECT_EQ(to_bsc(bundle(std::span(m).first(4), m[4])), bundle(std::span(v).first(4), v[4]));
    EXPECT_NEAR(cosine_similarity(m[0], m[1]), 1 - 2 * hamming_distance(v[0], v[1]), 1e-12);
    for (const std::ptrdiff_t places : {-700, -64, -1, 0, 1, 63, 64, 65, 512, 999}) {
      EXPECT_EQ(to_bsc(permute(m[0], places)), permute(v[0], places)) << dimensions;
    }
  }
}

TEST(Algebra, RandomDistancesConcentrateAsTheBinomialSays) {
  constexpr std::size_t pairs = 2000;
  for (const std::size_t dimensions : {100, 10'000}) {
    const std::vector<Bsc> v = drawn(2 * pairs, dimensions);
    const double sd = 0.5 / std::sqrt(dimensions);
    double sum = 0;
    double squares = 0;
    for (std::size_t i = 0; i < pairs; ++i) {
      const double z = (hamming_distance(v[2 * i], v[2 * i + 1]) - 0.5) / sd;
      ASSERT_LT(std::abs(z), 6);
      sum += z;
      squares += z * z;
    }
    EXPECT_NEAR(sum / pairs, 0, 4 / std::sqrt(pairs));
    EXPECT_NEAR(squares / pairs, 1, 4 * std::sqrt(2.0 / pairs));
  }
}

TEST(Algebra, ABundleIsAsNearToItsMembersAsTheorySays) {
  // A member of n decides the majority where the others tie: 1/2 - C(n - 1, (n - 1) / 2) / 2^n.
  const std::vector<Bsc> v = drawn(6, 100'000);
  EXPECT_NEAR(hamming_distance(bundle(std::span(v).first(2), v[5]), v[0]), 0.25, 0.006);
  EXPECT_NEAR(hamming_distance(bundle(std::span(v).first(5), v[5]), v[0]), 0.3125, 0.006);
}

TEST(Algebra, BundlingIgnoresOrderAndDoesNotWrapAt70000Vectors) {
  std::vector<Bsc> v(70'000, bsc("110"));
  std::fill_n(v.begin(), 4'000, bsc("011"));
  EXPECT_EQ(bundle(v, bsc("001")), bsc("110"));
  std::vector<Bsc> few = drawn(8, 300);
  const Bsc tie_breaker = few[0];
  const Bsc forward = bundle(few, tie_breaker);
  std::ranges::reverse(few);
  EXPECT_EQ(bundle(few, tie_breaker), forward);
}

TEST(Algebra, DifferentDimensionsAreRefused) {
  EXPECT_THAT(refusal([] { bind(bsc("10"), bsc("101")); }), testing::HasSubstr("2 and 3"));
  EXPECT_THAT(refusal([] { add(Map{{1}}, Map{{1, 2}}); }), testing::HasSubstr("1 and 2"));
}

TEST(ItemMemory, CleansUpTheValueThatIsUnboundFromARecord) {
  ItemMemory memory(10'000, RandomStream(1));
  const std::vector fields{bind(memory.item("capital"), memory.item("Lima")),
                           bind(memory.item("currency"), memory.item("sol")),
                           bind(memory.item("language"), memory.item("Spanish"))};
  const Bsc peru = bundle(fields, memory.item("ties"));
  const auto [name, distance] = memory.clean_up(bind(peru, memory.item("currency")));
  EXPECT_EQ(name, "sol");
  EXPECT_NEAR(distance, 0.25, 0.02);
  memory.store("Peru", peru);
  EXPECT_EQ(memory.clean_up(fields[0]).name, "Peru");
  EXPECT_EQ(ItemMemory(10'000, RandomStream(1)).item("sol"), memory.item("sol"));
}

}  // namespace
}  // namespace hdxbar
