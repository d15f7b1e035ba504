#include "sim/study/loss.hpp"

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <cmath>

#include "tests/support/studies.hpp"

namespace hdxbar {
namespace {

/// A query has a normal margin with the mean 1.3, and is right if that is positive. A chip lowers
/// every margin by `shift`, and adds normal noise for the chip, and for each answer.
struct Regime {
  std::size_t chips = 0;
  std::size_t queries = 0;
  float shift = 0;
  float chip_sd = 0;
  float answer_sd = 0;

  static constexpr float margin = 1.3F;

  double true_accuracy() const {
    const double variance = 1 + chip_sd * chip_sd + answer_sd * answer_sd;
    return std::erfc(-(margin - shift) / std::sqrt(2 * variance)) / 2;
  }

  HardwareSummary draw(const RandomStream& trial, std::string_view design) const {
    std::vector<float> margins(queries);
    std::vector<float> offsets(chips);
    std::vector<float> noise(queries);
    trial.fork("queries").normals(0, margins);
    trial.fork("chips").normals(0, offsets);
    const std::vector<Label> labels(queries, 1);
    std::vector<Label> answers(queries);
    HardwareSummary summary;
    for (std::size_t chip = 0; chip < chips; ++chip) {
      trial.fork(design).normals(chip, noise);
      const float lead = margin - shift + chip_sd * offsets[chip];
      for (std::size_t i = 0; i < queries; ++i) {
        answers[i] = lead + margins[i] + answer_sd * noise[i] > 0 ? 1 : 0;
      }
      add_marks(summary, marks_of(answers, labels));
    }
    return summary;
  }
};

/// How often in 100 the interval holds the truth, against a design with only `rival_sd` of noise.
double coverage_of(const Regime& regime, float rival_sd = 0) {
  constexpr std::size_t trials = 5000;
  const Regime rival{regime.chips, regime.queries, 0, 0, rival_sd};
  const double truth = rival.true_accuracy() - regime.true_accuracy();
  std::size_t covered = 0;
  for (std::size_t i = 0; i < trials; ++i) {
    const RandomStream trial = RandomStream(1).fork(regime.chips).fork(regime.queries).fork(i);
    const Interval loss = loss_between(rival.draw(trial, "rival"), regime.draw(trial, "own"));
    covered += loss.low <= truth && truth <= loss.high ? 1 : 0;
  }
  const double coverage = 100.0 * static_cast<double>(covered) / trials;
  testing::Test::RecordProperty(fmt::format("chips_{}_queries_{}", regime.chips, regime.queries),
                                fmt::format("{:.1f}", coverage));
  return coverage;
}

const auto from_93_to_97 = testing::AllOf(testing::Ge(93), testing::Le(97));

TEST(Loss, ItsIntervalCoversAKnownTruth95TimesIn100) {
  for (const Regime& regime : std::vector<Regime>{{1, 300, 0, 0, 0.3F},
                                                  {1, 100, 0.3F, 0, 0.6F},
                                                  {2, 1000, 0.3F, 0.02F, 0.6F},
                                                  {8, 300, 0, 0, 0.3F},
                                                  {4, 500, 0.1F, 0.08F, 0.2F},
                                                  {4, 400, 0.5F, 0.3F, 0.3F},
                                                  {32, 60, 0.5F, 0.3F, 0.3F}}) {
    EXPECT_THAT(coverage_of(regime), from_93_to_97) << regime.chips << " x " << regime.queries;
  }
  // Between two noisy designs, as in an explanation, single answers make most of the variance.
  EXPECT_THAT(coverage_of({8, 200, 0, 0, 0.6F}, 0.5F), from_93_to_97);
}

TEST(Loss, WithOnlyAFewDisagreementsItsIntervalErrsOnTheSafeSide) {
  EXPECT_GE(coverage_of({1, 250, 0, 0, 0.08F}), 95);
  EXPECT_GE(coverage_of({4, 60, 0.05F, 0, 0.08F}), 95);
}

TEST(Loss, WithoutAnyDisagreementItsIntervalFollowsTheRuleOfThree) {
  for (const std::size_t chips : {1, 8, 300}) {
    const HardwareSummary right = as_chips(std::vector<bool>(1000, true), chips);
    const Interval loss = loss_between(right, right);
    EXPECT_EQ(loss.mean, 0);
    EXPECT_NEAR(loss.high, 3.0 / 1000, 0.15 / 1000);
    EXPECT_EQ(loss.low, -loss.high);
  }
  EXPECT_EQ(loss_between(as_chips({true}, 2), as_chips({false}, 2)), (Interval{1, -1, 1}));
}

TEST(Loss, WhereOnlyTheChipsDifferItsIntervalIsStudents) {
  // Two of five chips get nothing right. Their losses have the variance 0.3.
  HardwareSummary chips;
  for (const bool works : {true, false, true, false, true}) {
    add_marks(chips, std::vector<bool>(100'000, works));
  }
  const Interval loss = loss_between(as_chips(std::vector<bool>(100'000, true), 5), chips);
  EXPECT_NEAR(loss.low, 0.4 - 2.776445 * std::sqrt(0.3 / 5), 1e-4);
}

TEST(Loss, OnSimulatedChipsItsIntervalCoversTheLossOfVeryManyChipsAndQueries) {
  const std::vector<std::string> problem =
      small_problem + std::vector<std::string>{"data.synthetic.samples_per_class=4000",
                                               "data.synthetic.features=8", "hdc.dimensions=64",
                                               "hdc.epochs=1", "run.threads=1"};
  const Subject all = prepare_subject(settings_from(problem));
  for (const std::string design : {"device.age=1y", "device.stuck_high=3%"}) {
    Settings settings = settings_from(problem + std::vector{design});
    const ChipPlan plan = plan_for(all, settings);
    settings.run.chips = 150;
    const double truth = agreement(all.reference.labels, all.queries.labels) -
                         run_chips(all, settings, plan).accuracy.mean;

    constexpr std::size_t runs = 1000;
    settings.run.chips = 4;
    settings.run.queries = 200;
    std::size_t covered = 0;
    for (std::size_t run = 0; run < runs; ++run) {
      settings.run.seed = 2 + run;  // Other chips, and other queries.
      const Subject some = prepare_subject(settings, all.data, all.model);
      const Interval loss = run_chips(some, settings, plan).loss;
      covered += loss.low <= truth && truth <= loss.high ? 1 : 0;
    }
    const double coverage = 100.0 * static_cast<double>(covered) / runs;
    RecordProperty(design.substr(0, design.find('=')), fmt::format("{:.1f}", coverage));
    EXPECT_THAT(coverage, from_93_to_97) << design;
  }
}

}  // namespace
}  // namespace hdxbar
