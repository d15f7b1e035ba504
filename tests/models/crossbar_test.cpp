#include "models/array/crossbar.hpp"

#include <gmock/gmock.h>

#include <cmath>
#include <numeric>
#include <set>
#include <valarray>

#include "tests/models/random_array.hpp"
#include "tests/support/targets.hpp"

namespace hdxbar {
namespace {

std::pair<double, double> mean_and_sd(const std::vector<double>& values) {
  const auto count = static_cast<double>(values.size());
  const double mean = std::accumulate(values.begin(), values.end(), 0.0) / count;
  double squares = 0;
  for (const double value : values) squares += (value - mean) * (value - mean);
  return {mean, std::sqrt(squares / (count - 1))};
}

TEST(Crossbar, WithIdealPartsTiledEqualsUntiledForEverySizeOnEveryTarget) {
  on_every_target([] {
    for (const std::size_t rows : {1, 2, 31, 33, 70}) {
      for (const std::size_t tile_rows : {1, 7, 32, 256}) {
        const RandomArray array(rows, 1 + rows * tile_rows % 67,
                                {"ideal", "array.rows=" + std::to_string(tile_rows)});
        const std::vector<float> totals = array.read(array.chip(), 3);
        for (std::size_t column = 0; column < totals.size(); ++column) {
          ASSERT_EQ(totals[column] * array.plan.level, array.exact(3, column))
              << rows << " in " << tile_rows;
        }
      }
    }
  });
}

TEST(Crossbar, AConverterHasAtMostTwoToTheBitsCodesAndCountsWhatItClips) {
  on_every_target([] {
    const RandomArray array(50, 500, {"ideal", "adc.quantise=true", "adc.bits=3"});
    ReadCounts counts;
    const std::vector<float> totals = array.read(array.chip(), 0, 0, &counts);
    EXPECT_THAT(std::set(totals.begin(), totals.end()),
                testing::ElementsAre(-3.5, -2.5, -1.5, -0.5, 0.5, 1.5, 2.5, 3.5));
    std::size_t beyond = 0;
    for (std::size_t column = 0; column < totals.size(); ++column) {
      const double level = array.exact(0, column) / array.plan.level;
      beyond += std::abs(level) > 4 ? 1 : 0;
      ASSERT_NEAR(totals[column], std::clamp(level, -3.5, 3.5), 0.5001);
    }
    EXPECT_GT(beyond, 0U);
    EXPECT_EQ(counts.clipped, beyond);
    EXPECT_EQ(counts.conversions, 500U);
  });
}

TEST(Crossbar, TheConvertersRangeIsThatOfMaxForGaussianSums) {
  // Max (1960): the best uniform step for a Gaussian is 0.3352 sigma at 16 levels.
  const RandomArray array(200, 256, {"ideal", "adc.quantise=true", "adc.bits=4", "adc.headroom=0"});
  const double sigma = std::sqrt(200 * (127 * 128 / 3.0) * (128 * 128 / 3.0));
  EXPECT_NEAR(array.plan.level / sigma, 0.3352, 0.02);
}

TEST(Crossbar, PerReadNoiseForEachColumnHasTheDistributionOfDrawingEveryDevice) {
  const RandomArray array(40, 1,
                          {"device.read_noise=per-read", "device.age=1d", "adc.quantise=false"});
  // Frozen noise is drawn for every device, and anew at every age, however close.
  const RandomArray by_device(40, 1, {"device.age=1d", "adc.quantise=false"});
  const Crossbar chip = array.chip();
  constexpr std::size_t reads = 4000;
  std::vector<double> first;
  std::vector<double> second;
  for (std::size_t i = 0; i < reads; ++i) {
    first.push_back(array.read(chip, 0, i)[0]);
    const double age_s = 86400 + 1e-6 * static_cast<double>(i);
    second.push_back(
        by_device.read({by_device.plan, by_device.options, age_s, RandomStream(1)}, 0)[0]);
  }
  const auto [mean, sd] = mean_and_sd(second);
  EXPECT_NEAR(mean_and_sd(first).first, mean, 4 * sd * std::sqrt(2.0 / reads));
  EXPECT_NEAR(mean_and_sd(first).second / sd, 1, 4 / std::sqrt(reads));
  std::ranges::sort(first);
  std::ranges::sort(second);
  double distance = 0;
  for (std::size_t i = 0; i < reads; ++i) {
    const auto below = std::ranges::lower_bound(second, first[i]) - second.begin();
    distance =
        std::max(distance, std::abs(static_cast<double>(below) - static_cast<double>(i)) / reads);
  }
  EXPECT_LT(distance, 1.63 * std::sqrt(2.0 / reads));  // Kolmogorov-Smirnov at 1%.
}

TEST(Crossbar, ConverterErrorsHaveTheirStatedSpreadAndBelongToAConverter) {
  const auto errors = [](const std::string& effect, std::uint64_t number, bool relative) {
    const RandomArray array(8, 4096, {"ideal", "adc.columns=2", effect});
    const std::vector<float> totals = array.read(array.chip(), 0, number);
    std::vector<double> found(totals.size());
    for (std::size_t column = 0; column < totals.size(); ++column) {
      const double exact = array.exact(0, column) / array.plan.level;
      found[column] = relative && exact != 0 ? totals[column] / exact - 1 : totals[column] - exact;
    }
    return found;
  };
  const std::vector<double> offsets = errors("adc.offset=2", 0, false);
  EXPECT_NEAR(mean_and_sd(offsets).second, 2, 0.12);
  EXPECT_NEAR(offsets[5], offsets[5 + 128], 1e-4);
  EXPECT_EQ(offsets, errors("adc.offset=2", 1, false));
  EXPECT_NEAR(mean_and_sd(errors("adc.gain_error=5%", 0, true)).second, 0.05, 0.003);
  EXPECT_NEAR(mean_and_sd(errors("adc.noise=0.5", 0, false)).second, 0.5, 0.03);
  EXPECT_NE(errors("adc.noise=0.5", 0, false), errors("adc.noise=0.5", 1, false));
}

TEST(Crossbar, EachEffectWorksAloneAndLeavesTheOthersDrawsAsTheyWere) {
  using Words = std::vector<std::string>;
  const auto change = [](const Words& others, const std::string& effect) {
    const auto sums = [](const Words& words) {
      const RandomArray array(60, 200, Words{"ideal", "device.age=10s", "adc.offset=1e-9"} + words);
      const std::vector<float> totals = array.read(array.chip(), 0);
      return std::valarray<float>(std::valarray<float>(totals.data(), totals.size()) *
                                  static_cast<float>(array.plan.level));
    };
    return std::valarray<float>(sums(others + Words{effect}) - sums(others));
  };
  const Words effects{"device.programming_noise=true",
                      "device.drift=true",
                      "device.read_noise=frozen",
                      "device.stuck_high=1%",
                      "adc.offset=2",
                      "adc.gain_error=2%",
                      "adc.noise=2"};
  for (const std::string& effect : effects) {
    Words others = effects;
    std::erase(others, effect);
    const std::valarray<float> alone = change({}, effect);
    const std::valarray<float> among = change(others, effect);
    // Effects scale each other a little. New draws would leave no correlation at all.
    EXPECT_GT((alone * among).sum() / std::sqrt((alone * alone).sum() * (among * among).sum()),
              0.85)
        << effect;
  }
}

TEST(Crossbar, ConverterNoiseIsAsLargeWithoutQuantisation) {
  const auto step = [](const std::string& quantise) {
    return RandomArray(60, 64, {"ideal", "adc.noise=2", quantise}).plan.level;
  };
  EXPECT_EQ(step("adc.quantise=false"), step("adc.quantise=true"));
}

TEST(Crossbar, StuckCellsOfEachKindMatchTheirRates) {
  const RandomArray array(333, 300, {"ideal", "device.stuck_high=1%", "device.stuck_low=3%"});
  const Crossbar chip = array.chip();
  const double devices = 2 * 333 * 300;
  EXPECT_NEAR(chip.stuck().high, 0.01 * devices, 4 * std::sqrt(0.01 * devices));
  EXPECT_NEAR(chip.stuck().low, 0.03 * devices, 4 * std::sqrt(0.03 * devices));
  const RandomArray dead(5, 5, {"device.stuck_high=100%", "adc.quantise=false"});
  EXPECT_THAT(dead.read(dead.chip(), 0), testing::Each(0));  // Both devices of each pair cancel.
}

TEST(Crossbar, AGradientScalesTheOuterColumns) {
  const RandomArray array(64, 41, {"ideal", "array.column_gradient=20%"});
  const std::vector<float> totals = array.read(array.chip(), 0);
  for (const auto& [column, factor] : {std::pair{0, 0.8}, {20, 1.0}, {40, 1.2}}) {
    EXPECT_NEAR(totals[column] * array.plan.level, factor * array.exact(0, column), 20);
  }
}

TEST(Crossbar, ReadsOnlyAndChargesOnlyTheSelectedColumns) {
  RandomArray array(10, 100, {"ideal", "array.columns=40", "array.rows=4"});
  array.plan.binary_inputs = true;
  array.plan.full_input = 1;
  std::ranges::fill(array.inputs.values(), -1);
  const std::vector<Range> selected{{30, 34}, {38, 42}};
  std::vector<float> totals(128);
  const ArrayRead read{0, 0, array.inputs.row(0), selected, {}, totals};
  const ReadCounts counts = array.chip().read({&read, 1});
  EXPECT_EQ(counts.conversions, 8U * 3);
  EXPECT_EQ(counts.row_pulses, 10U * 2);
  EXPECT_EQ(counts.cell_pulses, 10U * 80);
  double charge_ac = 0;  // 25 uS at 0.2 V for 100 ns conduct 500 fC.
  for (const std::size_t column : {30, 31, 32, 33, 38, 39, 40, 41}) {
    for (std::size_t row = 0; row < 10; ++row)
      charge_ac += 500e3 * std::abs(array.plan.targets(row, column)) / 128;
    EXPECT_EQ(totals[column] * array.plan.level, array.exact(0, column));
  }
  EXPECT_NEAR(counts.charge_ac, charge_ac, 1);
}

TEST(Crossbar, ASecondReadOfOneQueryHasNoiseOfItsOwn) {
  for (const char* noise : {"device.read_noise=per-read", "adc.noise=1"}) {
    const RandomArray array(64, 2000, {"ideal", noise});
    const Crossbar crossbar = array.chip();
    const std::vector<float> first = array.read(crossbar, 0, 7);
    EXPECT_EQ(array.read(crossbar, 0, 7), first);
    // It differs from the first read by as much as another query's does.
    const auto spread_to = [&](const std::vector<float>& other) {
      std::vector<double> differences(first.size());
      std::ranges::transform(first, other, differences.begin(), std::minus());
      return mean_and_sd(differences).second;
    };
    EXPECT_NEAR(
        spread_to(array.read(crossbar, 0, 7, nullptr, 1)) / spread_to(array.read(crossbar, 0, 8)),
        1, 0.1);
  }
}

void fill_column(RandomArray& array, std::size_t column, WriteMark mark) {
  array.plan.target_for = [](std::size_t /*copy*/, float weight) { return 128 * weight; };
  const std::vector<float> full(array.plan.layout.rows, 1);
  rewrite_columns(array.plan, std::vector<ColumnValues>{{column, full, mark}});
}

TEST(Crossbar, AWrittenColumnHasItsOwnAgeAndLeavesTheOthersAlone) {
  // aihwkit gives 12.504 uS for a SET device after a year, and 16.626 after a day; for a RESET one,
  // 0.032 and 0.051.
  RandomArray array(4000, 40, {"device.age=1y", "adc.quantise=false"});
  std::ranges::fill(array.inputs.row(0), 127);
  std::vector<float> expected = array.read(array.chip(), 0);
  fill_column(array, 3, {0, 1, 1});
  fill_column(array, 35, {array.options.device.age_s - 86400, 2, 1});
  const std::vector<float> totals = array.read(array.chip(), 0);
  const double per_microsiemens = 4000.0 * 127 * 128 / 25 / array.plan.level;
  EXPECT_NEAR(totals[3] / per_microsiemens, 12.504 - 0.032, 0.1);
  EXPECT_NEAR(totals[35] / per_microsiemens, 16.626 - 0.051, 0.1);
  expected[3] = totals[3];
  expected[35] = totals[35];
  EXPECT_EQ(totals, expected);
  fill_column(array, 3, {0, 3, 2});
  EXPECT_NE(array.read(array.chip(), 0)[3], totals[3]);
}

TEST(Crossbar, AWrittenColumnOfMeasuredDevicesHasItsOwnAge) {
  // Every device reads its target at first, and half of it after a day.
  std::string table = "device.distribution={ targets = [0, 1], ages_s = [0, 86400], ";
  table += "correlations = [1], quantiles = [";
  for (const char* value : {"0,", "0,", "1,", "0.5,"}) {
    for (int i = 0; i < 17; ++i) table += value;
  }
  RandomArray array(64, 40, {table + "] }", "device.age=1d", "adc.quantise=false"});
  std::ranges::fill(array.inputs.row(0), 127);
  fill_column(array, 3, {0, 1, 1});
  fill_column(array, 35, {86400, 2, 1});
  const std::vector<float> totals = array.read(array.chip(), 0);
  EXPECT_NEAR(totals[3] / totals[35], 0.5, 1e-3);
}

}  // namespace
}  // namespace hdxbar
