#include <gmock/gmock.h>

#include <boost/json.hpp>
#include <cmath>

#include "models/array/cells.hpp"
#include "tests/support/files.hpp"
#include "tests/support/studies.hpp"
#include "tests/support/targets.hpp"

namespace hdxbar {
namespace {

using Arguments = std::vector<std::string>;
using testing::HasSubstr;

/// The mean conductance, as a share of g_max, of RESET devices that have only this effect.
double reset_share(const Arguments& words) {
  const ArrayOptions array =
      settings_from(Arguments{"ideal", "device.crystallisation=true"} + words).hardware.array;
  return sample_conductance(device_at(array, array.device.age_s), 0, 1 << 17, RandomStream(1))
             .mean_s /
         25e-6;
}

/// The mean over lognormal retention times of Avrami's crystallised share, by the trapezoidal rule.
double expected_share(double used) {
  double sum = 0;
  for (int i = -600; i <= 600; ++i) {
    const double z = i / 100.0;
    sum += std::exp(-z * z / 2) * (1 - std::exp2(-std::pow(used * std::exp(0.5 * z), 3)));
  }
  return sum / 100 / std::sqrt(2 * std::numbers::pi);
}

TEST(Crystallisation, TenYearsLeaveDevicesIntactAt55CAndEraseThemAt150C) {
  on_every_target([] {
    EXPECT_LT(reset_share({"device.age=10y", "device.storage_temperature=55C"}), 1e-6);
    EXPECT_NEAR(reset_share({"device.age=10y", "device.storage_temperature=85C"}),
                expected_share(1), 0.004);
    EXPECT_GT(reset_share({"device.age=10y", "device.storage_temperature=150C"}), 0.9999);
  });
}

TEST(Crystallisation, FollowsArrheniusLawAtAnyTemperature) {
  for (const double celsius : {70.0, 100.0, 125.0, 150.0}) {
    // 2.34 eV is 27,154.6 K.
    const double speed = std::exp(27154.6 * (1 / 358.15 - 1 / (celsius + 273.15)));
    const std::string age = "device.age=" + std::to_string(0.6 * 10 * 365.25 * 86400 / speed);
    EXPECT_NEAR(reset_share({age, "device.temperature=" + std::to_string(celsius) + "C"}),
                expected_share(0.6), 0.004);
  }
}

TEST(Crystallisation, AProfileAddsUpItsSpellsSinceTheLastRefresh) {
  const std::string profile = "device.storage_temperature=85C for 3y, 20C for 7y";
  EXPECT_NEAR(reset_share({profile, "device.age=22y"}), expected_share(0.8), 0.004);
  // The devices were written at 16 years, and have had two hot ones since.
  EXPECT_NEAR(reset_share({profile, "device.age=22y", "array.refresh_interval=8y"}),
              expected_share(0.2), 0.004);
  EXPECT_THAT(refusal([] { settings_from({"device.storage_temperature=85C, 20C"}); }),
              HasSubstr("125C for 1h"));
}

TEST(Crystallisation, AnErasedChipGuesses) {
  const Result hot = run_study(
      settings_from(small_problem + Arguments{"device.age=10y", "device.temperature=176C"}));
  EXPECT_LT(hot.hardware->accuracy.mean, 2.0 / 12);
}

TEST(Wear, DevicesStickAsALognormalEnduranceSays) {
  const auto stuck = [](const Arguments& words) {
    const HardwareSummary found = *run_study(settings_from(small_problem + words)).hardware;
    return std::pair(static_cast<double>(found.stuck.high) / (2.0 * found.devices),
                     static_cast<double>(found.stuck.low) / (2.0 * found.devices));
  };
  EXPECT_EQ(stuck({}), std::pair(0.0, 0.0));
  // One deviation below the median: 15.9%, half of them high. A refresh each 10 s makes as many
  // writes.
  for (const Arguments& writes :
       {Arguments{"device.writes=36787944"},
        Arguments{"array.refresh_interval=10s", "device.age=367879440s"}}) {
    const auto [high, low] = stuck(writes);
    EXPECT_NEAR(high, 0.0793, 0.006);
    EXPECT_NEAR(low, 0.0793, 0.006);
  }
}

class OwnDevice : public testing::Test {
 protected:
  static Outcome describe(const Arguments& words, const std::string& target = "10uS") {
    return command_line(Arguments{"device", "--json", "--target", target} + as_arguments(words));
  }
  static std::pair<double, double> microsiemens(const Arguments& words,
                                                const std::string& target = "10uS") {
    const boost::json::value found =
        boost::json::parse(describe(words, target).out).at("conductance_s");
    return {1e6 * found.at("mean").to_number<double>(), 1e6 * found.at("sd").to_number<double>()};
  }

  ScratchFolder folder;
  std::string lab = folder.write("lab.toml", "[device]\nsource = \"lab\"\ng_max = \"10 uS\"\n");
};

TEST_F(OwnDevice, InheritsNoPhysicsUnlessItIncludesThem) {
  const auto [mean, sd] = microsiemens({"hermes-1", lab, "device.age=1y"});
  EXPECT_NEAR(mean, 10, 1e-4);
  EXPECT_NEAR(sd, 0, 1e-4);
  // aihwkit's figure for the default device.
  const std::string variant =
      folder.write("variant.toml", "include = [\"pcm\"]\n[device]\nsource = \"mine\"\n");
  EXPECT_NEAR(microsiemens({variant, "device.age=1y"}, "25uS").first, 12.504, 0.01);
  EXPECT_THAT(describe({folder.write("bare.toml", "[device]\nsource = \"mine\"\n")}).errors,
              HasSubstr("must give device.g_max"));
}

TEST_F(OwnDevice, IsNotAskedWhatItHasNoDataOn) {
  EXPECT_THAT(describe({lab, "device.temperature=85C"}).errors,
              HasSubstr("'lab' has no data on that; give device.activation_reset"));
  EXPECT_THAT(describe({lab, "device.storage_temperature=85C", "device.age=1d"}).errors,
              HasSubstr("give device.retention"));
  EXPECT_THAT(describe({lab, "device.writes=1e6"}).errors, HasSubstr("give device.endurance"));
  const Result result = run_study(settings_from(Arguments{lab} + small_problem));
  EXPECT_THAT(result.notes, testing::Contains(HasSubstr("area leaves the cells out")));
  EXPECT_EQ(result.hardware->programming.energy_j, 0);
}

TEST_F(OwnDevice, KeepsItsFiguresInTheSettingsOfAStudy) {
  for (const std::string& device : {lab, std::string("hermes-2"), std::string("single-shot")}) {
    const Settings settings = settings_from({device, "run.chips=3"});
    const std::string saved = folder.write("saved.toml", "# Saved.\n" + to_toml(settings, true));
    EXPECT_EQ(to_toml(settings_from({saved}), false), to_toml(settings, false));
  }
  // Version 0.1.0 left out whatever a copy of the default device had not changed.
  const std::string old = folder.write(
      "old.toml",
      "[device]\nsource = \"my copy\"\nread_sd = \"{ poly = [0.01] }\"\n\n[run]\nchips = 1\n");
  EXPECT_NEAR(microsiemens({old, "device.age=1y"}, "25uS").first, 12.504, 0.01);
}

TEST_F(OwnDevice, TakesTheNearestTargetThatItCanHold) {
  EXPECT_NEAR(microsiemens({lab, "device.g_min=3.33uS"}, "0uS").first, 3.33, 1e-4);
  EXPECT_NEAR(microsiemens({lab, "device.g_min=2uS", "device.states=5"}, "6.9uS").first, 6, 1e-4);
  EXPECT_NEAR(microsiemens({lab, "device.programming_offset=-3%"}).first, 9.7, 1e-4);
  EXPECT_NEAR(microsiemens({"single-shot"}, "6uS").first, 10, 0.02);
  EXPECT_THAT(describe({"single-shot"}, "6uS").out, HasSubstr("cannot be programmed to 6 uS"));
}

}  // namespace
}  // namespace hdxbar
