// `hdxbar fit` on tables as laboratories keep them.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include <boost/json.hpp>
#include <cmath>
#include <functional>

#include "hdc/io/files.hpp"
#include "models/device/distribution.hpp"
#include "models/device/distribution_fit.hpp"
#include "models/device/population.hpp"
#include "tests/support/files.hpp"
#include "tests/support/studies.hpp"

namespace hdxbar {
namespace {

using testing::HasSubstr;
using testing::Not;

/// A conductance in uS from a target in uS, a time, and two normal draws: the device's own, and a
/// fresh one.
using MadeUpLaw = std::function<double(double, double, double, double)>;

/// `row` may use the target {0}, the time {1}, the conductance {2}, the device {3}, the level {4},
/// the conductance in siemens {5} and the resistance in kilohms {6}.
std::string lab_rows(const std::vector<double>& targets, const std::vector<double>& times,
                     std::size_t devices, const MadeUpLaw& law,
                     const char* row = "{0},{1},{2:.4f},{3}\n") {
  std::string text;
  std::vector<float> draws(16);
  for (std::size_t device = 0; device < devices * targets.size(); ++device) {
    RandomStream(9).normals(device, draws);
    const std::size_t level = device / devices;
    for (std::size_t k = 0; k < times.size(); ++k) {
      const double g = law(targets[level], times[k], draws[0], draws[k + 1]);
      text += fmt::format(fmt::runtime(row), targets[level], times[k], g, device, level, g * 1e-6,
                          1e3 / g);
    }
  }
  return text;
}

const std::string lab_header = "target (uS),time (s),g (uS),device\n";

double steady(double target, double /*time*/, double own, double /*fresh*/) {
  return target * (1 + 0.05 * own);
}

/// As in RRAM, the spread grows, and low states rise.
double relaxing(double target, double time, double own, double fresh) {
  const double decades = time > 0 ? 1 + std::log10(time) : 0;
  return target + 0.15 * own + (target < 3 ? 0.08 * decades : 0) + 0.3 * std::sqrt(decades) * fresh;
}

class Laboratory : public testing::Test {
 protected:
  /// Fits a table, and returns what was printed, or the error.
  std::string fit(const std::string& table, const std::vector<std::string>& options = {}) {
    const Outcome outcome = command_line(
        std::vector<std::string>{"fit", folder.write("lab.csv", table), "--out", file} + options);
    return outcome.errors + outcome.out;
  }

  DeviceOptions fitted() const { return settings_from({file}).hardware.array.device; }

  /// In uS, from `hdxbar device`.
  MeanAndSd sampled(const std::string& target, const std::string& age = "0") const {
    const boost::json::value read = boost::json::parse(
        command_line({"device", file, "--target", target, "--set", "device.age=" + age, "--json"})
            .out);
    return {read.at("conductance_s").at("mean").to_number<double>() * 1e6,
            read.at("conductance_s").at("sd").to_number<double>() * 1e6};
  }

  ScratchFolder folder;
  std::string file = folder.path("lab.toml");
};

TEST_F(Laboratory, AnOnOffRatioOfThreeStaysOne) {
  EXPECT_THAT(fit(lab_header + lab_rows({3.33, 10}, {1, 100, 1e4}, 30, steady)),
              HasSubstr("an on/off ratio of 3."));
  EXPECT_DOUBLE_EQ(fitted().g_min_s, 3.33e-6);
  EXPECT_NEAR(sampled("0uS").mean, 3.33, 0.09);  // Three standard errors.

  // The same devices, where the table calls the reset state 0.
  fit(lab_header + lab_rows({0, 10}, {1, 100, 1e4}, 30, [](double x, double t, double a, double b) {
        return steady(std::max(x, 3.33), t, a, b);
      }));
  EXPECT_NEAR(fitted().g_min_s, 3.33e-6, 0.09e-6);
}

TEST_F(Laboratory, RelaxationUpwardIsReproducedAsTheTableHasIt) {
  std::vector<double> last;
  const std::string table =
      lab_rows({2, 6, 20}, {0, 1, 100, 1e4}, 60, [&](double x, double t, double a, double b) {
        if (x == 2 && t == 1e4) last.push_back(relaxing(x, t, a, b));
        return relaxing(x, t, a, b);
      });
  EXPECT_THAT(fit(lab_header + table),
              testing::AllOf(HasSubstr("The law is the measured"), Not(HasSubstr("poor"))));
  EXPECT_NEAR(sampled("2uS", "1e4s").mean, mean_and_sd(last).mean, 0.005);
  EXPECT_NEAR(sampled("2uS", "1e4s").sd, mean_and_sd(last).sd, 0.005);

  EXPECT_THAT(fit(lab_header + table, {"--law", "pcm"}),
              HasSubstr("The fit is poor in its spread"));
  EXPECT_THAT(read_file(file), testing::StartsWith("# The fit is poor in its"));
  EXPECT_THAT(fitted().source, HasSubstr("a poor fit"));
}

TEST_F(Laboratory, ColumnsAreNamedAndLevelsStandForTargets) {
  const auto table = [](const std::string& header, const char* row) {
    return header + lab_rows({2, 6, 20}, {0, 1, 100, 1e4}, 40, relaxing, row);
  };
  const std::string levels = table("addr\ttimept\tg\trange\n", "{3}\t{1}\t{5}\t{4}\n");
  EXPECT_THAT(fit(levels), HasSubstr("--column level=NAME"));
  EXPECT_THAT(fit(levels, {"--column", "level=range"}), HasSubstr("--column time=NAME"));
  EXPECT_THAT(fit(levels, {"--column", "level=rang"}), HasSubstr("no column 'rang', only addr"));
  EXPECT_THAT(fit(levels, {"--column", "range"}), HasSubstr("it takes ROLE=NAME"));
  fit(levels, {"--unit", "S", "--column", "level=range", "--column", "time=timept"});
  EXPECT_NEAR(fitted().g_min_s, 2e-6, 0.08e-6);
  EXPECT_NEAR(fitted().g_max_s, 20e-6, 0.08e-6);

  const std::string expected = read_file(file);
  const auto expect_same = [&](const std::string& text, const std::vector<std::string>& options) {
    std::filesystem::remove(file);
    const std::string printed = fit(text, options);
    ASSERT_TRUE(std::filesystem::exists(file)) << printed;
    EXPECT_EQ(read_file(file), expected);
  };
  expect_same(table("Cell,State,t (s),R (kOhm)\n", "{3},L{4},{1},{6}\n"), {});
  expect_same(table("Cell,State,t (s),R\n", "{3},L{4},{1},{6} kΩ\n"), {});
  expect_same(table("cell,level,time,read\n", "{3},{4},{1},{6}\n"),
              {"--column", "conductance=read", "--unit", "kOhm"});
  expect_same(table("", "{3},{4},{1},{2}\n"),
              {"--column", "device=1", "--column", "level=2", "--column", "time=3", "--column",
               "conductance=4", "--unit", "uS"});
  const std::string two_temperatures =
      table("cell,level,time,g_uS,temp_C\n", "{3},{4},{1},{2},25\n") +
      table("", "{3},{4},{1},1,85\n");
  expect_same(two_temperatures, {});
  EXPECT_THAT(fit(two_temperatures, {"--set", "device.temperature=50C"}),
              HasSubstr("readings at 25, 85 C"));
  expect_same(table("cell,level,time,g_uS\n", "{3},{4},{1},{2}\n") + "900,1,1,-9999\n", {});
  expect_same(table("cell,level,time,g_uS\n", "{3},L{4},{1},{2}\n") + "900,L0.,1,1.5\n", {});
  EXPECT_THAT(fit(table("cell,level,time,resistance\n", "{3},{4},{1},{6}\n")),
              HasSubstr("has no unit"));
}

TEST_F(Laboratory, OneReadTimeFewCellsAndNegativeReadingsAreTakenAsTheyAre) {
  const MadeUpLaw noisy = [](double x, double /*t*/, double own, double /*fresh*/) {
    return x + 0.3 * own;
  };
  const std::string printed =
      fit("target (uS),g (uS)\n" + lab_rows({0.5, 10, 20}, {1}, 400, noisy, "{0},{2:.3f}\n") +
          lab_rows({20.1, 20.2, 20.3}, {1}, 3, noisy, "{0},{2:.3f}\n") +
          lab_rows({40}, {1}, 2, noisy, "{0},{2:.3f}\n"));
  for (const char* note : {"read at one time", "readings are below 0", "3 targets were joined",
                           "from 40 uS to 40 uS (1 in all) were left out"})
    EXPECT_THAT(printed, HasSubstr(note));
  EXPECT_DOUBLE_EQ(fitted().g_max_s, 20.2e-6);
  EXPECT_NEAR(sampled("15uS", "1y").mean, 15, 0.045);
  EXPECT_NEAR(sampled("20.2uS").sd, 0.3, 0.03);
}

TEST_F(Laboratory, AnOffsetOfPcmIsWritten) {
  fit(lab_header + lab_rows({5, 10, 15, 20}, {1, 100, 1e4}, 300,
                            [](double x, double t, double own, double fresh) {
                              return (0.9 * x + 0.4 * own) * std::pow(t, -0.05) *
                                     (1 + 0.01 * fresh);
                            }));
  ASSERT_FALSE(fitted().distribution);
  for (const double x : {0.25, 1.0})
    EXPECT_NEAR(value_at(fitted().programming_offset, x), -0.1 * x, 0.004);
}

TEST_F(Laboratory, APoorMeanOrPoorTailsAreStated) {
  const MadeUpLaw rising = [](double x, double t, double own, double /*fresh*/) {
    return x + 0.3 * own + 0.3 * std::log10(t);
  };
  EXPECT_THAT(fit(lab_header + lab_rows({5, 20}, {1, 100, 1e4}, 100, rising), {"--law", "pcm"}),
              HasSubstr("poor in its mean"));
  const std::string heavy = lab_header + lab_rows({10, 20}, {1, 100, 1e4}, 1500,
                                                  [](double x, double, double own, double) {
                                                    return x + 0.1 * own * std::abs(own);
                                                  });
  EXPECT_THAT(fit(heavy, {"--law", "pcm"}), HasSubstr("poor in its tails"));
  EXPECT_THAT(fit(heavy), testing::AllOf(HasSubstr("is the measured"), Not(HasSubstr("poor"))));
}

TEST_F(Laboratory, AHistoryIsRecoveredFromTimesThatJitter) {
  std::string table = lab_header;
  std::vector<float> draws(16);
  for (std::size_t device = 0; device < 2000; ++device) {
    RandomStream(4).normals(device, draws);
    const double late = 1 + 0.05 * RandomStream(5).uniform(device);
    table += fmt::format("10,{0},{1},{4}\n10,{2},{3},{4}\n", late, 10 + draws[0], 1000 * late,
                         9 + std::exp(0.6 * draws[0] + 0.8 * draws[1]), device);
  }
  fit(table);
  ASSERT_TRUE(fitted().distribution);
  EXPECT_THAT(fitted().distribution->correlations,
              testing::ElementsAre(testing::DoubleNear(0.6, 0.045)));
}

TEST_F(Laboratory, DriftBetweenDenseReadingsIsNotTakenForSpread) {
  std::vector<double> times(15);
  for (std::size_t k = 0; k < times.size(); ++k) times[k] = std::pow(2, k);
  const MadeUpLaw drifting = [](double x, double t, double own, double fresh) {
    return x * (1 + 0.01 * own + 0.005 * fresh) * std::pow(t, -0.1);
  };
  std::string table = lab_header + lab_rows({10, 20}, times, 200, drifting);
  for (double& time : times) time *= 1.4;
  table += lab_rows({10, 20}, times, 200, drifting);
  EXPECT_THAT(fit(table, {"--law=pcm"}), Not(HasSubstr("poor")));
  fit(table, {"--law=measured"});
  EXPECT_EQ(fitted().first_read_s, 1);
  const MeanAndSd read = sampled("20uS", "99s");
  EXPECT_NEAR(read.mean / (20 * std::pow(100, -0.1)), 1, 0.003);
  EXPECT_NEAR(read.sd / read.mean / std::hypot(0.01, 0.005), 1, 0.15);
}

TEST(MeasuredChip, IsIdealUnderIdealAndIsExplained) {
  const auto result = [](const std::vector<std::string>& words, const char* option = "--json") {
    return command_line(std::vector<std::string>{"run", option} +
                        as_arguments(small_problem + words))
        .out;
  };
  const boost::json::value ideal = boost::json::parse(result({"rram", "ideal", "device.age=1d"}));
  EXPECT_EQ(ideal.at("hardware").at("loss").at("mean").to_number<double>(), 0);
  const std::string explained = result({"rram", "device.age=1d"}, "--explain");
  EXPECT_THAT(explained, testing::AllOf(HasSubstr("programming noise"), HasSubstr("drift"),
                                        Not(HasSubstr("read noise"))));
}

TEST(MeasuredChip, ARefreshMakesItsDevicesYoungAgain) {
  const auto spread = [](const std::vector<std::string>& words) {
    const Outcome outcome =
        command_line(std::vector<std::string>{"device", "rram", "--target=20uS", "--json"} +
                     as_arguments(words));
    return boost::json::parse(outcome.out).at("conductance_s").at("sd").to_number<double>();
  };
  const double young = spread({"device.age=1s"});
  EXPECT_NEAR(spread({"device.age=3601s", "array.refresh_interval=1h"}) / young, 1, 0.01);
  EXPECT_GT(spread({"device.age=3601s"}) / young, 1.2);
}

TEST(StoredDevice, HasTheStatisticsThatItHadInTheFirstRelease) {
  const std::string file = HDXBAR_SOURCE_DIR "/tests/stored/device-1.toml";
  // What `hdxbar device` of that release printed.
  for (const auto& [target, age, mean_s, sd_s] : {
           std::tuple{"0uS", "device.age=0s", 1.5700665e-07, 2.2971919e-07},
           {"12uS", "device.age=1h", 8.2226599e-06, 7.8678860e-07},
           {"30uS", "device.age=1y", 1.6515691e-05, 2.6963441e-06},
       }) {
    const boost::json::value read = boost::json::parse(
        command_line({"device", file, "--target", target, "--set", age, "--json"}).out);
    EXPECT_NEAR(read.at("conductance_s").at("mean").to_number<double>() / mean_s, 1, 1e-6);
    EXPECT_NEAR(read.at("conductance_s").at("sd").to_number<double>() / sd_s, 1, 1e-6);
  }
}

}  // namespace
}  // namespace hdxbar
