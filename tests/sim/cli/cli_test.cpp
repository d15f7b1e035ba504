#include <gmock/gmock.h>

#include <boost/json.hpp>

#include "hdc/io/files.hpp"
#include "sim/settings/config_file.hpp"
#include "sim/study/explain.hpp"
#include "tests/support/files.hpp"
#include "tests/support/studies.hpp"

namespace hdxbar {
namespace {

using testing::HasSubstr;
using Words = std::vector<std::string>;

boost::json::value json_of(const Words& command, const Words& words) {
  const Outcome outcome = command_line(command + as_arguments(words) + Words{"--json"});
  EXPECT_EQ(outcome.errors, "");
  return boost::json::parse(outcome.out);
}

double number(const boost::json::value& json, std::string_view pointer) {
  return json.at_pointer(pointer).to_number<double>();
}

TEST(CommandLine, BadInputGivesStatusTwoAndOneMessageThatNamesTheCause) {
  const ScratchFolder folder;
  const std::string ragged = folder.write("ragged.csv", "1,2,a\n3,4,b\n5,b\n6,7,a\n");
  const std::string config = folder.write("chip.toml", "[adc]\n\nbist = 6\n");
  const std::string unquoted = folder.write("age.toml", "[device]\nage = 1d\n");
  const std::string loop = folder.write("loop.toml", "include = ['loop.toml']\n");
  for (const auto& [arguments, cause] : std::vector<std::pair<Words, std::string>>{
           {{"run", "--set", "data.train=" + folder.path("none.csv")}, "none.csv"},
           {{"run", "--set", "data.train=" + ragged}, "ragged.csv"},
           {{"run", "--set", "hdc.dimension=5"}, "did you mean 'hdc.dimensions'?"},
           {{"run", "--set", "age=1d"}, "did you mean 'device.age'?"},
           {{"run", "--set", "adc.bits=0"},
            "adc.bits cannot be '0'; it takes a whole number from 1 to 16"},
           {{"run", "--set", "device.stuck_high=5"}, "it takes 0% to 100%"},
           {{"run", "--set", "device.age=25uS"}, "device.age cannot be '25uS'"},
           {{"run", "--set", "hdc.trainer=best"}, "one of single-pass, retrain, mass, margin"},
           {{"run", "--set", "adc.bits"}, "write KEY=VALUE"},
           {{"run", config}, "chip.toml:3: unknown setting 'adc.bist'; did you mean 'adc.bits'?"},
           {{"run", unquoted}, "age.toml:2: not valid TOML"},
           {{"run", loop}, "nested more than 16 deep"},
           {{"run", "isolte"}, "did you mean 'isolet'?"},
           {{"run", "missing.toml"}, "missing.toml"},
           {{"run", "--jsno"}, "did you mean --json?"},
           {{"rnu"}, "did you mean 'run'?"},
           {{"train"}, "--model is needed"},
           {{"run", "--out", ragged, "--set", "data.train=none.csv"}, "ragged.csv is not a folder"},
           {{"train", "--model", folder.path(), "--set", "data.train=none.csv"}, "is a folder"},
           {{"device", "--target", "25"}, "--target cannot be '25'; it takes 0 S to 25 uS"}}) {
    const Outcome outcome = command_line(arguments);
    EXPECT_EQ(outcome.status, 2) << cause;
    EXPECT_EQ(outcome.out, "");
    EXPECT_THAT(outcome.errors, HasSubstr(cause));
    EXPECT_EQ(std::ranges::count(outcome.errors, '\n'), 1) << outcome.errors;
  }
}

TEST(CommandLine, AResultHasTheFixedFieldsAndItsPartsAddUp) {
  const boost::json::value result = json_of({"run"}, small_problem);
  EXPECT_EQ(number(result, "/data/train_samples") + number(result, "/data/test_samples"), 480);
  EXPECT_EQ(number(result, "/data/classes"), 12);
  EXPECT_EQ(number(result, "/reference/comparisons_per_query"), 12);
  EXPECT_GT(number(result, "/reference/accuracy"), 0.3);
  EXPECT_LE(number(result, "/hardware/accuracy/low"), number(result, "/hardware/accuracy/mean"));
  EXPECT_GE(number(result, "/hardware/accuracy/high"), number(result, "/hardware/accuracy/mean"));
  EXPECT_NEAR(number(result, "/hardware/loss/mean"),
              number(result, "/reference/accuracy") - number(result, "/hardware/accuracy/mean"),
              1e-12);
  EXPECT_THAT(command_line(Words{"run"} + as_arguments(small_problem)).out,
              testing::ContainsRegex("\n\nLoss .* over chips and queries: .*\nSoftware"));
  EXPECT_GT(number(result, "/hardware/agreement"), 0.5);
  EXPECT_GE(number(result, "/hardware/latency_s/p99"), number(result, "/hardware/latency_s/mean"));
  EXPECT_GT(number(result, "/hardware/area_m2"), 0);
  double total = 0;
  for (const auto& part : result.at_pointer("/hardware/energy_j/parts").as_object()) {
    total += part.value().to_number<double>();
  }
  EXPECT_NEAR(total / number(result, "/hardware/energy_j/total"), 1, 1e-12);
}

boost::json::value without_host(boost::json::value result) {
  result.as_object().erase("host");
  result.as_object().erase("settings");
  return result;
}

TEST(CommandLine, TheSeedFixesTheResultAtAnyNumberOfThreads) {
  const Words words{"hdc.dimensions=500", "hdc.epochs=2", "run.chips=2", "run.queries=300"};
  const auto run = [&](const Words& more) { return without_host(json_of({"run"}, words + more)); };
  const boost::json::value one = run({"run.threads=1"});
  EXPECT_EQ(number(one, "/data/train_samples"), 16000);
  EXPECT_EQ(one, run({"run.threads=2"}));
  EXPECT_NE(one.at("hardware"), run({"run.seed=2"}).at("hardware"));
}

TEST(CommandLine, ASavedModelGivesTheSameResultAndKeepsItsOwnSplit) {
  const ScratchFolder folder;
  const std::string model = folder.path("model.npz");
  const boost::json::value trained = json_of({"train", "--model", model}, small_problem);
  const boost::json::value loaded = json_of({"run"}, small_problem + Words{"hdc.model=" + model});
  EXPECT_EQ(loaded.at("reference"), trained.at("reference"));
  EXPECT_EQ(loaded.at("hardware"), json_of({"run"}, small_problem).at("hardware"));
  EXPECT_EQ(
      json_of({"run"}, small_problem + Words{"hdc.model=" + model, "run.seed=9"}).at("reference"),
      trained.at("reference"));
  const Words binary = small_problem + Words{"chip.weights=binary"};
  EXPECT_EQ(json_of({"run"}, binary + Words{"hdc.model=" + model}).at("hardware"),
            json_of({"run"}, binary).at("hardware"));
  json_of({"train", "--model", model}, binary);
  EXPECT_THAT(
      command_line(Words{"run"} + as_arguments(small_problem + Words{"hdc.model=" + model,
                                                                     "chip.weights=few-level"}))
          .errors,
      HasSubstr("train it with the same chip.weights"));
}

TEST(CommandLine, OutWritesTheResultAndKeepsClassNamesAsText) {
  const ScratchFolder folder;
  std::string table = "x,label\n";
  for (int i = 0; i < 20; ++i)
    table += std::to_string(i % 2 * 50 + i) + (i % 2 == 0 ? ",=1+1\n" : ",plain\n");
  const Outcome outcome = command_line(
      Words{"run", "--json", "--out", folder.path("out")} +
      as_arguments({"data.train=" + folder.write("t.csv", table), "hdc.dimensions=200"}));
  EXPECT_EQ(read_file(folder.path("out/result.json")), outcome.out);
  EXPECT_THAT(read_file(folder.path("out/predictions.csv")), HasSubstr(",'=1+1,'=1+1,'=1+1,8\n"));
}

TEST(CommandLine, ASettingThatCannotActIsReportedByName) {
  const Outcome outcome = command_line(
      Words{"run"} + as_arguments(small_problem + Words{"sense.noise=1%", "chip.levels=8"}));
  EXPECT_THAT(outcome.out,
              HasSubstr("sense.noise has no effect, because the chip has no binary encoder."));
  EXPECT_THAT(outcome.out,
              HasSubstr("chip.levels has no effect, because chip.weights is not few-level."));
}

TEST(CommandLine, ACommandNamesTheSettingsThatItHasNoUseFor) {
  const ScratchFolder folder;
  EXPECT_THAT(
      command_line(Words{"train", "--model", folder.path("m.npz")} +
                   as_arguments(small_problem + Words{"adc.bits=4", "chip.weights=binary"}))
          .out,
      testing::AllOf(HasSubstr("adc.bits has no effect"), testing::Not(HasSubstr("chip.weights"))));
  EXPECT_THAT(command_line({"device", "--target", "1uS", "--set", "array.rows=8"}).out,
              HasSubstr("array.rows has no effect"));
}

TEST(CommandLine, OneFeatureAndOneDimensionHaveFiniteCosts) {
  const boost::json::value result =
      json_of({"run"}, small_problem + Words{"data.synthetic.features=1", "hdc.dimensions=1"});
  EXPECT_GT(number(result, "/hardware/energy_j/total"),
            13 * 6.5e-12);  // One conversion, and then twelve.
  EXPECT_LT(number(result, "/hardware/energy_j/total"), 200e-12);
}

TEST(CommandLine, DeviceGivesTheConductanceAndFlagsAnAgeBeyondTheData) {
  const boost::json::value result = json_of({"device", "--target", "25uS"}, {"device.age=1y"});
  EXPECT_NEAR(number(result, "/conductance_s/mean"), 12.504e-6, 0.125e-6);
  EXPECT_NEAR(number(result, "/conductance_s/sd"), 1.650e-6, 0.0165e-6);
  EXPECT_THAT(serialize(result.at("notes")), HasSubstr("extrapolated"));
}

TEST(CommandLine, AnOutputThatCannotBeWrittenFailsTheCommand) {
  std::ofstream full("/dev/full");
  std::ostringstream errors;
  EXPECT_EQ(run_cli({"--version"}, full, errors), 1);
}

TEST(CommandLine, OnATerminalProgressIsShownAndWiped) {
  std::ostringstream out;
  std::ostringstream terminal;
  run_cli(Words{"run"} + as_arguments(small_problem), out, terminal, true);
  EXPECT_THAT(terminal.str(),
              testing::AllOf(HasSubstr("0% reading"), testing::EndsWith("\r\033[K")));
}

TEST(Settings, LaterConfigsWinAndAssignmentsWinOverAll) {
  const ScratchFolder folder;
  const std::string first = folder.write(
      "a/first.toml", "include = 'ideal'\nadc.bits = 5\n[run]\nchips = 3\nvcd = 'x.vcd'\n");
  const std::string second =
      folder.write("second.toml", "\xEF\xBB\xBF[adc]\r\nbits = 6\r\n[run]\r\nchips = 4\r\n");
  const Settings settings = settings_from({first, second, "run.chips = 1e1"});
  EXPECT_FALSE(settings.hardware.array.adc.quantise);
  EXPECT_EQ(settings.hardware.array.adc.bits, 6U);
  EXPECT_EQ(settings.run.chips, 10U);
  EXPECT_EQ(settings.run.vcd, folder.path("a/x.vcd"));
}

TEST(Settings, EveryPresetSurvivesBeingWrittenOutAndReadBack) {
  const ScratchFolder folder;
  for (const Preset& preset : presets()) {
    const std::string written = to_toml(settings_from({preset.name}), false);
    for (const bool changes_only : {false, true}) {
      const std::string file =
          folder.write("all.toml", to_toml(settings_from({preset.name}), changes_only));
      EXPECT_EQ(to_toml(settings_from({file}), false), written) << preset.name;
    }
  }
}

TEST(Settings, AChangedPriceIsWrittenWithItsNode) {
  const ScratchFolder folder;
  const Settings changed =
      settings_from({"technology.energy.driver=1pJ", "technology.energy.driver.node=32nm"});
  EXPECT_EQ(to_toml(settings_from({folder.write("x.toml", to_toml(changed, true))}), false),
            to_toml(changed, false));
}

TEST(Settings, ANewerNodeKeepsAChipsOwnPrices) {
  EXPECT_EQ(to_toml(settings_from({"karunaratne-2020", "28nm"}), false),
            to_toml(settings_from({"28nm", "karunaratne-2020"}), false));
}

TEST(Settings, ThePresetIdealTurnsOffEveryEffect) {
  const ScratchFolder folder;
  const std::string harsh = folder.write("harsh.toml", R"(
    device = { age = "1y", temperature = "350 K", stuck_high = 0.1, stuck_low = 0.1, g_min = 1e-6 }
    array = { row_gradient = 0.1, column_gradient = 0.1, row_resistance = 1, column_resistance = 1 }
    adc = { offset = 1, gain_error = 0.1, noise = 1, noise_charge = 1e-15 }
    input = { range = 3 }
    sense = { offset = 0.1, noise = 0.1 }
    faults = { upsets_per_query = 1, query_error_rate = 0.1 })");
  EXPECT_EQ(active_effects(settings_from({harsh})).size(), 22U);
  EXPECT_THAT(active_effects(settings_from({harsh, "ideal"})), testing::IsEmpty());
}

TEST(Explain, PutsTheLossOnTheEffectThatCausesIt) {
  const Words drifted = small_problem + Words{"device.age=1000y", "device.drift_mean=0.2",
                                              "array.drift_compensation=none", "run.chips=4"};
  const boost::json::value result = json_of({"run", "--explain"}, drifted);
  const double loss =
      number(result, "/reference/accuracy") - number(result, "/hardware/accuracy/mean");
  EXPECT_GT(number(result, "/explanation/effects/drift/alone/low"), loss / 2);
  EXPECT_GT(number(result, "/explanation/effects/drift/left_out/low"), loss / 2);
  EXPECT_LT(number(result, "/explanation/effects/read noise/alone/mean"), loss / 4);
  EXPECT_LT(number(result, "/explanation/mapping/mean"), loss / 4);
  EXPECT_THAT(serialize(result.at("notes")),
              HasSubstr("The probable cause is drift (device.age, array.drift_compensation)"));
}

TEST(Explain, TheMappingOfAChipWithoutEffectsIsItsWholeLoss) {
  const boost::json::value result =
      json_of({"run", "--explain"}, Words{"ideal"} + small_problem + Words{"chip.clip=0.1"});
  EXPECT_NE(number(result, "/hardware/loss/mean"), 0);
  for (const std::string field : {"mean", "low", "high"}) {
    EXPECT_EQ(number(result, "/explanation/mapping/" + field),
              number(result, "/hardware/loss/" + field));
  }
}

TEST(Statistics, IntervalsEqualTheTables) {
  const Interval mean = mean_interval(std::vector<double>{1, 2, 3, 4, 5});
  EXPECT_NEAR(mean.high - 3, 2.776445 * std::sqrt(2.5 / 5), 1e-6);
  EXPECT_NEAR(share_interval(0, 100).high, 1 - std::pow(0.025, 0.01), 1e-12);
  EXPECT_NEAR(share_interval(5, 10).low, 0.187086, 1e-6);
  EXPECT_EQ(quantile_of({{1, 99}, {7, 1}}, 0.99), 1);
  EXPECT_EQ(quantile_of({{1, 98}, {7, 2}}, 0.99), 7);
}

}  // namespace
}  // namespace hdxbar
