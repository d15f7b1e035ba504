#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "sim/study/learning/curriculum.hpp"
#include "tests/support/files.hpp"
#include "tests/support/tiny_chip.hpp"

namespace hdxbar {
namespace {

using Choices = std::vector<std::string>;

/// The tiny chip, told that its one sample is of class 0. That scores -2.5 and 0.5, so the best
/// score leads the mean by 1.5, and a step is 0.5 * 1.5 / 4 = 0.1875.
Subject tiny_pupil(const Settings& settings) {
  const Subject tiny = tiny_subject(tiny_settings());
  auto data = std::make_shared<Dataset>(*tiny.data);
  data->train.labels = data->test.labels = {0};
  return prepare_subject(settings, data, tiny.model);
}

Settings tiny_lessons(const Choices& words) {
  return tiny_settings(Choices{"run.task=learn", "learn.rate=0.5", "learn.write_every=1",
                               "learn.checkpoints=1", "baseline.simulate=false"} +
                       words);
}

const CostLine& line_of(const Bill& bill, std::string_view component, std::string_view item) {
  return *std::ranges::find_if(
      bill, [&](const CostLine& line) { return line.component == component && line.item == item; });
}

TEST(Learning, MovesTheTinyModelAsCalculatedByHand) {
  // The first sample raises class 0 and lowers class 1. After it both score below 0, which MASS
  // takes for 0, so the second only raises class 0.
  const Subject subject = tiny_pupil(tiny_lessons({"learn.samples=2"}));
  EXPECT_THAT(subject.model.cascade.weights.values(),
              testing::ElementsAre(0.625, 0.625, -0.625, 0.875, -0.8125, 0.6875, 0.8125, -1.1875));
}

TEST(Learning, CostsTheTinyChipWhatAHandCalculationGives) {
  using namespace at_65_nm;
  for (const char* level : {"run.timing=transaction", "run.timing=cycle"}) {
    const Settings settings = tiny_lessons({"learn.samples=2", level});
    const LearningSummary found = *run_subject(tiny_pupil(settings), settings).hardware->learning;
    EXPECT_EQ(found.occasions, 2);
    EXPECT_EQ(found.column_writes, 3);
    EXPECT_EQ(found.most_writes, 2);
    // Three columns of four pairs: every device is reset, and one of each pair gets ten SET pulses.
    EXPECT_NEAR(line_of(found.energy_j, "associative_memory", "reset_pulse").amount, 24 * 19.2e-12,
                1e-20);
    EXPECT_NEAR(line_of(found.energy_j, "associative_memory", "set_pulse").amount, 120 * 13.5e-12,
                1e-20);
    // In words of 16 bits: four errors, and twelve weights that are read, changed, written and
    // read.
    EXPECT_NEAR(line_of(found.energy_j, "controller", "adder_bit").amount, (4 + 12) * 16 * add,
                1e-20);
    EXPECT_NEAR(line_of(found.energy_j, "controller", "multiplier_bit").amount, 4 * 256 * multiply,
                1e-20);
    EXPECT_EQ(line_of(found.energy_j, "controller", "sram_bit").count, 12 * 3 * 16);
    EXPECT_EQ(line_of(found.energy_j, "item_memory", "converter").count, 2 * 4);
    // The encoding of 58 cycles shows once. Each sample then has 61 for its search, 2 for its
    // errors and 1540 for a write, and each changed vector three walks of 2.
    EXPECT_DOUBLE_EQ(found.time_s, (58 + 2 * (61 + 2 + 1540) + 3 * 6) * 2e-9);
  }
}

TEST(Learning, WearsOutHalfOfTheDevicesAtTheirMedianEndurance) {
  const Settings settings = tiny_lessons(
      {"learn.samples=1", "device.wear=true", "device.writes=999", "device.endurance=1000"});
  EXPECT_NEAR(run_subject(tiny_pupil(settings), settings).hardware->learning->worn_share, 0.5,
              1e-9);
}

Result learn(const Choices& words) {
  return run_study(settings_from(
      small_problem + Choices{"run.task=learn", "baseline.simulate=false", "hdc.dimensions=1000"} +
      words));
}

TEST(Learning, AnIdealChipFollowsTheSoftwareOnEveryKindOfCell) {
  for (const char* cells : {"analog", "binary", "few-level", "bit-sliced"}) {
    const Result result =
        learn({"ideal", std::string("chip.weights=") + cells, "learn.new_classes=3",
               "learn.shots=8", "learn.samples=40", "learn.write_every=8", "run.chips=1"});
    const LearningCurve& chip = result.hardware->learning->curve;
    EXPECT_EQ(chip.front().added, 0) << cells;
    EXPECT_GT(chip.back().added, 0.6) << cells;
    EXPECT_EQ(chip.back().samples, 3 * 8 + 40);
    EXPECT_GT(result.hardware->agreement, 0.95) << cells;
  }
}

TEST(Learning, GivesTheSameAtBothTimingLevelsAndOnTheDigitalChip) {
  const Choices words{"learn.pretraining=10%", "learn.samples=100", "device.read_noise=per-read",
                      "learn.interval=1h", "run.chips=1"};
  const Result batched = learn(words + Choices{"baseline.simulate=true"});
  const Result clocked = learn(words + Choices{"run.timing=cycle"});
  EXPECT_EQ(clocked.hardware->first_chip, batched.hardware->first_chip);
  EXPECT_EQ(clocked.hardware->learning->time_s, batched.hardware->learning->time_s);
  EXPECT_DOUBLE_EQ(total_of(clocked.hardware->learning->energy_j),
                   total_of(batched.hardware->learning->energy_j));
  EXPECT_NEAR(batched.digital->accuracy, batched.reference.accuracy.mean, 0.08);
  EXPECT_GT(batched.digital->learning->column_writes, 0);
}

TEST(Learning, NewColumnsBesideOldOnesNeedGainsOfTheirOwn) {
  const Choices words{"device.age=10y", "learn.new_classes=4"};
  const auto known_accuracy = [&](const Choices& more) {
    return learn(words + more).hardware->learning->curve.back().known;
  };
  const double own_gains = known_accuracy({});
  EXPECT_NEAR(own_gains, learn(words + Choices{"ideal"}).reference.curve.back().known, 0.05);
  // Fresh devices conduct twice as much, so under one gain the new classes take the others'
  // queries.
  EXPECT_LT(known_accuracy({"array.drift_compensation=global"}), own_gains - 0.1);
}

TEST(Learning, RegainsMostOfWhatDriftHasCostAnUncompensatedChip) {
  const Result result = learn(
      {"device.age=10y", "array.drift_compensation=none", "hdc.bandwidth=2", "learn.samples=600"});
  const LearningCurve& chip = result.hardware->learning->curve;
  const double loss = result.reference.curve.front().all - chip.front().all;
  EXPECT_GT(loss, 0.2);
  EXPECT_GT(chip.back().all - chip.front().all, 0.75 * loss);
}

TEST(Learning, RefusesWhatItCannotSimulate) {
  using testing::HasSubstr;
  EXPECT_THAT(refusal([] { learn({"learn.new_classes=11"}); }), HasSubstr("must know 2 of the 12"));
  EXPECT_THAT(refusal([] { learn({"faults.upsets_per_query=1"}); }), HasSubstr("not modelled"));
  EXPECT_THAT(refusal([] { learn({"chip.search=software"}); }),
              HasSubstr("chip.search = crossbar"));
  EXPECT_THAT(command_line(Choices{"inject", "--injections", "10"} +
                           as_arguments(small_problem + Choices{"run.task=learn"}))
                  .errors,
              HasSubstr("only classifies"));
}

}  // namespace
}  // namespace hdxbar
