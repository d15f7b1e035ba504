#include <fmt/format.h>
#include <gmock/gmock.h>

#include <boost/json.hpp>
#include <cmath>

#include "models/device/population.hpp"
#include "tests/support/files.hpp"
#include "tests/support/studies.hpp"

namespace hdxbar {
namespace {

using testing::HasSubstr;

// A made-up device, unlike any that ships, with g_max = 40 uS and t0 = 10 s.
double programming_us(double x) { return 0.5 + 2 * x - x * x; }
double drift_mean(double x) { return std::clamp(0.03 - 0.02 * std::log(x), 0.04, 0.09); }
double drift_sd(double x) { return 0.016 - 0.008 * x; }
double flicker(double x) { return 0.006 / std::sqrt(x); }

/// Rows of target and conductance in uS, time in s, and device, drawn by the published formulas.
std::string measured(std::size_t devices, const char* row, bool read_once = false) {
  std::string text;
  std::vector<float> draws(3 * 8);
  for (std::size_t device = 0; device < 8 * devices; ++device) {
    const double x = static_cast<double>(1 + device % 8) / 8;
    RandomStream(5).normals(device, draws);
    for (std::size_t k = 0; k < 8; ++k) {
      const std::size_t own = read_once ? 3 * k : 0;
      const double programmed = std::max(0.0, 40 * x + programming_us(x) * draws[own]);
      const double nu = std::abs(drift_mean(x) + drift_sd(x) * draws[own + 1]);
      const double t = 10 * std::pow(4, k);
      const double noise = flicker(programmed / 40) * std::sqrt(std::log((t + 250e-9) / 500e-9));
      text +=
          fmt::format(fmt::runtime(row), 40 * x, t,
                      programmed * std::pow(t / 10, -nu) * (1 + noise * draws[3 * k + 2]), device);
    }
  }
  return text;
}

TEST(Fit, RecoversKnownParametersWithinFivePercent) {
  const ScratchFolder folder;
  const std::string table =
      folder.write("lab.csv", "target (uS),time (s),conductance (uS),device\n" +
                                  measured(3000, "{},{},{:.4f},{}\n"));
  const Outcome outcome = command_line({"fit", table, "--json", "--out", folder.path("lab.toml")});
  ASSERT_EQ(outcome.errors, "");
  const boost::json::value report = boost::json::parse(outcome.out);
  for (const boost::json::value& level : report.at("levels").as_array()) {
    EXPECT_LT(level.at("mean_error").to_number<double>(), 0.005);
    EXPECT_LT(level.at("sd_error").to_number<double>(), 0.05);
  }
  const DeviceOptions device =
      settings_from({"single-shot", folder.path("lab.toml")}).hardware.array.device;
  EXPECT_EQ(device.g_max_s, 40e-6);
  EXPECT_EQ(device.first_read_s, 10);
  EXPECT_EQ(device.states, 0U);
  for (int sixteenths = 2; sixteenths <= 16; ++sixteenths) {
    const double x = sixteenths / 16.0;
    SCOPED_TRACE(x);
    EXPECT_NEAR(40 * value_at(device.programming_sd, x) / programming_us(x), 1, 0.05);
    EXPECT_NEAR(value_at(device.drift_mean, x) / drift_mean(x), 1, 0.05);
    EXPECT_NEAR(value_at(device.drift_sd, x) / drift_sd(x), 1, 0.05);
    EXPECT_NEAR(value_at(device.flicker, x) / flicker(x), 1, 0.05);
  }
}

TEST(Fit, WithoutDevicesItStillMatchesTheMeanAndSpread) {
  const ScratchFolder folder;
  const Outcome outcome =
      command_line({"fit", folder.write("lab.txt", measured(1000, "{}\t{}\t{:.4f}\n", true)),
                    "--unit", "uS", "--json"});
  const boost::json::value report = boost::json::parse(outcome.out);
  EXPECT_THAT(serialize(report.at("notes")), HasSubstr("Without a device column"));
  for (const boost::json::value& level : report.at("levels").as_array()) {
    EXPECT_NEAR(level.at("drift_mean").to_number<double>() /
                    drift_mean(level.at("target_s").to_number<double>() / 40e-6),
                1, 0.05);
    EXPECT_LT(level.at("mean_error").to_number<double>(), 0.005);
    EXPECT_LT(level.at("sd_error").to_number<double>(), 0.05);
  }
}

TEST(Fit, ATableAsASpreadsheetSavesItGivesTheSameFit) {
  const ScratchFolder folder;
  const auto fitted = [&](const std::string& text) {
    const Outcome outcome = command_line({"fit", folder.write("lab.csv", text)});
    return outcome.errors + outcome.out.substr(0, outcome.out.find("\nNote"));
  };
  const std::string clean =
      fitted("target_uS,time,conductance_uS,device\n" + measured(10, "{},{},{:.2f},{}\n"));
  ASSERT_THAT(clean, HasSubstr("[device]"));
  std::string german = measured(10, "d{3};{1};{2:.2f};{0};\r\n");
  std::ranges::replace(german, '.', ',');
  EXPECT_EQ(
      fitted("\xEF\xBB\xBFWafer 7\r\n\r\nDevice ID;Time [s];G [µS];Target conductance [µS];\r\n" +
             german),
      clean);
  EXPECT_EQ(fitted("target,time,conductance,device\n" + measured(10, "{} uS,{}s,{:.2f}uS,{}\n")),
            clean);

  EXPECT_THAT(fitted("target,time,conductance\n" + measured(10, "{},{},{:.2f}\n")),
              HasSubstr("line 2: '5' in column 1 ('target') has no unit"));
  EXPECT_THAT(fitted("target_uS,time (fortnights),g_uS\n5,1,2\n"),
              HasSubstr("unknown unit 'fortnights'"));
  EXPECT_EQ(fitted("TARGET (US),TIME_S_ELAPSED,G_US,DEVICE\n" + measured(10, "{},{},{:.2f},{}\n")),
            clean);
  EXPECT_THAT(fitted("target_uS,time_m,g_uS\n5,1,2\n"), HasSubstr("unknown unit 'm'"));
  EXPECT_THAT(fitted("Target (U S),time,g_uS\n5,1,2\n"), HasSubstr("unknown unit 'U'"));
  EXPECT_THAT(fitted("target_uS,time,current\n5,1,2\n"), HasSubstr("no column 'conductance'"));
  EXPECT_THAT(fitted("target_uS,time,g_uS\n5,1,2\n5,2,2\n"), HasSubstr("needs at least 8 devices"));
}

}  // namespace
}  // namespace hdxbar
