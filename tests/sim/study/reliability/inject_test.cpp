#include "sim/study/reliability/inject.hpp"

#include <gmock/gmock.h>

#include <boost/json.hpp>
#include <cmath>
#include <fstream>
#include <numbers>

#include "hdc/io/files.hpp"
#include "sim/study/reliability/mission.hpp"
#include "tests/support/files.hpp"
#include "tests/support/tiny_chip.hpp"

namespace hdxbar::reliability {
namespace {

using testing::HasSubstr;
using Words = std::vector<std::string>;

Risk campaign(const Testbed& testbed, std::size_t count, const Environment& environment) {
  std::vector<Injection> injections = testbed.draw(count);
  testbed.run(injections);
  return assess_risk(testbed, injections, environment);
}

TEST(Campaign, ItsIntervalsCoverTheFiguresOfEveryBitAtEveryCycle) {
  Settings settings = tiny_settings({"array.read_time=10ns", "array.drift_compensation=global"});
  const Subject subject = tiny_subject(settings);
  const Testbed testbed(subject, settings);
  std::vector<Injection> all;
  for (const Strike& strike : every_strike(testbed.clean())) all.push_back({.strike = strike});
  testbed.run(all);
  const Risk exhaustive = assess_risk(testbed, all, settings.environment);
  ASSERT_GT(exhaustive.wrong.per_upset.mean, 0.01);

  std::size_t intervals = 0;
  std::size_t misses = 0;
  std::size_t total_misses = 0;
  const auto outside = [](const Interval& sampled, const Interval& truth) {
    return truth.mean < sampled.low || truth.mean > sampled.high ? 1 : 0;
  };
  for (settings.run.seed = 1; settings.run.seed <= 40; ++settings.run.seed) {
    const Risk sampled = campaign(Testbed(subject, settings), 3000, settings.environment);
    total_misses += outside(sampled.wrong.per_upset, exhaustive.wrong.per_upset);
    for (const TargetRisk& target : sampled.targets) {
      const auto truth = std::ranges::find(exhaustive.targets, target.state.name,
                                           [](const TargetRisk& t) { return t.state.name; });
      misses += outside(target.wrong.per_upset, truth->wrong.per_upset);
      ++intervals;
    }
  }
  EXPECT_LE(misses, intervals / 20);
  EXPECT_LE(total_misses, 4U);  // A true 5% would exceed this one time in twenty.
}

/// The wrong answers that rate times chance predicts, and those that random upsets then cause.
std::pair<double, double> predicted_and_simulated(const Words& words, double upsets_per_query,
                                                  std::size_t queries) {
  Settings settings = tiny_settings(Words{"array.read_time=10ns", "chip.pipelined=false"} + words);
  const Subject subject = tiny_subject(settings, queries);
  const Testbed testbed(subject, settings);
  const auto bits =
      static_cast<double>(StrikeSampler(testbed.state(), settings.hardware.faults).bits());
  const double query_s = testbed.query_s();
  const Environment accelerated{.rate = upsets_per_query / query_s / bits * 86400, .mission_s = 1};
  const double predicted = campaign(testbed, 100'000, accelerated).wrong.queries_hz.mean * query_s *
                           static_cast<double>(queries);

  settings.hardware.faults.upsets_per_query = upsets_per_query;
  const HardwareSummary direct = run_chips(subject, settings, plan_for(subject, settings));
  return {predicted, static_cast<double>(direct.confusions.at({1, 0}))};
}

TEST(Campaign, RateTimesChanceAgreesWithDirectSimulationAtAnAcceleratedRate) {
  const auto [predicted, simulated] =
      predicted_and_simulated({"faults.targets=input_buffer,item_memory,encoder.bits,query_buffer,"
                               "associative_memory,winner_take_all"},
                              0.3, 200'000);
  EXPECT_GT(predicted, 1000);
  EXPECT_NEAR(simulated / predicted, 1, 0.1);
}

TEST(Campaign, ItAlsoAgreesWhereUpsetsLastUntilAScrub) {
  // A query takes 78 ns, so a scrub comes after ten of them.
  const auto [predicted, simulated] = predicted_and_simulated(
      {"faults.targets=encoder.phases", "hardening.scrub_interval=780ns"}, 0.01, 400'000);
  EXPECT_GT(predicted, 1000);
  EXPECT_NEAR(simulated / predicted, 1, 0.2);
}

TEST(QueryErrors, TheErrorRateIsWhatTheClassMarginsPredict) {
  const Bench bench(Words{"ideal"} + small_problem +
                    Words{"data.synthetic.classes=2", "data.synthetic.samples_per_class=5000",
                          "hdc.epochs=1", "chip.encoder=software", "faults.query_error_rate=35%"});
  // With each bit flipped at the rate p, a margin m becomes Gaussian, with the mean (1 - 2p) m and
  // the variance 4 p (1 - p) |w0 - w1|^2.
  const Matrix<float>& weights = bench.subject.model.cascade.weights;
  double expected = 0;
  for (std::size_t i = 0; i < bench.subject.queries.size(); ++i) {
    double margin = 0;
    double square = 0;
    for (std::size_t d = 0; d < 300; ++d) {
      const double difference = weights(0, d) - weights(1, d);
      margin += test_bit(bench.subject.encoded.row(i), d) ? difference : -difference;
      square += difference * difference;
    }
    expected += std::erfc(0.3 * std::abs(margin) / std::sqrt(4 * 0.35 * 0.65 * square) /
                          std::numbers::sqrt2) /
                2;
  }
  const double changed = (1 - agreement(labels_of(bench.run()), bench.subject.reference.labels)) *
                         static_cast<double>(bench.subject.queries.size());
  EXPECT_GT(expected, 200);
  EXPECT_NEAR(changed, expected, 3 * std::sqrt(expected));
}

TEST(Environment, GivesTheQuotedRates) {
  const auto per_bit_day = [](const Words& words) {
    return upsets_per_bit_s(settings_from(words).environment) * 86400;
  };
  EXPECT_NEAR(per_bit_day({}) / 1.7e-11, 1, 0.01);
  EXPECT_NEAR(per_bit_day({"avionics"}) / 5.7e-9, 1, 0.01);
  EXPECT_NEAR(per_bit_day({"low-orbit"}) / 4.04e-7, 1, 1e-12);
  EXPECT_NEAR(per_bit_day({"mountain", "environment.rate=0"}) / per_bit_day({"environment.rate=0"}),
              4, 0.05);
  EXPECT_NEAR(per_bit_day({"28nm", "avionics"}) / (6000 * 24 * 5.57e-15), 1, 1e-12);
}

TEST(Risk, FitEqualsAHandCalculation) {
  // The answer register has one bit, and is live for 1 cycle in the 61 between two queries.
  const Settings settings = tiny_settings({"faults.targets=controller.answer"});
  const Subject subject = tiny_subject(settings);
  const Testbed testbed(subject, settings);
  std::vector<Injection> all;
  for (const Strike& strike : every_strike(testbed.clean())) {
    if (testbed.state()[strike.target].name == "controller.answer")
      all.push_back({.strike = strike});
  }
  testbed.run(all);
  EXPECT_NEAR(assess_risk(testbed, all, {.rate = 24e-9}).wrong.failures_hz.mean * fit_per_hz,
              1.0 / 61, 1e-12);
}

TEST(Risk, AGuardWithoutScrubbingFailsAtTheRateOfSecondUpsets) {
  const auto risk_of = [](const Words& words) {
    const Settings settings = tiny_settings(Words{"faults.targets=encoder.phases"} + words);
    const Subject subject = tiny_subject(settings);
    return campaign(Testbed(subject, settings), 500, {.rate = 86400e-9, .mission_s = 1e5});
  };
  // Each upset finds an earlier one in a rival bit with the chance rivals * rate * time / 2.
  EXPECT_NEAR(
      risk_of({"hardening.triplicate=all"}).wrong.failures_hz.mean / (96e-9 * 2 * 1e-9 * 5e4), 1,
      1e-9);
  EXPECT_NEAR(risk_of({"hardening.secded=all"}).lost.failures_hz.mean / (52e-9 * 12 * 1e-9 * 5e4),
              1, 1e-9);
  EXPECT_NEAR(
      risk_of({"hardening.secded=all", "hardening.scrub_interval=100s"}).lost.failures_hz.mean /
          (52e-9 * 12 * 1e-9 * 50),
      1, 1e-9);
}

TEST(Risk, ScrubbingLeavesOnlyThePermanentShare) {
  const Settings settings = tiny_settings({"faults.targets=encoder.phases", "faults.permanent=1%",
                                           "chip.query_rate=1Hz", "hardening.scrub_interval=1s"});
  const Subject subject = tiny_subject(settings);
  EXPECT_NEAR(
      campaign(Testbed(subject, settings), 20000, {.rate = 86400}).wrong.failures_hz.mean / 32,
      0.01, 0.003);
}

TEST(Mission, UpsetsPileUpAtTheRateUnlessTheyAreScrubbed) {
  const auto last_point = [](const std::string& scrubbing) {
    const Bench bench(small_problem + Words{"faults.targets=encoder.phases",
                                            "environment.rate=1e-3", "environment.mission=1000d",
                                            "run.chips=4", scrubbing});
    return simulate_mission(bench.subject, bench.settings, Testbed(bench.subject, bench.settings),
                            no_progress)
        .back();
  };
  const MissionPoint piled = last_point("hardening.scrub_interval=0");
  const MissionPoint scrubbed = last_point("hardening.scrub_interval=10d");
  EXPECT_NEAR(piled.upsets, 2400, 4 * std::sqrt(2400.0 / 4));  // One for each bit.
  EXPECT_NEAR(scrubbed.upsets, 24, 4 * std::sqrt(24.0 / 4));
  EXPECT_LT(piled.accuracy.mean, scrubbed.accuracy.mean - 0.2);
}

TEST(Inject, ItsPlanCutsWrongAnswersAndALoggedInjectionReplays) {
  const ScratchFolder folder;
  const Words command = Words{"inject", "--injections", "6000", "--json", "--out", folder.path()};
  const Outcome outcome = command_line(
      command + as_arguments(small_problem + Words{"low-orbit", "faults.multi_bit=0"}));
  ASSERT_EQ(outcome.errors, "");
  const boost::json::value study = boost::json::parse(outcome.out);
  std::int64_t injections = 0;
  for (const auto& entry : study.at("targets").as_object()) {
    const auto count = [&](const char* name) { return entry.value().at(name).as_int64(); };
    EXPECT_EQ(count("masked") + count("wrong") + count("detected"), count("injections"));
    injections += count("injections");
  }
  EXPECT_EQ(injections, 6000);
  EXPECT_EQ(study.at_pointer("/ranking/0"), "encoder.phases");
  EXPECT_EQ(study.at("notes").as_array().size(), 0U);

  const boost::json::value& plan = study.at_pointer("/hardening/plans/0");
  EXPECT_GT(plan.at("energy_ratio").as_double(), 1);
  EXPECT_GT(plan.at("area_ratio").as_double(), 1);
  EXPECT_GT(plan.at("latency_ratio").as_double(), 1);
  Words applied{folder.path("settings.toml")};
  for (const auto& entry : plan.at("settings").as_object()) {
    applied.push_back(std::string(entry.key()) + '=' + std::string(entry.value().as_string()));
  }
  const Reliability hardened = inject_study(settings_from(applied), 6000, 1);
  EXPECT_EQ(hardened.mission.back().accuracy, hardened.mission.front().accuracy);
  EXPECT_LT(hardened.risk.wrong.failures_hz.mean * fit_per_hz,
            study.at_pointer("/wrong_answer/fit_at_most/mean").as_double() / 80);

  std::ifstream log(folder.path("injections.csv"));
  std::string line;
  while (std::getline(log, line) && line.find(",wrong,") == std::string::npos) {
  }
  const std::string index = line.substr(0, line.find(','));
  const boost::json::value replay = boost::json::parse(
      command_line(command + Words{folder.path("settings.toml"), "--replay", index}).out);
  EXPECT_EQ(replay.at("verdict"), "wrong");
  EXPECT_THAT(line, HasSubstr(',' + std::string(replay.at("target").as_string()) + ',' +
                              serialize(replay.at("word")) + ','));
  EXPECT_THAT(read_file(folder.path("replay-" + index + ".vcd")), HasSubstr("upset"));
}

}  // namespace
}  // namespace hdxbar::reliability
