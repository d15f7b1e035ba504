#include "sim/study/reliability/inject.hpp"

#include <gmock/gmock.h>

#include <boost/json.hpp>
#include <cmath>
#include <fstream>
#include <numbers>

#include "hdc/io/files.hpp"
#include "sim/study/reliability/assessment.hpp"
#include "sim/study/reliability/mission.hpp"
#include "tests/support/files.hpp"
#include "tests/support/tiny_chip.hpp"

namespace hdxbar::reliability {
namespace {

using testing::HasSubstr;
using Words = std::vector<std::string>;

Risk campaign(const Testbed& testbed, std::size_t count) {
  return assess_risk(testbed, run_campaign(testbed, count, testbed.random()));
}

TEST(Campaign, ItsIntervalsCoverTheFiguresOfEveryBitAtEveryCycle) {
  const Settings settings = tiny_settings(
      {"array.read_time=10ns", "array.drift_compensation=global", "faults.logic_ratio=0"});
  const Subject subject = tiny_subject(settings);
  const Testbed testbed(subject, settings);
  std::vector<Injection> all;
  for (const Strike& strike : every_strike(testbed.clean())) all.push_back({.strike = strike});
  run_injections(testbed, all);
  const Risk exhaustive = assess_risk(testbed, all);
  ASSERT_GT(exhaustive.wrong.per_upset.mean, 0.01);

  std::size_t intervals = 0;
  std::size_t misses = 0;
  std::size_t total_misses = 0;
  const auto outside = [](const Interval& sampled, const Interval& truth) {
    return truth.mean < sampled.low || truth.mean > sampled.high ? 1 : 0;
  };
  for (std::uint64_t seed = 1; seed <= 40; ++seed) {
    const Risk sampled = assess_risk(testbed, run_campaign(testbed, 3000, RandomStream(seed)));
    total_misses += outside(sampled.wrong.per_upset, exhaustive.wrong.per_upset);
    for (const TargetRisk& target : sampled.targets) {
      const auto truth = std::ranges::find(exhaustive.targets, target.id, &TargetRisk::id);
      misses += outside(target.wrong.per_upset, truth->wrong.per_upset);
      ++intervals;
    }
  }
  EXPECT_LE(misses, intervals / 20);
  EXPECT_LE(total_misses, 4U);  // A true 5% would exceed this one time in twenty.
}

TEST(Campaign, FurtherTrialsGoWhereTheyNarrowTheIntervalMost) {
  // Neyman's rule gives trials in proportion to weight times standard deviation: 0.5 to 0.3 to 0.
  const std::vector<Stratum> strata{{1, 500, 1000}, {1, 100, 1000}, {0, 0, 0}};
  const std::vector<std::size_t> given = allocate_trials(strata, 798'000);
  EXPECT_NEAR(given[0], 499'000, 6000);
  EXPECT_EQ(given[0] + given[1], 798'000U);
}

struct WrongAnswers {
  double from_single_upsets = 0;
  double from_pile_up = 0;
  double simulated = 0;
};

/// The wrong answers that the two estimates predict, and those that random upsets then cause.
WrongAnswers predicted_and_simulated(const Words& words, double upsets_per_query,
                                     std::size_t queries) {
  Settings settings = tiny_settings(Words{"array.read_time=10ns", "chip.pipelined=false",
                                          "environment.flux=0", "environment.mission=1s"} +
                                    words);
  const Subject subject = tiny_subject(settings, queries);
  const Subject few = tiny_subject(settings, 4);
  const Testbed usual(few, settings);
  settings.environment.rate *= upsets_per_query / (usual.sampler().rate() * usual.query_s());
  const Risk risk = assess(Testbed(few, settings), 30'000, RandomStream(1));

  settings.hardware.faults.upsets_per_query = upsets_per_query;
  const HardwareSummary direct = run_chips(subject, settings, plan_for(subject, settings));
  const auto count = static_cast<double>(queries);
  return {risk.wrong.queries_hz.mean * usual.query_s() * count, risk.harm.wrong.mean * count,
          static_cast<double>(direct.confusions.at({1, 0}))};
}

TEST(Campaign, RateTimesChanceAgreesWithDirectSimulationAtAnAcceleratedRate) {
  const WrongAnswers wrong = predicted_and_simulated(
      {"faults.targets=input_buffer.features,input_buffer.scale,item_memory.accumulators,"
       "encoder.bits,encoder.logic,query_buffer.bits,associative_memory.accumulators,"
       "winner_take_all.best_score,winner_take_all.logic"},
      0.2, 200'000);
  EXPECT_GT(wrong.simulated, 1000);
  EXPECT_NEAR(wrong.simulated / wrong.from_single_upsets, 1, 0.1);
  EXPECT_NEAR(wrong.simulated / wrong.from_pile_up, 1, 0.1);
}

TEST(Campaign, ItAlsoAgreesWhereUpsetsLastUntilAScrub) {
  // A query takes 78 ns, so a scrub comes after ten of them.
  const WrongAnswers wrong = predicted_and_simulated(
      {"faults.targets=encoder.phases", "hardening.scrub_interval=780ns"}, 0.02, 200'000);
  EXPECT_GT(wrong.simulated, 1000);
  EXPECT_NEAR(wrong.simulated / wrong.from_single_upsets, 1, 0.2);
  EXPECT_NEAR(wrong.simulated / wrong.from_pile_up, 1, 0.15);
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
    return rates_in_service(settings_from(words)).sram_bit * 86400;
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
  const Settings settings = tiny_settings(
      {"faults.targets=controller.answer", "environment.flux=0", "environment.rate=24e-9"});
  const Subject subject = tiny_subject(settings);
  const Testbed testbed(subject, settings);
  std::vector<Injection> all;
  for (const Strike& strike : every_strike(testbed.clean())) {
    if (testbed.state()[strike.target].name == "controller.answer")
      all.push_back({.strike = strike});
  }
  run_injections(testbed, all);
  EXPECT_NEAR(assess_risk(testbed, all).wrong.failures_hz.mean * fit_per_hz, 1.0 / 61, 1e-12);
}

TEST(Risk, AGuardWithoutScrubbingFailsAtTheRateOfSecondUpsets) {
  const auto risk_of = [](const Words& words) {
    const Settings settings =
        tiny_settings(Words{"faults.targets=encoder.phases", "environment.flux=0",
                            "environment.rate=86400e-9", "environment.mission=1e5"} +
                      words);
    const Subject subject = tiny_subject(settings);
    return campaign(Testbed(subject, settings), 500);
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
  const Settings settings =
      tiny_settings({"faults.targets=encoder.phases", "faults.permanent=1%", "chip.query_rate=1Hz",
                     "hardening.scrub_interval=1s", "environment.rate=86400"});
  const Subject subject = tiny_subject(settings);
  EXPECT_NEAR(campaign(Testbed(subject, settings), 20000).wrong.failures_hz.mean / 32, 0.01, 0.003);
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

TEST(Inject, ItsPlanIsConfirmedAndALoggedInjectionReplays) {
  const ScratchFolder folder;
  const Words command = Words{"inject", "--injections", "3000", "--json", "--out", folder.path()};
  const Outcome outcome = command_line(command + as_arguments(small_problem + Words{"low-orbit"}));
  ASSERT_EQ(outcome.errors, "");
  const boost::json::value study = boost::json::parse(outcome.out);
  std::int64_t injections = 0;
  for (const auto& entry : study.at("targets").as_object()) {
    const auto count = [&](const char* name) { return entry.value().at(name).as_int64(); };
    EXPECT_EQ(count("masked") + count("wrong") + count("detected"), count("injections"));
    injections += count("injections");
  }
  EXPECT_EQ(injections, 3000);
  EXPECT_THAT(std::string(study.at_pointer("/ranking/0").as_string()), HasSubstr("controller."));
  EXPECT_EQ(study.at("notes").as_array().size(), 0U);
  EXPECT_EQ(study.at("cmos_upsets").at("targets").at("associative_memory.weights").at("medium"),
            "sram");

  EXPECT_EQ(study.at_pointer("/hardening/needed"), true);
  const boost::json::value& plan = study.at_pointer("/hardening/plans/0");
  EXPECT_EQ(plan.at("confirmed"), true);
  EXPECT_EQ(serialize(plan.at("settings")), R"({"hardening.scrub_interval":"1s"})");
  const Reliability hardened =
      inject_study(settings_from({folder.path("settings.toml"), "hardening.scrub_interval=1s",
                                  "run.seed=2", "baseline.simulate=false"}),
                   1000);
  EXPECT_EQ(hardened.mission.back().accuracy, hardened.mission.front().accuracy);
  EXPECT_FALSE(hardened.hardening.needed);
  EXPECT_TRUE(hardened.hardening.plans.empty());

  std::ifstream log(folder.path("injections.csv"));
  std::string line;
  while (std::getline(log, line) && !line.contains(",wrong,")) {
  }
  const std::string index = line.substr(0, line.find(','));
  const boost::json::value replay = boost::json::parse(
      command_line(command + Words{folder.path("settings.toml"), "--replay", index}).out);
  EXPECT_EQ(replay.at("verdict"), "wrong");
  EXPECT_THAT(line, HasSubstr(',' + std::string(replay.at("target").as_string()) + ',' +
                              serialize(replay.at("word")) + ','));
  EXPECT_THAT(read_file(folder.path("replay-" + index + ".vcd")), HasSubstr("upset"));
}

TEST(Inject, GuardsAreProposedWhereUpkeepIsNotEnough) {
  const Reliability study = inject_study(
      settings_from(small_problem + Words{"low-orbit",
                                          "faults.targets=input_buffer.scale,encoder.bits",
                                          "faults.multi_bit=0", "baseline.simulate=false"}),
      4000, 10);
  const HardeningPlan& plan = study.hardening.plans.at(0);
  EXPECT_TRUE(plan.reaches_goal);
  EXPECT_THAT(plan.settings.at(0).value, HasSubstr("input_buffer.scale"));
  EXPECT_GT(plan.area, 1);
  EXPECT_EQ(plan.risk.harm.wrong.mean, 0);
}

TEST(Inject, ItsLogHasTheBitsThatFlipped) {
  const ScratchFolder folder;
  command_line(Words{"inject", "--injections=4", "--goal=1", "--out", folder.path()} +
               as_arguments(small_problem +
                            Words{"faults.targets=controller.answer", "faults.multi_bit=100%",
                                  "faults.multi_bit_size=3", "baseline.simulate=false"}));
  // The register has four bits.
  const std::string log = read_file(folder.path("injections.csv"));
  for (const char* bit_and_size : {"0,3", "1,3", "2,2", "3,1"}) {
    EXPECT_THAT(log, HasSubstr(std::string("controller.answer,0,") + bit_and_size + ",flip"));
  }
}

}  // namespace
}  // namespace hdxbar::reliability
