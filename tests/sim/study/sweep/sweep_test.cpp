#include "sim/study/sweep/sweep.hpp"

#include <gmock/gmock.h>

#include "hdc/error.hpp"
#include "hdc/io/files.hpp"
#include "sim/report/sweep_folder.hpp"
#include "sim/study/yield.hpp"
#include "tests/support/files.hpp"
#include "tests/support/studies.hpp"
#include "workloads/table/table.hpp"

namespace hdxbar {
namespace {

using Axes = std::vector<std::string>;

const Axes ages_and_sizes{"device.age=1s,1d,1y", "hdc.dimensions=200,300"};

Outcome sweep_into(const std::string& folder, const Axes& over, const Axes& more = {}) {
  Axes arguments = Axes{"sweep", "--out", folder} + as_arguments(small_problem) + more;
  for (const std::string& axis : over) arguments = arguments + Axes{"--over", axis};
  return command_line(arguments);
}

std::vector<double> numbers_on(const std::string& axis) {
  std::vector<double> numbers;
  const std::vector<sweep::Axis> axes = sweep::axes_of(load_settings(), Axes{axis});
  for (const SettingValue& value : axes.at(0).values) numbers.push_back(*sweep::number_in(value));
  return numbers;
}

TEST(Sweep, RangesAreLinearOrLogarithmicAndKeepTheirUnits) {
  using testing::ElementsAre;
  EXPECT_THAT(numbers_on("device.age=0s,1s:1000s:4:log,1d"),
              ElementsAre(0, 1, 10, 100, 1000, 86400));
  EXPECT_THAT(numbers_on("faults.query_error_rate=0:30%:4"), ElementsAre(0, 0.1, 0.2, 0.3));
  EXPECT_THAT(numbers_on("adc.bits=4:2:9"), ElementsAre(4, 3, 2));
}

TEST(Sweep, AssignmentsAndOverReplaceTheAxesOfAPreset) {
  EXPECT_EQ(Sweep(settings_from({"ageing"}), {}).size(), 7 * 3);
  EXPECT_EQ(Sweep(settings_from({"ageing", "array.drift_compensation=none"}), {}).size(), 7);
  EXPECT_EQ(Sweep(settings_from({"ageing"}), Axes{"device.age=1s,2s"}).size(), 2 * 3);
}

TEST(Sweep, BadInputIsRefusedBeforeAnyPointIsRun) {
  const ScratchFolder folder;
  for (const auto& [over, cause] : std::vector<std::pair<Axes, std::string>>{
           {{}, "a sweep needs an axis"},
           {{"adc.bits=4,40"}, "adc.bits cannot be '40'"},
           {{"adc.bist=4"}, "did you mean 'adc.bits'?"},
           {{"adc.bits=4,,5"}, "empty value"},
           {{"adc.bits=2:8"}, "is not a range"},
           {{"adc.bits=4", "adc.bits=5"}, "swept twice"},
           {{"device.age=0s:1y:5:log"}, "ends above 0"},
           {{"device.age=1s:1y:200", "run.seed=1:200:200"}, "40000 points"},
           {{"device.stuck_high=0,60%", "device.stuck_low=0,60%"},
            "at device.stuck_high=60%, device.stuck_low=60%: "},
           {{"hdc.encoder=cosine,ngram"}, "at hdc.encoder=ngram: "},
           {{"chip.partitions=1,9"}, "at chip.partitions=9: "},
           {{"chip.differential=true,false"}, "at chip.differential=false: "}}) {
    const Outcome outcome = sweep_into(folder.path(), over);
    EXPECT_EQ(outcome.status, 2) << cause;
    EXPECT_THAT(outcome.errors, testing::HasSubstr(cause));
  }
  EXPECT_EQ(sweep_into(folder.path(), ages_and_sizes, {"--shard", "3/2"}).status, 2);
  EXPECT_TRUE(std::filesystem::is_empty(folder.path()));
}

TEST(Sweep, PointsAreCheckedWithoutTrainingAny) {
  const ScratchFolder folder;
  const std::string texts = "data.train=" + folder.write("texts.tsv", made_up_texts());
  Sweep sweep(settings_from({texts, "hdc.binding=two-minterm"}), Axes{"hdc.ngram=3,1"});
  std::set<std::string> stages;
  const auto run = [&] {
    sweep.run(
        sweep.schedule(), [](std::size_t, const Result&) {},
        [&](std::string_view stage, std::size_t, std::size_t) { stages.emplace(stage); });
  };
  EXPECT_THAT(run, testing::ThrowsMessage<InputError>(testing::HasSubstr("at hdc.ngram=1: ")));
  EXPECT_THAT(stages, testing::ElementsAre("checking"));
}

TEST(Sweep, WhatOnlyAChipCanRefuseComesEarlyAndLosesNoPoint) {
  for (const auto& [good, bad] :
       {std::pair<std::string, std::string>{"hardening.parity=''", ",nothing"},
        {"array.refresh_interval=1d", ",1ns"}}) {
    const ScratchFolder folder;
    const Outcome refused = sweep_into(folder.path(), {good + bad, "adc.bits=4:8:5"});
    EXPECT_EQ(refused.status, 2);
    EXPECT_THAT(refused.errors, testing::HasSubstr(bad.substr(1) + ", adc.bits=4: "));
    // The faulty point ran second, and not sixth.
    EXPECT_THAT(sweep_into(folder.path(), {good, "adc.bits=4:8:5"}).out,
                testing::HasSubstr("Ran 4 of 5 points"));
  }
}

TEST(Sweep, EachRowHoldsWhatASingleRunGives) {
  const ScratchFolder folder;
  const Axes over{"run.seed=1,2", "chip.weights=analog,binary", "run.queries=50,0",
                  "data.synthetic.noise=1,2", "device.age=1h,1y"};
  ASSERT_EQ(sweep_into(folder.path(), over, {"--set", "hdc.train_for_noise=true"}).errors, "");
  const Table table = read_table(folder.path("results.csv"));
  ASSERT_EQ(table.rows, 32);
  for (std::size_t row = 0; row < table.rows; ++row) {
    Axes words = small_problem + Axes{"hdc.train_for_noise=true"};
    for (std::size_t axis = 0; axis < over.size(); ++axis) {
      words.push_back(table.names[axis] + '=' + table.text(row, axis));
    }
    const Result alone = run_study(settings_from(words));
    const auto cell = [&](const char* name) { return table.number(row, table.named(name).at(0)); };
    EXPECT_EQ(cell("reference.accuracy"), alone.reference.accuracy.mean);
    EXPECT_EQ(cell("hardware.accuracy.low"), alone.hardware->accuracy.low);
    EXPECT_EQ(cell("hardware.loss.high"), alone.hardware->loss.high);
    EXPECT_EQ(cell("hardware.energy_j.total"), total_of(alone.hardware->costs.energy_j));
  }
}

TEST(Sweep, PointsThatShareAModelTrainItOnce) {
  Sweep sweep(settings_from(small_problem), ages_and_sizes);
  std::set<std::string> training;
  sweep.run(
      sweep.schedule(), [](std::size_t, const Result&) {},
      [&](std::string_view stage, std::size_t, std::size_t) {
        if (stage.ends_with("training")) training.emplace(stage);
      });
  EXPECT_THAT(training, testing::ElementsAre(
                            "point 1 of 6: digital chip: training", "point 1 of 6: training",
                            "point 4 of 6: digital chip: training", "point 4 of 6: training"));
}

TEST(Sweep, StoppedOrShardedItEndsWithTheSameTable) {
  const ScratchFolder whole;
  sweep_into(whole.path(), ages_and_sizes);
  const std::string expected = read_file(whole.path("results.csv"));

  const ScratchFolder stopped;
  Sweep sweep(settings_from(small_problem), ages_and_sizes);
  const auto stop = [](std::string_view stage, std::size_t, std::size_t) {
    if (stage.starts_with("point 5")) throw std::runtime_error("stopped");
  };
  const SweepFolder folder(stopped.path(), sweep.outline());
  EXPECT_THROW(sweep.complete(sweep.schedule(), folder, stop), std::runtime_error);
  stopped.write("points/" + sweep.digest(sweep.schedule()[0]) + ".json", "{\"digest\": ");
  EXPECT_THAT(sweep_into(stopped.path(), ages_and_sizes, {"--set", "run.threads=1"}).out,
              testing::HasSubstr("Ran 3 of 6 points"));
  EXPECT_EQ(read_file(stopped.path("results.csv")), expected);

  for (const Axes& shards : {Axes{"3/4", "1/4", "4/4", "2/4"}, Axes{"0/2", "1/2"}}) {
    const ScratchFolder shared;
    for (const std::string& shard : shards) {
      EXPECT_FALSE(std::filesystem::exists(shared.path("results.csv")));
      sweep_into(shared.path(), ages_and_sizes, {"--shard", shard});
    }
    EXPECT_EQ(read_file(shared.path("results.csv")), expected);
  }
}

TEST(Sweep, PointsOfOtherSettingsOrOtherDataAreNotUsed) {
  const ScratchFolder folder;
  const auto run = [&](const std::string& file, const std::string& bits) {
    return sweep_into(folder.path("out"), {"device.age=1s,1d"},
                      as_arguments({"data.train=" + file, "adc.bits=" + bits}))
        .out;
  };
  const std::string file = folder.write("a.csv", made_up_signal());
  using testing::HasSubstr;
  EXPECT_THAT(run(file, "8"), HasSubstr("Ran 2 of 2"));
  EXPECT_THAT(run(file, "7"), HasSubstr("Ran 2 of 2"));
  EXPECT_THAT(run(folder.write("copy.csv", made_up_signal()), "8"), HasSubstr("Ran 0 of 2"));
  std::string edited = made_up_signal();
  edited.insert(edited.find('\n') + 1, "7");
  EXPECT_THAT(run(folder.write("a.csv", edited), "8"), HasSubstr("Ran 2 of 2"));

  // An unfinished sweep does not leave the table of the one before.
  sweep_into(folder.path("out"), ages_and_sizes, {"--shard", "1/2"});
  EXPECT_FALSE(std::filesystem::exists(folder.path("out/results.csv")));
}

TEST(Sweep, ItsSettingsFileRepeatsItAndItsValuesStayText) {
  const ScratchFolder folder;
  sweep_into(folder.path(), {"environment.source='=1+1','a, b'", "device.age=1s:1y:3:log"});
  const std::string table = read_file(folder.path("results.csv"));
  EXPECT_THAT(table, testing::HasSubstr("\n'=1+1,1,"));
  EXPECT_THAT(table, testing::HasSubstr("\n\"a, b\",1,"));
  EXPECT_THAT(command_line({"sweep", folder.path("settings.toml"), "--out", folder.path()}).out,
              testing::HasSubstr("Ran 0 of 6"));
}

TEST(Yield, CountsTheChipsAtTheLimitAndHasTheExactInterval) {
  Result result{.hardware = HardwareSummary{.chip_accuracies = {0.92, 0.93, 0.94, 0.95}}};
  result.reference.accuracy.mean = 0.93 + 0.01;
  EXPECT_EQ(yield_of(result).good_chips, 3);
  result.settings.study.yield.accuracy = 0.9;
  EXPECT_EQ(yield_of(result).share.mean, 1);
  EXPECT_NEAR(yield_of(result).share.low, std::pow(0.025, 1.0 / 4), 1e-9);
}

}  // namespace
}  // namespace hdxbar
