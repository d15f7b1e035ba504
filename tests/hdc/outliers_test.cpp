#include "hdc/outliers.hpp"

#include <gmock/gmock.h>

#include <cmath>

#include "tests/hdc/fixtures.hpp"

namespace hdxbar {
namespace {

/// The whole numbers from 0 to 20 in turn, and then `last`.
Matrix<float> column_ending_in(const std::vector<float>& last, std::size_t ordinary = 42) {
  Matrix<float> column(ordinary + last.size(), 1);
  for (std::size_t row = 0; row < column.rows(); ++row) {
    column(row, 0) = row < ordinary ? static_cast<float>(row % 21) : last[row - ordinary];
  }
  return column;
}

TEST(Outliers, AFenceStandsAQuarterOfTheRangeBeyondTheOrdinaryValues) {
  EXPECT_EQ(find_fences(column_ending_in({-9999}).values(), 1)[0], Fence{.low = -5});
  EXPECT_EQ(find_fences(column_ending_in({3e38F, -3e38F}).values(), 1)[0], (Fence{-5, 25}));
  EXPECT_THAT(wild_rows(column_ending_in({NAN, 500, 3})), testing::ElementsAre(43));
}

TEST(Outliers, ACodeMayRepeatButAFarPopulationIsNotWild) {
  EXPECT_EQ(wild_rows(column_ending_in(std::vector<float>(10, 999))).size(), 10);
  EXPECT_THAT(wild_rows(column_ending_in({900, 910, 920, 930, 940})), testing::IsEmpty());
  EXPECT_THAT(wild_rows(column_ending_in(std::vector<float>(30, 999))), testing::IsEmpty());
}

TEST(Outliers, LongTailsRareFlagsAndConstantsAreOrdinary) {
  Matrix<float> features(2000, 4);
  std::vector<float> normal(features.rows());
  RandomStream(1).normals(0, normal);
  for (std::size_t row = 0; row < features.rows(); ++row) {
    features(row, 0) = normal[row];
    features(row, 1) = std::exp(normal[row]);
    features(row, 2) = row == 7 ? 1 : 0;
  }
  EXPECT_THAT(wild_rows(features), testing::IsEmpty());
}

TEST(Outliers, WildRowsCostNoAccuracyWhereverTheyStand) {
  for (const auto& [kind, encoder] : {std::pair{SampleKind::features, EncoderKind::cosine},
                                      {SampleKind::features, EncoderKind::id_level},
                                      {SampleKind::signal, EncoderKind::spatio_temporal}}) {
    const Problem clean = make_problem(kind, 4, 40);
    const ModelOptions options{.dimensions = 2000, .encoder = encoder, .epochs = 5};
    for (const std::size_t row : {0, 77, 159}) {
      Problem spoilt = clean;
      std::ranges::fill(spoilt.train.features.row(row), row == 0 ? 1e30F : -9999);
      EXPECT_GE(spoilt.accuracy(spoilt.fit(options)), clean.accuracy(clean.fit(options)) - 0.02);
    }
  }
}

TEST(Outliers, FarValuesThatTellClassesApartStayApart) {
  // Two faults of one row in ten each, or one in a hundred, differ only in how far they lie.
  for (const std::size_t period : {10, 100}) {
    Problem problem = make_problem(SampleKind::features, 3, 300);
    for (Samples* samples : {&problem.train, &problem.test}) {
      samples->features = {900, 12};
      for (std::size_t row = 0; row < 900; ++row) {
        samples->labels[row] = row % period < 2 ? 1 + static_cast<Label>(row % period) : 0;
        samples->features(row, 0) =
            static_cast<float>(samples->labels[row] == 0 ? row % 6 : 50 * (1 + row % period));
      }
    }
    for (const EncoderKind encoder : {EncoderKind::cosine, EncoderKind::id_level}) {
      EXPECT_EQ(problem.accuracy(problem.fit({.dimensions = 2000, .encoder = encoder})), 1);
    }
  }
}

TEST(Outliers, ARareClassThatLiesFarAwayIsStillLearnt) {
  Problem problem = make_problem(SampleKind::features, 60, 10, 0.2F);
  for (Samples* samples : {&problem.train, &problem.test}) {
    for (std::size_t row = 0; row < samples->size(); row += 60) {
      samples->features(row, 0) = 1e4F * (2 + samples->features(row, 0) / 10);
    }
  }
  ASSERT_EQ(wild_rows(problem.train.features).size(), 10);
  const std::vector<Label> answers =
      predict(problem.fit({.dimensions = 2000}), problem.test).labels;
  for (std::size_t row = 0; row < answers.size(); row += 60) EXPECT_EQ(answers[row], 0);
}

}  // namespace
}  // namespace hdxbar
