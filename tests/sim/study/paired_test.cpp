#include "sim/study/paired.hpp"

#include <gmock/gmock.h>

#include <cmath>

#include "hdc/random.hpp"
#include "sim/study/notes.hpp"

namespace hdxbar {
namespace {

/// Two classes, of which the second has every fifth query. A query has a normal margin, and is
/// right if that is positive. A design lowers the rare class's margins by `shift`, and adds normal
/// noise for each answer, for each chip, and for each seed's model.
struct RareClass {
  std::size_t chips = 4;
  std::size_t queries = 300;
  float shift = 0;
  float chip_sd = 0;
  float model_sd = 0;

  static constexpr float margin = 1.2F;
  static constexpr float answer_sd = 0.6F;

  double truth(Metric metric) const {
    const double sd =
        std::sqrt(1 + answer_sd * answer_sd + chip_sd * chip_sd + model_sd * model_sd);
    const double common = std::erfc(-margin / sd / std::numbers::sqrt2) / 2;
    const double rare = std::erfc(-(margin - shift) / sd / std::numbers::sqrt2) / 2;
    const double errors = 0.8 * (1 - common) + 0.2 * (1 - rare);
    const auto f1 = [&](double hits) { return 2 * hits / (2 * hits + errors); };
    return std::array{1 - errors, (common + rare) / 2,
                      (f1(0.8 * common) + f1(0.2 * rare)) / 2}[static_cast<std::size_t>(metric)];
  }

  Answers draw(std::span<const float> margins, const RandomStream& own) const {
    std::vector<Label> labels(queries);
    for (std::size_t i = 0; i < queries; i += 5) labels[i] = 1;
    std::vector<float> offsets(chips + 1);
    own.fork("offsets").normals(0, offsets);
    Answers answers(labels, 2);
    std::vector<float> noise(queries);
    std::vector<Label> given(queries);
    for (std::size_t chip = 0; chip < chips; ++chip) {
      own.normals(chip, noise);
      const float lead = margin + chip_sd * offsets[chip] + model_sd * offsets.back();
      for (std::size_t i = 0; i < queries; ++i) {
        const float total =
            lead - shift * static_cast<float>(labels[i]) + margins[i] + answer_sd * noise[i];
        given[i] = total > 0 ? labels[i] : 1 - labels[i];
      }
      answers.add(given);
    }
    return answers;
  }
};

/// How often in 100 the interval holds the true difference from a plain design. Each seed draws its
/// queries from a pool that is `pool` times as large, class by class.
double paired_coverage(const RareClass& design, Metric metric, std::size_t seeds = 1,
                       std::size_t pool = 1) {
  constexpr std::size_t trials = 800;
  const RareClass plain{design.chips, design.queries};
  const double truth = design.truth(metric) - plain.truth(metric);
  std::size_t covered = 0;
  std::vector<float> all(design.queries * pool);
  std::vector<float> margins(design.queries);
  for (std::size_t i = 0; i < trials; ++i) {
    const RandomStream trial = RandomStream(2).fork(i);
    trial.fork("queries").normals(0, all);
    std::vector<PairedDifference> found;
    for (std::size_t seed = 0; seed < seeds; ++seed) {
      const RandomStream own = trial.fork(seed);
      for (std::size_t query = 0; query < margins.size(); ++query)
        margins[query] = all[query * pool + own.below(query, pool)];
      found.push_back(paired_difference(metric, design.draw(margins, own.fork("design")),
                                        plain.draw(margins, own.fork("plain"))));
    }
    const Interval interval =
        seeds == 1 ? found[0].interval : mean_over_seeds(found, 1 / static_cast<double>(pool));
    covered += interval.low <= truth && truth <= interval.high ? 1 : 0;
  }
  return 100.0 * static_cast<double>(covered) / trials;
}

// With 800 trials, a coverage has a standard error of 0.8.
const auto about_95 = testing::AllOf(testing::Ge(92.5), testing::Le(97.5));

TEST(Paired, EachMetricsIntervalCoversAKnownDifference) {
  for (const Metric metric : all_metrics) {
    EXPECT_THAT(paired_coverage({}, metric), about_95) << field_of(metric);
    EXPECT_THAT(paired_coverage({.shift = 1, .chip_sd = 0.2F}, metric), about_95)
        << field_of(metric);
  }
  // With more chips than have their answers kept.
  EXPECT_THAT(
      paired_coverage({.chips = 64, .queries = 500, .shift = 0.5F}, Metric::balanced_accuracy),
      about_95);
}

TEST(Paired, TheIntervalOverSeedsCoversTheLuckOfTrainingAndOfTheQueries) {
  const RareClass design{.chips = 1, .queries = 200, .shift = 1.5F, .model_sd = 0.2F};
  EXPECT_LT(paired_coverage(design, Metric::accuracy), 85);
  EXPECT_THAT(paired_coverage(design, Metric::accuracy, 5), about_95);
  EXPECT_THAT(paired_coverage(design, Metric::accuracy, 5, 5),
              testing::AllOf(testing::Ge(92.5), testing::Le(98.5)));
}

TEST(Metrics, AClassWithoutQueriesAndAQueryWithoutAnAnswerCountAsStated) {
  const Metrics found =
      metrics_of(std::vector{0, 0, 0, 0, 1, 1}, std::vector{0, 0, 0, 2, 1, -1}, 4);
  EXPECT_DOUBLE_EQ(found[Metric::balanced_accuracy], (3.0 / 4 + 1.0 / 2) / 2);
  EXPECT_DOUBLE_EQ(found[Metric::f1], (6.0 / 7 + 2.0 / 3 + 0) / 3);
  EXPECT_TRUE(std::isnan(found.classes[2].recall));
  EXPECT_EQ(found.least_recall(), 0.5);
}

TEST(Notes, ThoseThatDifferOnlyInTheirFiguresAreJoined) {
  const std::vector<std::vector<std::string>> notes{
      {"a2.csv: column 3 is odd.", "a2.csv: column 5 is odd.", "9.5% clipped.", "Age 1."},
      {"a2.csv: column 3 is odd.", "a2.csv: column 5 is odd.", "12.0% clipped."},
      {"a3.csv: column 3 is odd.", "2.1% clipped.", "Age 2."}};
  const RunNamer name = [](std::span<const std::size_t> runs) {
    std::string text = "In ";
    for (const std::size_t run : runs) text += std::to_string(run);
    return text;
  };
  EXPECT_THAT(join_notes(notes, name),
              testing::ElementsAre("In 01: a2.csv: column 3 is odd.",
                                   "In 01: a2.csv: column 5 is odd.", "2.1 to 12.0% clipped.",
                                   "In 02: Age 1 or 2.", "In 2: a3.csv: column 3 is odd."));
}

}  // namespace
}  // namespace hdxbar
