#include <gmock/gmock.h>

#include <cmath>

#include "tests/support/studies.hpp"

namespace hdxbar {
namespace {

using Words = std::vector<std::string>;

std::map<std::string, ProductError> errors_of(const Words& words) {
  return Bench(Words{"ideal"} + small_problem + words).run().record.array_errors;
}

TEST(Precision, ThreeBitsAreAnEighthOfSixDeviations) {
  // Rounding to steps of 6/8 leaves an error whose square is 1/12 of a step's.
  const ProductError error{.squared_signal = 1, .squared_error = 0.75 * 0.75 / 12};
  EXPECT_NEAR(error.effective_bits(), 3, 1e-12);
  EXPECT_EQ((ProductError{.squared_signal = 1}).effective_bits(), 24);
}

TEST(Precision, AnArrayThatConductsNothingHasNoBits) {
  EXPECT_NEAR(errors_of({"device.stuck_low=100%"}).at("item_memory").effective_bits(), 0, 1e-6);
}

TEST(Precision, ProgrammingNoiseGivesTheErrorOfItsWeights) {
  // The base has a deviation of g_max / 3. Both devices of a pair miss by 1% of g_max, but the idle
  // one is cut at zero, which halves its mean square.
  const auto errors = errors_of({"device.programming_noise=true", "device.programming_sd=1%",
                                 "array.drift_compensation=none"});
  EXPECT_NEAR(errors.at("item_memory").relative(), 0.03 * std::sqrt(1.5), 0.003);
  EXPECT_LT(errors_of({}).at("item_memory").relative(), 1e-5);
}

TEST(Precision, EachBitOfAConverterIsAnEffectiveOne) {
  const auto with_bits = [](const std::string& bits) {
    return errors_of({"adc.quantise=true", "adc.headroom=100%", "adc.bits=" + bits});
  };
  const auto coarse = with_bits("8");
  const auto fine = with_bits("10");
  for (const std::string array : {"item_memory", "associative_memory"})
    EXPECT_NEAR(fine.at(array).effective_bits() - coarse.at(array).effective_bits(), 2, 0.3);
}

TEST(Precision, DriftCountsUnlessItIsCompensated) {
  // One exponent for all: (1 + 1980 / 20)^-0.05 = 0.794 of each conductance is left.
  const Words drift{"device.drift=true", "device.drift_mean=0.05", "device.drift_sd=0",
                    "device.age=1980s"};
  EXPECT_NEAR(
      errors_of(drift + Words{"array.drift_compensation=none"}).at("item_memory").relative(), 0.206,
      0.002);
  EXPECT_LT(errors_of(drift).at("item_memory").relative(), 0.002);
}

}  // namespace
}  // namespace hdxbar
