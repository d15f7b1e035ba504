#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>

#include "hdc/parallel.hpp"
#include "hdc/training/trainers.hpp"
#include "tests/hdc/fixtures.hpp"
#include "tests/support/files.hpp"

namespace hdxbar {
namespace {

using testing::Each;
using testing::ElementsAre;
using testing::FloatNear;
using testing::HasSubstr;
using testing::Pointwise;

std::vector<float> values_of(const Matrix<float>& matrix) {
  return {matrix.values().begin(), matrix.values().end()};
}

Schedule one_batch(EpochObserver observer = {}) {
  return {1, 32, RandomStream(1), std::move(observer)};
}

TEST(SinglePass, SumsTheQueriesOfEachClass) {
  const BitMatrix queries = bits_of({"1100", "1010", "0001"});
  const std::vector<Label> labels{0, 0, 2};
  EXPECT_THAT(values_of(sum_by_target(all_examples(queries, labels, 3))),
              ElementsAre(2, 0, 0, -2, 0, 0, 0, 0, -1, -1, -1, 1));
}

TEST(Mass, OneStepMatchesAHandCalculation) {
  // The cosines are 1, 1/2 and -1/2, which normalise to 1, 1/2 and 0. For class 1 the update is
  // then -1, 1/2 and 0 times the query and the rate.
  const BitMatrix query = bits_of({"1111"});
  const std::vector<Label> label{1};
  const Matrix<float> start = matrix_of({{5, 5, 5, 5}, {1, 1, 1, -1}, {2, -2, -2, -2}});
  EpochRecord epoch;
  const Matrix<float> after =
      refine_vectors(all_examples(query, label, 3), start, {.learning_rate = 2},
                     one_batch([&](const EpochRecord& record) { epoch = record; }));
  EXPECT_THAT(values_of(after),
              Pointwise(FloatNear(1e-3F), {3, 3, 3, 3, 2, 2, 2, 0, 2, -2, -2, -2}));
  EXPECT_NEAR(epoch.distance, std::sqrt(1.25), 1e-6);
  EXPECT_EQ(epoch.accuracy, 0);
}

TEST(Mass, ScoresThatAreAllNegativeOrEqualTeachOnlyTheTarget) {
  std::vector<float> out(3);
  for (const std::vector<float>& scores : {std::vector<float>{-1, -2, -3}, {2, 2, 2}, {0, 0, 0}}) {
    distance_to_target(scores, 1, out);
    EXPECT_THAT(out, ElementsAre(0, 1, 0));
  }
}

TEST(Retrain, MovesTwoVectorsOnAnErrorAndNoneOtherwise) {
  const BitMatrix queries = bits_of({"1111", "1000"});
  const std::vector<Label> labels{1, 2};
  const Matrix<float> start = matrix_of({{5, 5, 5, 5}, {1, 1, 1, -1}, {2, -2, -2, -2}});
  const Matrix<float> after = refine_vectors(all_examples(queries, labels, 3), start,
                                             {.trainer = Trainer::retrain}, one_batch());
  EXPECT_THAT(values_of(after),
              Pointwise(FloatNear(1e-3F), {4, 4, 4, 4, 2, 2, 2, 0, 2, -2, -2, -2}));
}

/// A query as the learner takes it.
float component(const BitMatrix& queries, std::size_t row, std::size_t d) {
  return test_bit(queries.row(row), d) ? 1.0F : -1.0F;
}

void check_learner(std::size_t dimensions) {
  constexpr std::size_t vectors = 35;
  const BitMatrix queries = random_bits(5, dimensions, 1);
  const std::vector<std::uint32_t> rows{4, 0, 2};
  Matrix<float> weights(vectors, dimensions);
  Matrix<float> amounts(rows.size(), vectors);
  std::vector<float> direction(dimensions);
  std::vector<float> along(vectors);
  std::uint64_t line = 0;
  for (const std::span<float> values :
       {weights.values(), amounts.values(), std::span(direction), std::span(along)}) {
    RandomStream(2).normals(line++, values);
  }
  Learner learner(queries, weights, false, direction);
  const Matrix<float> scores = learner.score(rows);
  learner.learn(amounts, along);
  const Matrix<float> learnt = learner.weights();
  for (std::size_t k = 0; k < vectors; ++k) {
    double score = 0;
    for (std::size_t d = 0; d < dimensions; ++d) {
      score += weights(k, d) * component(queries, rows[0], d);
      float expected = weights(k, d) + along[k] * direction[d];
      for (std::size_t i = 0; i < rows.size(); ++i) {
        expected += amounts(i, k) * component(queries, rows[i], d);
      }
      ASSERT_NEAR(learnt(k, d), expected, 2e-3);
    }
    // Each weight is rounded to a step of about 0.04, which has a standard deviation of 0.012.
    ASSERT_NEAR(scores(0, k), score, 5 * 0.012 * std::sqrt(dimensions));
  }
}

TEST(Learner, EqualsPlainArithmeticUpToItsRounding) {
  for (const std::size_t dimensions : {1, 100, 2561}) check_learner(dimensions);
}

TEST(FoldVectors, DotProductsThenRankAsCosinesDid) {
  const Matrix<float> folded =
      fold_vectors(matrix_of({{300, 400}, {0.4F, -0.3F}, {0, 0}}), Trainer::mass);
  // The cosines with (1, 0) are 0.6, 0.8 and 0, and with (0, 1) they are 0.8, -0.6 and 0.
  const float unit = (folded(0, 0) - folded(2, 0)) / 0.6F;
  EXPECT_NEAR((folded(1, 0) - folded(2, 0)) / unit, 0.8, 1e-6);
  EXPECT_NEAR((folded(0, 1) - folded(2, 1)) / unit, 0.8, 1e-6);
  EXPECT_NEAR((folded(1, 1) - folded(2, 1)) / unit, -0.6, 1e-6);
  EXPECT_NEAR(folded(0, 0) + folded(1, 0) + folded(2, 0), 0, 1e-6);
  EXPECT_NEAR(root_mean_square(folded.values()), 1, 1e-6);
}

constexpr std::array trainers{Trainer::single_pass, Trainer::retrain, Trainer::mass,
                              Trainer::margin};
constexpr std::array cascades{CascadeKind::none, CascadeKind::waterfall, CascadeKind::balanced};

TEST(TrainModel, EveryTrainerAndCascadeLearnsOnEveryEncoder) {
  for (const auto& [kind, encoder] : {std::pair{SampleKind::features, EncoderKind::cosine},
                                      {SampleKind::features, EncoderKind::id_level},
                                      {SampleKind::text, EncoderKind::ngram},
                                      {SampleKind::signal, EncoderKind::spatio_temporal},
                                      {SampleKind::signal, EncoderKind::cosine}}) {
    const Problem problem = make_problem(kind, 12, 15, 0.25F);
    for (const Trainer trainer : trainers) {
      for (const CascadeKind cascade : cascades) {
        const Model model = problem.fit({.dimensions = 1500,
                                         .encoder = encoder,
                                         .trainer = trainer,
                                         .epochs = 6,
                                         .cascade = cascade});
        SCOPED_TRACE(testing::Message()
                     << name_of(encoder, encoder_names) << ' ' << name_of(trainer, trainer_names)
                     << ' ' << name_of(cascade, cascade_names));
        EXPECT_GT(problem.accuracy(model), 0.93);
        EXPECT_EQ(model.record.cascade, cascade);
      }
    }
  }
}

TEST(TrainModel, ASeedFixesTheModelAtAnyThreadCount) {
  const Problem problem = make_problem(SampleKind::features, 40, 6, 0.8F);
  for (const ModelOptions& options :
       {ModelOptions{.dimensions = 5200, .epochs = 3},
        ModelOptions{.dimensions = 2600, .epochs = 2, .cascade = CascadeKind::waterfall},
        ModelOptions{.dimensions = 2600, .epochs = 3, .weight_levels = 2, .weight_noise = 0.1}}) {
    std::array<Model, 2> models;
    for (const std::size_t threads : {1, 2}) {
      with_threads(threads, [&] { models[threads - 1] = problem.fit(options); });
    }
    EXPECT_TRUE(models[0] == models[1]);
    EXPECT_FALSE(models[0].cascade == problem.fit(options, 2).cascade);
  }
}

TEST(TrainModel, TheDistanceToTheTargetFallsOverMassEpochs) {
  const Model model = make_problem(SampleKind::features, 10, 30, 1).fit({.dimensions = 2000});
  ASSERT_EQ(model.record.curve.size(), 30);
  EXPECT_LT(model.record.curve.back().distance, model.record.curve.front().distance / 2);
}

TEST(TrainModel, AnEmptyClassAndDegenerateSamplesGiveFiniteWeights) {
  Problem problem = make_problem(SampleKind::features, 9, 8, 0.2F);
  problem.schema.classes.emplace_back("never seen");
  Problem constant = problem;
  std::ranges::fill(constant.train.features.values(), 3.0F);
  Problem tiny = problem;
  tiny.train = select(problem.train, std::vector<std::size_t>{0, 1});
  const auto finite = testing::Truly([](float weight) { return std::isfinite(weight); });
  for (const Trainer trainer : trainers) {
    for (const CascadeKind cascade : cascades) {
      ModelOptions options{.dimensions = 500, .trainer = trainer, .epochs = 3, .cascade = cascade};
      EXPECT_GT(problem.accuracy(problem.fit(options)), 0.9);
      EXPECT_THAT(values_of(constant.fit(options).cascade.weights), Each(finite));
      EXPECT_THAT(values_of(tiny.fit(options).cascade.weights), Each(finite));
      options.dimensions = 1;
      options.weight_levels = 2;
      EXPECT_THAT(values_of(problem.fit(options).cascade.weights), Each(finite));
    }
  }
}

TEST(TrainModel, LearnsFromTheEncodingsThatItIsGiven) {
  const Problem problem = make_problem(SampleKind::features, 2, 20, 0.2F);
  const auto inverted = [](const Encoder& encoder, const Samples& samples) {
    BitMatrix queries = encode(encoder, samples);
    for (std::size_t row = 0; row < queries.rows(); ++row) {
      for (Word& word : queries.row(row)) word = ~word;
    }
    return queries;
  };
  const Model model =
      train_model(problem.schema, problem.train, {.dimensions = 512}, 1, no_progress, inverted);
  EXPECT_EQ(classify(model.cascade, inverted(model.encoder, problem.test)).labels,
            problem.test.labels);
  EXPECT_EQ(problem.accuracy(model), 0);
}

TEST(TrainModel, BadTasksAreRefusedByCause) {
  const Problem good = make_problem(SampleKind::features, 3, 4);
  const auto refused = [&](const auto& spoil, ModelOptions options = {}) {
    Problem problem = good;
    spoil(problem);
    return refusal([&] { problem.fit(options); });
  };
  EXPECT_THAT(refused([](Problem& p) { p.schema.classes.resize(1); }), HasSubstr("classes, not 1"));
  EXPECT_THAT(refused([](Problem& p) { p.train = {}; }), HasSubstr("no training samples"));
  EXPECT_THAT(refused([](Problem& p) { p.train.labels[0] = 3; }), HasSubstr("from 0 to 3"));
  EXPECT_THAT(refused([](Problem& p) { p.train.features(1, 2) = INFINITY; }),
              HasSubstr("feature 3 of sample 2"));
  EXPECT_THAT(refused([](Problem& p) { p.schema.classes.resize(10'000); },
                      {.dimensions = 1'000'000, .cascade = CascadeKind::waterfall}),
              HasSubstr("for training 10000 classes, and this process may use"));
  EXPECT_THAT(
      refusal([] {
        make_problem(SampleKind::text, 2, 2).fit({.ngram = 1, .binding = Binding::two_minterm});
      }),
      HasSubstr("unless hdc.ngram is 2 or more"));
}

TEST(ValidationSplit, HoldsOutTheEndOfEachClassOfASignal) {
  const std::vector<Label> labels{0, 0, 0, 1, 1, 1, 0, 1};
  EXPECT_THAT(validation_split(labels, SampleKind::signal, 0.5, RandomStream(1)).held_out,
              ElementsAre(2, 5, 6, 7));
}

}  // namespace
}  // namespace hdxbar
