#include "hdc/encoders/given.hpp"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <numeric>

#include "hdc/exchange/arrays.hpp"
#include "hdc/training/learner.hpp"
#include "hdc/training/rounding.hpp"
#include "tests/hdc/fixtures.hpp"
#include "tests/support/targets.hpp"

namespace hdxbar {
namespace {

Matrix<float> normal_rows(std::size_t rows, std::size_t columns, std::uint64_t seed) {
  Matrix<float> matrix(rows, columns);
  RandomStream(seed).normals(0, matrix.values());
  return matrix;
}

BitMatrix in_bits(const Matrix<float>& vectors, std::size_t bits) {
  const Samples samples{.features = vectors};
  return encode(with_query_bits({vectors.columns()}, bits, samples), samples);
}

std::vector<float> values_in(const BitMatrix& queries, std::size_t row) {
  std::vector<float> values(queries.dimensions());
  unpack_values(queries, row, values);
  return values;
}

TEST(GivenVectors, AreRoundedToTheirCodesAtARootMeanSquareOfOne) {
  on_every_target([] {
    // The root mean square is 10, and 3 bits hold the codes from -3 to 3.
    const Samples samples{.features = matrix_of({{20, -9, 0, 3, -std::sqrt(10.0F)}})};
    EXPECT_THAT(values_in(encode(GivenEncoder{5, {}, {3, 0.5}}, samples), 0),
                testing::ElementsAre(1.5, -1, 0, 0.5, -0.5));
    EXPECT_THAT(values_in(encode(GivenEncoder{5}, samples), 0),
                testing::ElementsAre(1, -1, -1, 1, -1));
  });
}

TEST(GivenVectors, GetTheStepOfMaxForNormalComponents) {
  // Max (1960): the best uniform steps for 3, 7 and 15 levels.
  const Samples samples{.features = normal_rows(100, 1000, 1)};
  for (const auto& [bits, step] : {std::pair{2, 1.224}, {3, 0.6508}, {4, 0.3534}}) {
    EXPECT_NEAR(with_query_bits({1000}, bits, samples).code.step, step, 0.05 * step);
  }
}

TEST(GivenVectors, AreCentredOnlyIfTheyHaveNoSigns) {
  const auto first_query = [](const std::vector<std::vector<float>>& rows) {
    const Samples samples{.features = matrix_of(rows)};
    return values_in(encode(fit_given({{}, samples, {}, RandomStream(1)}), samples), 0);
  };
  EXPECT_THAT(first_query({{1, 0, 1}, {1, 1, 0}}), testing::ElementsAre(1, -1, 1));
  EXPECT_THAT(first_query({{5, 2, 7}, {3, 4, 9}}), testing::ElementsAre(1, -1, -1));
  EXPECT_THAT(first_query({{5, 2, -7}, {3, 4, -9}}), testing::ElementsAre(1, 1, -1));
}

TEST(GivenVectors, OfSeveralBitsScoreAndTrainAsTheirValuesDo) {
  on_every_target([] {
    for (const std::size_t bits : {1, 2, 5, 16}) {
      const BitMatrix queries = in_bits(normal_rows(6, 700, bits), bits);
      const Matrix<float> start = normal_rows(5, 700, 20);
      const Matrix<float> amounts = normal_rows(6, 5, 21);
      const Matrix<float> searched = score_all(flat_cascade(start), queries);
      Learner learner(queries, start);
      const Matrix<float> scores = learner.score(std::vector<std::uint32_t>{0, 1, 2, 3, 4, 5});
      learner.learn(amounts, {});
      Matrix<float> expected = start;
      for (std::size_t i = 0; i < 6; ++i) {
        const std::vector<float> query = values_in(queries, i);
        for (std::size_t k = 0; k < 5; ++k) {
          const double exact =
              std::inner_product(query.begin(), query.end(), start.row(k).begin(), 0.0);
          ASSERT_NEAR(searched(i, k), exact, 0.01) << bits;
          ASSERT_NEAR(scores(i, k), exact, 1.2) << bits;  // Four deviations of its rounding.
          for (std::size_t d = 0; d < 700; ++d) expected(k, d) += amounts(i, k) * query[d];
        }
      }
      const Matrix<float> learnt = learner.weights();
      for (std::size_t i = 0; i < learnt.values().size(); ++i) {
        ASSERT_NEAR(learnt.values()[i], expected.values()[i], 0.03) << bits;
      }
    }
  });
}

TEST(GivenVectors, WhoseClassesDifferOnlyInMagnitudeNeedMoreThanOneBit) {
  Problem problem{{.columns = std::vector<Column>(64), .classes = {"0", "1", "2", "3"}}};
  for (Samples* samples : {&problem.train, &problem.test}) {
    samples->features = normal_rows(200, 64, samples == &problem.train ? 1 : 2);
    for (std::size_t i = 0; i < 200; ++i) {
      samples->labels.push_back(static_cast<Label>(i % 4));
      for (std::size_t d = 0; d < 64; ++d) {
        float& value = samples->features(i, d);
        value = (std::abs(value) + (d % 4 == i % 4 ? 2.0F : 0)) * (d < 32 ? 1.0F : -1.0F);
      }
    }
  }
  for (const Trainer trainer :
       {Trainer::single_pass, Trainer::retrain, Trainer::mass, Trainer::margin}) {
    for (const std::size_t levels : {0, 2, 7}) {
      ModelOptions options{
          .encoder = EncoderKind::given, .trainer = trainer, .weight_levels = levels};
      EXPECT_LT(problem.accuracy(problem.fit(options)), 0.3);
      options.query_bits = 4;
      EXPECT_GT(problem.accuracy(problem.fit(options)), 0.97);
    }
  }
}

TEST(GivenVectors, OfSeveralBitsLetRoundingErrorsCancel) {
  // Components that share a few causes are strongly correlated.
  const Matrix<float> causes = normal_rows(600, 8, 1);
  const Matrix<float> effects = normal_rows(8, 256, 2);
  Matrix<float> vectors(600, 256);
  for (std::size_t i = 0; i < vectors.values().size(); ++i) {
    for (std::size_t c = 0; c < 8; ++c)
      vectors.values()[i] += causes(i / 256, c) * effects(c, i % 256);
  }
  const BitMatrix queries = in_bits(vectors, 6);
  const Cascade real = flat_cascade(normal_rows(10, 256, 3));
  const auto kept = [&](const Cascade& rounded) {
    return agreement(classify(rounded, queries).labels, classify(real, queries).labels);
  };
  EXPECT_LT(kept(round_to_nearest(real, {2})), 0.7);
  EXPECT_GT(kept(round_for_queries(real, {2}, queries, RandomStream(1))), 0.85);
}

TEST(GivenVectors, NeedNothingButTheirStoredVectorsToBeAModel) {
  const Model model = from_arrays({{"weights", {{2, 3}, std::vector<float>{1, 1, -1, -1, 1, 1}}}});
  const Samples queries{.features = matrix_of({{2, 1, -3}, {-1, 1, 4}})};
  EXPECT_THAT(predict(model, queries).labels, testing::ElementsAre(0, 1));
  const Encoder fine = with_query_bits({3, {0, 1, 2}}, 6, queries);
  EXPECT_EQ(from_arrays(to_arrays(fine, model.cascade)).encoder, fine);
}

}  // namespace
}  // namespace hdxbar
