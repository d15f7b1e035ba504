// The measured law against public measurements of RRAM. docs/validation.md has the printed figures.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include <array>
#include <cmath>
#include <map>

#include "models/device/distribution_fit.hpp"
#include "models/device/population.hpp"
#include "tests/support/files.hpp"
#include "tests/support/studies.hpp"
#include "workloads/table/table.hpp"

namespace hdxbar {
namespace {

/// Conductances in uS, by level and time.
using Readings = std::map<std::pair<int, double>, std::vector<double>>;

std::string rram_file(const std::string& name) {
  return fmt::format("{}/rram/{}.csv.gz", std::getenv("HDXBAR_DATA"), name);
}

/// A table's rows as address, level, time and conductance, from the columns at these places.
std::vector<std::array<double, 4>> rram_rows(const std::string& name,
                                             const std::array<std::size_t, 4>& columns) {
  const Table table = read_table(rram_file(name));
  std::vector<std::array<double, 4>> rows(table.rows);
  for (std::size_t i = 0; i < 4 * table.rows; ++i)
    rows[i / 4][i % 4] = table.number(i / 4, columns[i % 4]).value_or(NAN);
  return rows;
}

DeviceOptions fitted_by(const std::vector<std::string>& arguments) {
  const ScratchFolder folder;
  const Outcome outcome = command_line(std::vector<std::string>{"fit"} + arguments +
                                       std::vector<std::string>{"--out", folder.path("lab.toml")});
  EXPECT_EQ(outcome.errors, "");
  return settings_from({folder.path("lab.toml")}).hardware.array.device;
}

std::vector<double> simulated_us(DeviceOptions device, double target_us, double age_s) {
  device.age_s = age_s;
  const DevicePopulation population(device, RandomStream(1).fork(std::lround(target_us * 100)));
  PatchValues targets;
  targets.fill(static_cast<float>(
      std::clamp((target_us * 1e-6 - device.g_min_s) / (device.g_max_s - device.g_min_s), 0., 1.)));
  std::vector<double> cells;
  for (std::size_t patch = 0; patch < 16; ++patch) {
    PatchValues drawn;
    population.draw(patch, targets, drawn, {});
    for (const float share : drawn) cells.push_back(share * device.g_max_s * 1e6);
  }
  return cells;
}

/// Averages over pairs of samples.
struct Agreement {
  void add(const std::vector<double>& predicted, const std::vector<double>& seen, double g_max_us) {
    const auto beyond = [](const std::vector<double>& sample) {
      const MeanAndSd own = mean_and_sd(sample);
      return static_cast<double>(std::ranges::count_if(
                 sample, [&](double value) { return std::abs(value - own.mean) > 3 * own.sd; })) /
             static_cast<double>(sample.size());
    };
    const double miss = std::abs(mean_and_sd(predicted).mean - mean_and_sd(seen).mean) / g_max_us;
    ++count;
    worst_mean = std::max(worst_mean, miss);
    mean += (miss - mean) / count;
    spread += (std::abs(mean_and_sd(predicted).sd / mean_and_sd(seen).sd - 1) - spread) / count;
    predicted_tail += (beyond(predicted) - predicted_tail) / count;
    seen_tail += (beyond(seen) - seen_tail) / count;
  }

  void print(const std::string& name) const {
    fmt::print("{}: mean {:.2f}% (worst {:.2f}%), spread {:.1f}%, tails {:.2f}% for {:.2f}%\n",
               name, 100 * mean, 100 * worst_mean, 100 * spread, 100 * predicted_tail,
               100 * seen_tail);
  }

  double count = 0, mean = 0, worst_mean = 0, spread = 0, predicted_tail = 0, seen_tail = 0;
};

/// A device that is fitted to a random half of the cells of relax_techC, without one of its times.
struct HalfFit {
  explicit HalfFit(double left_out_s, const std::vector<std::string>& options = {}) {
    static const auto rows = rram_rows("relax_techC", {0, 1, 2, 3});
    std::string table = "cell,level,time,g_uS\n";
    for (const auto& [address, level, time, g] : rows) {
      const bool fits = RandomStream(2).below(std::lround(address), 2) == 0;
      (fits ? seen : rest)[{static_cast<int>(level), time}].push_back(g);
      if (fits && time != left_out_s)
        table += fmt::format("{},{},{},{}\n", address, level, time, g);
    }
    const ScratchFolder folder;
    device = fitted_by(std::vector{folder.write("half.csv", table)} + options);
  }

  double target_us(int level) const { return mean_and_sd(seen.at({level, 0})).mean; }

  Readings seen;
  Readings rest;
  DeviceOptions device;
};

constexpr int rram_levels = 32;  // Those above have a few stray cells.

TEST(RramData, HalfOfTheCellsPredictTheRestAtATimeThatWasLeftOut) {
  SKIP_WITHOUT_DATA();
  for (const double left_out_s : {0.01, 0.1, 1.0, 4.0, 1e5}) {
    const HalfFit fit(left_out_s);
    Agreement all;
    Agreement unseen;
    Agreement halves;
    for (const auto& [key, cells] : fit.rest) {
      if (key.first >= rram_levels) continue;
      const std::vector<double> model =
          simulated_us(fit.device, fit.target_us(key.first), key.second);
      all.add(model, cells, fit.device.g_max_s * 1e6);
      if (key.second != left_out_s) continue;
      unseen.add(model, cells, fit.device.g_max_s * 1e6);
      halves.add(fit.seen.at(key), cells, fit.device.g_max_s * 1e6);
    }
    all.print(fmt::format("Without {} s, at all times", left_out_s));
    unseen.print("  at that time");
    halves.print("  one half against the other at that time");
    if (left_out_s == 1e5) continue;  // That is an extrapolation over four decades.
    EXPECT_LT(all.mean, 0.01);
    EXPECT_LT(unseen.mean, 0.01);
    EXPECT_LT(all.spread, 0.12);
    EXPECT_LT(std::abs(std::log2(all.predicted_tail / all.seen_tail)), 1);
    EXPECT_LT(std::abs(std::log2(unseen.predicted_tail / unseen.seen_tail)), 1);
  }
}

TEST(RramData, AFitToOneEmberChipPredictsTheOtherAsWellAsItsReadingsDo) {
  SKIP_WITHOUT_DATA();
  std::array<Readings, 2> chips;
  for (std::size_t chip = 0; chip < 2; ++chip) {
    for (const auto& [address, window, time, code] :
         rram_rows(fmt::format("ember_chip{}", chip + 1), {0, 2, 4, 6}))
      chips[chip][{static_cast<int>(window), time}].push_back(code);
  }
  // The readings are a converter's codes, for which microsiemens stand in.
  const DeviceOptions device = fitted_by(
      {rram_file("ember_chip1"), "--unit=uS", "--column=level=tmin", "--column=time=timept",
       "--column=conductance=lvl", "--column=device=addr", "--column=device=i"});
  Agreement model;
  Agreement between;
  for (const auto& [key, cells] : chips[1]) {
    if (cells.size() < 100 || chips[0][key].size() < 100) continue;
    const double target_us = mean_and_sd(chips[0].at({key.first, 0})).mean;
    model.add(simulated_us(device, target_us, key.second), cells, device.g_max_s * 1e6);
    between.add(chips[0][key], cells, device.g_max_s * 1e6);
  }
  model.print("The fit to chip 1, on chip 2");
  between.print("Chip 1, on chip 2");
  EXPECT_LT(model.mean, 1.1 * between.mean);
  EXPECT_LT(model.spread, 1.1 * between.spread);
}

/// The accuracy of a flat classifier whose weights are differences of two cells, each of which is
/// drawn at random from those of its level.
double accuracy_on(const Subject& subject, const std::vector<std::vector<double>>& cells,
                   const RandomStream& random) {
  Matrix<float> weights = subject.model.cascade.weights;
  const float greatest =
      std::abs(std::ranges::max(weights.values(), {}, [](float w) { return std::abs(w); }));
  std::uint64_t draws = 0;
  const auto cell = [&](float weight) {
    const auto& own = cells[std::lround(std::max(0.0F, weight) / greatest * (rram_levels - 1))];
    return own[random.below(draws++, own.size())];
  };
  for (float& weight : weights.values()) {
    const double plus = cell(weight);
    weight = static_cast<float>((plus - cell(-weight)) / 100);
  }
  Model model = subject.model;
  model.cascade.weights = std::move(weights);
  const std::vector<Label> answers = predict(model, subject.queries).labels;
  double right = 0;
  for (std::size_t i = 0; i < answers.size(); ++i)
    right += answers[i] == subject.queries.labels[i] ? 1 : 0;
  return 100 * right / static_cast<double>(answers.size());
}

TEST(RramData, AClassifierIsAsAccurateOnTheFittedDeviceAsOnMeasuredCells) {
  SKIP_WITHOUT_DATA();
  const HalfFit fit(-1);
  const HalfFit pcm(-1, {"--law=pcm"});
  std::array<std::vector<std::vector<double>>, 4> cells;
  for (int level = 0; level < rram_levels; ++level) {
    cells[0].push_back({fit.target_us(level)});
    cells[1].push_back(fit.rest.at({level, 1e5}));
    cells[2].push_back(simulated_us(fit.device, fit.target_us(level), 1e5));
    cells[3].push_back(simulated_us(pcm.device, fit.target_us(level), 1e5));
  }
  const Subject subject =
      prepare_subject(settings_from({"isolet", "hdc.cascade=none", "hdc.dimensions=128"}));
  constexpr std::size_t chips = 40;
  std::array<MeanAndSd, 4> found;
  for (std::size_t kind = 0; kind < 4; ++kind) {
    std::vector<double> accuracies(chips);
    for (std::size_t chip = 0; chip < chips; ++chip)
      accuracies[chip] = accuracy_on(subject, cells[kind], RandomStream(kind).fork(chip));
    found[kind] = mean_and_sd(accuracies);
    found[kind].sd *= 2.02 / std::sqrt(chips);  // Student's 95% interval.
    fmt::print("{}: {:.2f}% +- {:.2f}\n",
               std::array{"Exact levels", "Measured cells", "The fitted device", "As PCM"}[kind],
               found[kind].mean, found[kind].sd);
  }
  EXPECT_GT(found[0].mean - found[1].mean, 5);
  EXPECT_NEAR(found[2].mean, found[1].mean, std::hypot(found[1].sd, found[2].sd));
}

}  // namespace
}  // namespace hdxbar
