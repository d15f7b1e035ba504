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

}  // namespace
}  // namespace hdxbar
