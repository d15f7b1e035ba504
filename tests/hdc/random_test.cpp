#include "hdc/random.hpp"

#include <Random123/threefry.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <numbers>
#include <set>

#include "hdc/simd/random.hpp"
#include "tests/support/targets.hpp"

namespace hdxbar {
namespace {

/// The generator's own authors' code, at the address of one entry of a line.
threefry4x32_ctr_t library_words(const RandomStream& stream, std::uint32_t line, std::uint32_t i) {
  const auto& key = stream.key();
  return threefry4x32_R(13, {{i / 64 * 16 + i % 16, line, 0, 0}},
                        {{key[0], key[1], key[2], key[3]}});
}

TEST(RandomStream, UniformsEqualRandom123OnEveryTarget) {
  const RandomStream stream = RandomStream(7).fork("test");
  on_every_target([&] {
    std::vector<float> drawn(777);
    stream.uniforms(5, drawn);
    for (std::uint32_t i = 0; i < drawn.size(); ++i) {
      const std::uint32_t word = library_words(stream, 5, i).v[i / 16 % 4];
      ASSERT_EQ(drawn[i], ((word >> 9U) + 0.5) / (1U << 23U)) << i;
    }
  });
}

double box_muller(const RandomStream& stream, std::uint32_t line, std::uint32_t i) {
  const threefry4x32_ctr_t words = library_words(stream, line, i);
  const std::uint32_t first = words.v[i / 32 % 2 * 2];
  const std::uint32_t second = words.v[i / 32 % 2 * 2 + 1];
  const double radius = std::sqrt(-2 * std::log(((first >> 1U) + 0.5) * 0x1p-31));
  const double angle = 2 * std::numbers::pi * ((second >> 1U) * 0x1p-32 - 0.25);
  const double mirror = second % 2 == 0 ? 1 : -1;
  return radius * (i / 16 % 2 == 0 ? mirror * std::cos(angle) : std::sin(angle));
}

TEST(RandomStream, NormalsEqualBoxMullerInDoublePrecisionOnEveryTarget) {
  const RandomStream stream(3);
  on_every_target([&] {
    std::vector<float> drawn(5000);
    stream.normals(9, drawn);
    for (std::uint32_t i = 0; i < drawn.size(); ++i) {
      ASSERT_NEAR(drawn[i], box_muller(stream, 9, i), 2e-5) << i;
    }
  });
}

TEST(RandomStream, NormalsOfManyShortLinesEqualBoxMullerOnEveryTarget) {
  std::vector<RandomLine> lines(7);
  for (std::uint32_t i = 0; i < lines.size(); ++i) lines[i] = {RandomStream(i / 2).key(), i};
  on_every_target([&] {
    for (const std::uint32_t length : {32, 64, 96, 288}) {
      std::vector<float> drawn(lines.size() * length);
      draw_normals(lines, length, drawn.data());
      for (std::uint32_t i = 0; i < drawn.size(); ++i) {
        const std::uint32_t line = i / length;
        ASSERT_NEAR(drawn[i], box_muller(RandomStream(line / 2), line, i % length), 1e-3) << i;
      }
    }
  });
}

TEST(RandomStream, NormalsPassAKolmogorovSmirnovTest) {
  std::vector<float> drawn(200000);
  RandomStream(1).normals(0, drawn);
  std::ranges::sort(drawn);
  const auto count = static_cast<double>(drawn.size());
  double distance = 0;
  for (std::size_t i = 0; i < drawn.size(); ++i) {
    const double expected = std::erfc(-drawn[i] / std::numbers::sqrt2) / 2;
    distance = std::max(distance, std::abs(expected - static_cast<double>(i) / count));
  }
  EXPECT_LT(distance, 1.63 / std::sqrt(count));  // The 1% critical value.
}

TEST(RandomStream, AShorterLineIsThePrefixOfALongerOne) {
  const RandomStream stream(2);
  on_every_target([&] {
    std::vector<float> full(2048);
    stream.normals(1, full);
    for (std::size_t length = 1; length <= full.size(); ++length) {
      std::vector<float> part(length);
      stream.normals(1, part);
      ASSERT_TRUE(std::equal(part.begin(), part.end(), full.begin())) << length;
    }
  });
}

TEST(RandomStream, SeedsAndForksGiveDifferentNumbers) {
  const RandomStream root(1);
  const std::set<std::uint64_t> draws{root.bits(0),
                                      root.bits(1),
                                      RandomStream(2).bits(0),
                                      root.fork("ab").bits(0),
                                      root.fork("ba").bits(0),
                                      root.fork(0).bits(0),
                                      root.fork(1).bits(0),
                                      root.fork(0).fork(1).bits(0),
                                      root.fork(1).fork(0).bits(0)};
  EXPECT_EQ(draws.size(), 9U);
}

TEST(RandomStream, EveryOrderOfThreeIsEquallyLikely) {
  std::map<std::vector<std::size_t>, int> counts;
  for (std::uint64_t i = 0; i < 6000; ++i) ++counts[RandomStream(i).permutation(3)];
  ASSERT_EQ(counts.size(), 6U);
  for (const auto& [order, count] : counts) EXPECT_NEAR(count, 1000, 4 * 28.9);
}

}  // namespace
}  // namespace hdxbar
