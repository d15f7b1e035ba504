#include <fmt/format.h>
#include <fmt/ranges.h>
#include <gmock/gmock.h>

#include <cmath>
#include <numeric>

#include "models/device/distribution_fit.hpp"
#include "models/device/population.hpp"
#include "models/simd/quantiles.hpp"
#include "tests/support/files.hpp"
#include "tests/support/studies.hpp"
#include "tests/support/targets.hpp"

namespace hdxbar {
namespace {

/// A device of 10 uS, read at 1 s times each power of 100. After k of those steps, the target x
/// reads x + 0.2 + 0.02 k + s z, where s is 0.01 (1 + k) below the median and 3 times that above.
/// Its scores at the steps k and k + 1 have the correlation 0.9 - 0.1 k.
DeviceOptions skewed_device(std::size_t ages = 3) {
  Distribution table{.targets = {0, 1}};
  for (std::size_t k = 0; k < ages; ++k) {
    table.ages_s.push_back(std::pow(100, k) - 1);
    if (k + 1 < ages) table.correlations.push_back(0.9 - 0.1 * static_cast<double>(k));
  }
  for (std::size_t row = 0; row < 2 * ages; ++row) {
    const auto k = static_cast<double>(row % ages);
    Quantiles& quantiles = table.quantiles.emplace_back();
    for (std::size_t i = 0; i < quantile_count; ++i) {
      const double z = score_of(i);
      quantiles[i] =
          table.targets[row / ages] + 0.2 + 0.02 * k + (1 + k) * (z < 0 ? 0.01 : 0.03) * z;
    }
  }
  validate(table);
  return {DeviceFigures{.g_max_s = 10e-6,
                        .first_read_s = 1,
                        .distribution = std::make_shared<const Distribution>(table)}};
}

std::vector<double> cells_of(DeviceOptions device, double age_s, float target = 0.5F,
                             std::uint64_t writing = 0) {
  device.age_s = age_s;
  const DevicePopulation population(device, RandomStream(3), writing);
  PatchValues targets;
  targets.fill(target);
  std::vector<double> cells;
  for (std::size_t patch = 0; patch < 64; ++patch) {
    PatchValues drawn;
    population.draw(patch, targets, drawn, {});
    cells.insert(cells.end(), drawn.begin(), drawn.end());
  }
  return cells;
}

/// The normal scores of the cells of skewed_device() at the target 0.5, after `k` steps.
std::vector<double> scores_of(std::vector<double> cells, double k) {
  for (double& cell : cells) {
    const double above = cell - 0.7 - 0.02 * k;
    cell = above / ((1 + k) * (above < 0 ? 0.01 : 0.03));
  }
  return cells;
}

double mean_product(const std::vector<double>& first, const std::vector<double>& second) {
  return std::inner_product(first.begin(), first.end(), second.begin(), 0.0) /
         static_cast<double>(first.size());
}

TEST(MeasuredLaw, HasTheTablesSkewedDistributionAtAndBetweenItsAges) {
  for (const double k : {0.0, 0.5, 1.0, 1.25, 2.0}) {
    const std::vector<double> scores =
        scores_of(cells_of(skewed_device(), std::pow(100, k) - 1), k);
    for (const auto& [score, share] :
         {std::pair{-3.0, 0.00135}, {-1.0, 0.15866}, {0.0, 0.5}, {2.0, 0.97725}, {3.0, 0.99865}}) {
      const auto below = std::ranges::count_if(scores, [&](double own) { return own < score; });
      EXPECT_NEAR(static_cast<double>(below) / 65536, share,
                  4 * std::sqrt(share * (1 - share) / 65536))
          << k << ' ' << score;
    }
  }
}

TEST(MeasuredLaw, ACellsHistoryIsAMarkovChainWithTheTablesCorrelations) {
  std::vector<std::vector<double>> scores;
  for (std::size_t step = 0; step < 6; ++step) {
    const auto k = static_cast<double>(step);
    scores.push_back(scores_of(cells_of(skewed_device(6), std::pow(100, k) - 1), k));
    double expected = 1;
    for (std::size_t earlier = step + 1; earlier-- > 0;) {
      EXPECT_NEAR(mean_product(scores[earlier], scores[step]), expected, 0.025) << earlier << step;
      expected *= 1 - 0.1 * static_cast<double>(earlier);
    }
  }
  // No cell jumps at one of the table's ages, and a new writing starts afresh.
  EXPECT_THAT(cells_of(skewed_device(6), 98.99),
              testing::Pointwise(testing::DoubleNear(1e-4), cells_of(skewed_device(6), 99.01)));
  EXPECT_NEAR(mean_product(scores[0], scores_of(cells_of(skewed_device(6), 0, 0.5F, 1), 0)), 0,
              0.016);
}

TEST(MeasuredLaw, MeanAndVarianceKeepTheirSlopesBeyondTheLastAge) {
  // For slopes of 1 and 3, the mean is 2 / sqrt(2 pi) and the variance 5 - 2 / pi.
  const double lift = 0.01 * 0.79788;
  const double variance = 1e-4 * 4.36338;
  const MeanAndSd found = hdxbar::mean_and_sd(cells_of(skewed_device(), 1e6 - 1));
  EXPECT_NEAR(found.mean, 0.76 + 4 * lift, 0.0013);
  EXPECT_NEAR(found.sd / std::sqrt(variance * (9 + (9 - 4))), 1, 0.015);
}

TEST(MeasuredLaw, MomentsOfAClippedGaussianAreThoseOfTheory) {
  Quantiles quantiles;
  for (std::size_t i = 0; i < quantile_count; ++i) quantiles[i] = score_of(i);
  EXPECT_NEAR(hdxbar::mean_and_sd(quantiles).mean, 0.398942, 1e-6);  // 1 / sqrt(2 pi)
  EXPECT_NEAR(hdxbar::mean_and_sd(quantiles).sd, 0.583819, 1e-6);    // sqrt(1 / 2 - 1 / (2 pi))
}

TEST(MeasuredLaw, EachEffectWorksAlone) {
  DeviceOptions device = skewed_device();
  const std::vector<double> first = cells_of(device, 0);
  const std::vector<double> last = cells_of(device, 9999);
  device.drift = false;
  EXPECT_EQ(cells_of(device, 9999), first);
  device.programming_noise = false;
  EXPECT_THAT(cells_of(device, 9999), testing::Each(0.5));
  device.drift = true;
  const std::vector<double> drifted = cells_of(device, 9999);
  for (std::size_t i = 0; i < 2000; ++i) ASSERT_NEAR(drifted[i], 0.5 + last[i] - first[i], 1e-6);

  device.stuck_high = 0.1;
  EXPECT_NEAR(static_cast<double>(std::ranges::count(cells_of(device, 9999), 1.0)), 6554, 310);
  device.stuck_high = 0;
  device.temperature_k = 350;
  device.activation_reset_ev = device.activation_set_ev = 0.1;
  EXPECT_NEAR(cells_of(device, 0)[0], 0.5 * std::exp(0.1 * (1 / 300.0 - 1 / 350.0) / 8.617333e-5),
              1e-5);
}

TEST(MeasuredLaw, TheLookUpEqualsAPlainLoopOnEveryTarget) {
  DeviationTable table{0.25F, 512, std::vector<float>(DeviationTable::rows * quantile_count)};
  RandomStream(1).normals(0, table.deviations);
  std::vector<float> targets(512);
  std::vector<float> draws(512);
  RandomStream(2).uniforms(0, targets);
  RandomStream(3).normals(0, draws);
  on_every_target([&] {
    std::vector<float> scores(512, 0.5F);
    std::vector<float> found(512);
    add_weighted(2, draws, scores);
    look_up_conductances(table, targets, scores, found);
    for (std::size_t i = 0; i < 512; ++i) {
      const double place = (0.5 + 2.0 * draws[i] + 4) * 2;
      const double column = std::clamp(std::floor(place), 0.0, 15.0);
      const double row = std::clamp(std::round((targets[i] - 0.25) * 512), 0.0, 256.0);
      const float* pair = &table.deviations[static_cast<std::size_t>(row * 17 + column)];
      ASSERT_NEAR(found[i],
                  std::max(0.0, targets[i] + pair[0] + (place - column) * (pair[1] - pair[0])),
                  1e-4);
    }
  });
}

TEST(MeasuredLaw, AFaultyTableIsRefusedWithItsCause) {
  const ScratchFolder folder;
  const auto refused = [&](const std::string& axes, const std::string& quantiles) {
    const std::string file = folder.write(
        "lab.toml", fmt::format("[device.distribution]\n{}\nquantiles = [{}]\n", axes, quantiles));
    return refusal([&] { settings_from({file}); });
  };
  using testing::HasSubstr;
  const std::string row = fmt::format("{}", fmt::join(std::vector(17, 0.5), ","));
  const std::string axes = "targets = [1]\nages_s = [0]";
  EXPECT_EQ(refused(axes, row), "no error");
  EXPECT_THAT(refused(axes, row + ",1"),
              HasSubstr("lab.toml:1: device.distribution: quantiles has 18"));
  EXPECT_THAT(refused(axes, "1" + row), HasSubstr("row 1 of quantiles must ascend"));
  EXPECT_THAT(refused(axes, row + "," + row), HasSubstr("1 targets and 1 ages need 1"));
  EXPECT_THAT(refused("targets = [25]\nages_s = [0]", row), HasSubstr("shares of g_max"));
  EXPECT_THAT(refused("targets = [1]\nages_s = [5]", row), HasSubstr("the first is 0"));
  EXPECT_THAT(refused("targets = [1]\nages_s = [0, 1]", row), HasSubstr("correlations must be 1"));
  EXPECT_THAT(refused(axes + "\ntimes = [0]", row), HasSubstr("'times' is unknown"));
}

}  // namespace
}  // namespace hdxbar
