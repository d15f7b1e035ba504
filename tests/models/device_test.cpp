#include <gtest/gtest.h>

#include <cmath>
#include <numbers>

#include "models/device/population.hpp"
#include "models/simd/device.hpp"
#include "tests/support/studies.hpp"
#include "tests/support/targets.hpp"
#include "workloads/table/table.hpp"

namespace hdxbar {
namespace {

DeviceOptions device_with(const std::vector<std::string>& words) {
  return settings_from(words).hardware.array.device;
}

std::vector<float> draw_patch(const DeviceOptions& device, float target) {
  const std::vector<float> targets(patch_devices, target);
  std::vector<float> conductances(patch_devices);
  std::vector<float> variances(patch_devices);
  DevicePopulation(device, RandomStream(1)).draw(0, targets, conductances, variances);
  return conductances;
}

TEST(Device, MatchesFourMillionDevicesFromAihwkit) {
  struct Row {
    double target_us;
    const char* age;
    double mean_us, sd_us;
  };
  for (const Row& row : std::vector<Row>{{0, "0", 0.107, 0.186},
                                         {0, "1d", 0.051, 0.100},
                                         {0, "1y", 0.032, 0.074},
                                         {5, "0", 5.000, 0.804},
                                         {5, "1d", 3.331, 0.713},
                                         {5, "1y", 2.524, 0.706},
                                         {12.5, "0", 12.500, 1.195},
                                         {12.5, "1d", 8.312, 1.028},
                                         {12.5, "1y", 6.252, 0.991},
                                         {25, "0", 25.000, 1.401},
                                         {25, "1d", 16.626, 1.513},
                                         {25, "1y", 12.504, 1.650}}) {
    SCOPED_TRACE(testing::Message() << row.target_us << " uS at " << row.age);
    const ConductanceStatistics found =
        sample_conductance(device_with({std::string("device.age=") + row.age}),
                           row.target_us * 1e-6, 1 << 20, RandomStream(1));
    EXPECT_NEAR(found.mean_s * 1e6, row.mean_us, std::max(0.003, row.mean_us / 100));
    EXPECT_NEAR(found.sd_s * 1e6, row.sd_us, std::max(0.003, row.sd_us / 100));
  }
}

TEST(Device, EveryPresetMatchesAihwkitsFunctions) {
  const Table table = read_table(HDXBAR_SOURCE_DIR "/tests/models/aihwkit_devices.csv");
  ASSERT_EQ(table.rows, 54U);
  for (std::size_t row = 0; row < table.rows; ++row) {
    SCOPED_TRACE(table.where(row));
    const ConductanceStatistics found =
        sample_conductance(device_with({table.text(row, 0), "device.age=" + table.text(row, 2)}),
                           *table.number(row, 1) * 1e-6, 1 << 21, RandomStream(row));
    const double sd_us = *table.number(row, 4);
    // Four and a half standard errors of the difference; skewed rows have a wider one in the
    // spread.
    EXPECT_NEAR(found.mean_s * 1e6, *table.number(row, 3), 0.0045 * sd_us);
    EXPECT_NEAR(found.sd_s * 1e6, sd_us, 0.01 * sd_us);
  }
}

TEST(Device, TheSimdCodeEqualsThePublishedFormulasOnEveryTarget) {
  const DeviceOptions device = device_with({"device.age=1d"});
  std::vector<float> targets(patch_devices);
  for (std::size_t i = 0; i < targets.size(); ++i)
    targets[i] = i < 32 ? 0 : static_cast<float>(i) / 1023;
  Matrix<float> draws(3, patch_devices);
  for (std::size_t i = 0; i < 3; ++i) RandomStream(2).normals(i, draws.row(i));
  const double t = 86400 + 20;
  const double band = std::sqrt(std::log((t + 250e-9) / 500e-9));
  const PcmParameters law{FloatCurve(device.programming_offset),
                          FloatCurve(device.programming_sd),
                          FloatCurve(device.drift_mean),
                          FloatCurve(device.drift_sd),
                          FloatCurve(device.flicker),
                          FloatCurve(device.read_sd),
                          static_cast<float>(std::log2(t / 20)),
                          static_cast<float>(band),
                          0,
                          0};
  on_every_target([&] {
    std::vector<float> found(patch_devices);
    realise_devices(law, targets, {draws.row(0), draws.row(1), draws.row(2)}, found, {});
    for (std::size_t i = 0; i < targets.size(); ++i) {
      const double x = targets[i];
      const double ln_x = std::log(std::max(x, 1e-7));
      const double programmed =
          std::max(0.0, 25 * x + (0.26348 + 1.9650 * x - 1.1731 * x * x) * draws(0, i));
      const double nu = std::abs(std::clamp(0.0244 - 0.0155 * ln_x, 0.049, 0.1) +
                                 std::clamp(-0.0059 - 0.0125 * ln_x, 0.008, 0.045) * draws(1, i));
      const double q = std::min(0.2, 0.0088 / std::max(std::pow(programmed / 25, 0.65), 1e-3));
      const double read =
          std::max(0.0, programmed * std::pow(t / 20, -nu) * (1 + q * band * draws(2, i)));
      ASSERT_NEAR(25 * found[i], read, 1e-5 * (read + 1)) << i;
    }
  });
}

TEST(Device, PerReadMomentsAreThoseOfAClippedGaussian) {
  // A mean of 0.1 and a spread of 0.2: z = 0.5, where Phi = 0.691462 and phi = 0.352065.
  const DeviceOptions device = device_with(
      {"ideal", "device.read_noise=per-read", "device.flicker=0", "device.read_sd=0.2"});
  const double mean = 0.1 * 0.691462 + 0.2 * 0.352065;
  const double square = (0.01 + 0.04) * 0.691462 + 0.1 * 0.2 * 0.352065;
  on_every_target([&] {
    const std::vector<float> targets(16, 0.1F);
    std::vector<float> means(16);
    std::vector<float> variances(16);
    DevicePopulation(device, RandomStream(1)).draw(0, targets, means, variances);
    EXPECT_NEAR(means[15], mean, 1e-6);
    EXPECT_NEAR(variances[15], square - mean * mean, 1e-6);
  });
}

TEST(Device, NothingDriftsAtAgeZero) {
  EXPECT_EQ(draw_patch(device_with({"device.read_noise=off"}), 0.5F),
            draw_patch(device_with({"device.read_noise=off", "device.drift=false"}), 0.5F));
}

TEST(Device, EachDeviceKeepsItsDriftExponentAndItsProgrammingError) {
  const auto at = [](const std::string& age, const std::string& noise) {
    return draw_patch(device_with({"device.read_noise=off", "device.age=" + age,
                                   "device.programming_noise=" + noise}),
                      0.5F);
  };
  const auto fresh = at("0", "true");
  const auto sooner = at("180", "true");
  const auto later = at("1980", "true");
  const auto drift_alone = at("1980", "false");
  for (std::size_t i = 0; i < fresh.size(); ++i) {
    // t / t0 is 10 and then 100.
    ASSERT_NEAR(later[i] / fresh[i], std::pow(sooner[i] / fresh[i], 2), 1e-5);
    ASSERT_NEAR(later[i] / fresh[i], drift_alone[i] / 0.5, 1e-5);
    ASSERT_LT(later[i], fresh[i]);
  }
}

TEST(Device, ConductanceFollowsArrhenius) {
  const DeviceOptions device = device_with({"ideal", "device.temperature=85C"});
  const double per_ev = (1 / 300.0 - 1 / 358.15) / 8.617333e-5;
  EXPECT_NEAR(draw_patch(device, 1)[0], std::exp(0.03 * per_ev), 1e-5);
  EXPECT_NEAR(draw_patch(device, 0.1F)[0], 0.1 * std::exp((0.275 + 0.03) / 2 * per_ev), 1e-5);
}

TEST(Device, TheFactorizersHasTheSpreadOfItsSource) {
  const auto found = [](const std::string& noise) {
    return sample_conductance(device_with({"factorizer", "device.read_noise=" + noise}), 5e-6,
                              1 << 20, RandomStream(1));
  };
  EXPECT_NEAR(found("off").mean_s, 5e-6, 0.03e-6);
  EXPECT_NEAR(found("off").sd_s, 1.164e-6, 0.03e-6);
  EXPECT_NEAR(found("frozen").sd_s, std::hypot(1.164e-6, 0.395e-6), 0.03e-6);
}

}  // namespace
}  // namespace hdxbar
