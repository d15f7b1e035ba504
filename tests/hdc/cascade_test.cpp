#include <gmock/gmock.h>

#include <algorithm>

#include "hdc/cascade/grouping.hpp"
#include "tests/hdc/fixtures.hpp"

namespace hdxbar {
namespace {

using testing::ElementsAre;
using testing::UnorderedElementsAre;

Branch to_class(std::uint32_t index) { return {true, index}; }
Branch to_node(std::uint32_t index) { return {false, index}; }

/// For the query "1" the scores are the weights: 10, 8 and 9 at the root, 1 and 2 in node 1, and 5
/// and 0 in node 2.
Cascade small_tree(float margin) {
  Cascade cascade;
  const std::vector<std::vector<Branch>> nodes{{to_node(1), to_node(2), to_class(4)},
                                               {to_class(0), to_class(1)},
                                               {to_class(2), to_class(3)}};
  append_nodes(cascade, matrix_of({{10}, {8}, {9}, {1}, {2}, {5}, {0}}), nodes);
  cascade.nodes[0].margin = margin;
  return cascade;
}

TEST(Classify, OpensOnlyTheNodesThatAreStrictlyWithinTheMargin) {
  const Classification narrow = classify(small_tree(2), bits_of({"1"}));
  EXPECT_THAT(narrow.labels, ElementsAre(1));
  EXPECT_EQ(narrow.comparisons_per_query, 5);
  EXPECT_EQ(narrow.steps_per_query, 2);
  const Classification wide = classify(small_tree(2.5F), bits_of({"1"}));
  EXPECT_THAT(wide.labels, ElementsAre(2));
  EXPECT_EQ(wide.comparisons_per_query, 7);
}

TEST(Classify, TheLowestRowWinsATieAndUnipolarIgnoresClearBits) {
  const Matrix<float> weights = matrix_of({{1, 1, 1}, {1, 0, 0}, {1, 0, 0}});
  EXPECT_THAT(classify(flat_cascade(weights), bits_of({"100"})).labels, ElementsAre(1));
  EXPECT_THAT(classify(flat_cascade(weights, 2, true), bits_of({"100"})).labels, ElementsAre(0));
}

TEST(Classify, ANearTieThatRoundingWouldReverseGoesToTheRealWinner) {
  // In codes of 2^-14, the first row rounds up to 16385 + 1 and the second down to 16385 + 0.
  constexpr float code = 0x1p-14F;
  const Matrix<float> weights =
      matrix_of({{1 + 0.6F * code, 0.6F * code}, {1 + 1.4F * code, 0.4F * code}});
  EXPECT_THAT(classify(flat_cascade(weights), bits_of({"11"})).labels, ElementsAre(1));
}

TEST(TopK, BacktracksFromTheLastStepToTheFirst) {
  const auto rank = [](float margin, Label label) {
    std::size_t k = 1;
    while (top_k_accuracy(small_tree(margin), bits_of({"1"}), {&label, 1}, k) == 0 && k < 9) ++k;
    return k;
  };
  const auto ranks = [&](float margin) {
    return std::vector{rank(margin, 0), rank(margin, 1), rank(margin, 2), rank(margin, 3),
                       rank(margin, 4)};
  };
  EXPECT_THAT(ranks(0), ElementsAre(2, 1, 4, 5, 3));
  EXPECT_THAT(ranks(3), ElementsAre(3, 2, 1, 4, 5));
}

TEST(ScoreAll, EqualsPlainDotProductsAndIsExactForWholeNumbers) {
  for (const std::size_t dimensions : {1, 129, 1000}) {
    Matrix<float> weights(37, dimensions);
    RandomStream(1).normals(0, weights.values());
    for (float& weight : weights.values()) weight = std::round(100 * weight);
    const BitMatrix queries = random_bits(35, dimensions, 2);
    Matrix<float> expected(queries.rows(), weights.rows());
    std::vector<Label> winners;
    for (std::size_t i = 0; i < queries.rows(); ++i) {
      for (std::size_t j = 0; j < weights.values().size(); ++j) {
        const float sign = test_bit(queries.row(i), j % dimensions) ? 1 : -1;
        expected(i, j / dimensions) += sign * weights.values()[j];
      }
      winners.push_back(std::ranges::max_element(expected.row(i)) - expected.row(i).begin());
    }
    EXPECT_TRUE(score_all(flat_cascade(weights), queries) == expected);
    EXPECT_EQ(classify(flat_cascade(weights), queries).labels, winners);
  }
}

TEST(GroupClasses, FindsPlantedFamilies) {
  Matrix<float> similarity(9, 9);
  for (std::size_t j = 0; j < 81; ++j) similarity.values()[j] = j / 9 % 3 == j % 3 ? 0.5F : 0.1F;
  const std::vector<Label> members{0, 1, 2, 3, 4, 5, 6, 7, 8};
  EXPECT_THAT(
      group_classes(similarity, members, 3, RandomStream(1)),
      UnorderedElementsAre(ElementsAre(0, 3, 6), ElementsAre(1, 4, 7), ElementsAre(2, 5, 8)));
}

TEST(Balanced, HasAsManyLevelsAsTheClassesNeedAndKeepsTheAccuracy) {
  const Problem problem = make_problem(SampleKind::features, 343, 8, 0.15F);
  ModelOptions options{
      .dimensions = 2048, .bandwidth = 1.4, .scaling = Scaling::shared, .epochs = 9};
  const Model model = problem.fit(options);
  const Classification result = predict(model, problem.test);
  EXPECT_EQ(result.steps_per_query, 3);
  EXPECT_GE(result.comparisons_per_query, 3 * 7);
  EXPECT_LT(result.comparisons_per_query, 35);
  EXPECT_GT(problem.accuracy(model), 0.985);
}

TEST(Balanced, FallsBackToTheFlatModelWhereATreeLosesAccuracy) {
  // In so few dimensions no one vector can stand for a group of unrelated classes.
  const Problem problem = make_problem(SampleKind::text, 64, 20);
  ModelOptions options{.dimensions = 128, .trainer = Trainer::single_pass};
  const Model model = problem.fit(options);
  EXPECT_EQ(model.record.cascade, CascadeKind::none);
  EXPECT_GT(model.record.trees.size(), 1);
  options.cascade = CascadeKind::none;
  EXPECT_TRUE(model.cascade == problem.fit(options).cascade);
}

/// Classes 0 and 5 share their samples' distribution, so they are confused.
Problem with_twins() {
  Problem problem = make_problem(SampleKind::features, 5, 80, 0.3F);
  problem.schema.classes.emplace_back("twin");
  for (std::size_t i = 0; i < problem.train.size(); i += 10) problem.train.labels[i] = 5;
  return problem;
}

TEST(Waterfall, MergesTheMostConfusedPairFirst) {
  const Cascade cascade =
      with_twins()
          .fit({.dimensions = 1000, .cascade = CascadeKind::waterfall, .threshold = 1})
          .cascade;
  ASSERT_EQ(cascade.nodes.size(), 5);
  const std::size_t first_merged = cascade.nodes.back().vectors.begin;
  EXPECT_THAT(std::span(cascade.branches).subspan(first_merged),
              UnorderedElementsAre(to_class(0), to_class(5)));
}

TEST(Waterfall, StopsAtTheFirstMergeThatLosesMoreThanTheThreshold) {
  const Model model = make_problem(SampleKind::features, 30, 40, 0.8F)
                          .fit({.dimensions = 500,
                                .trainer = Trainer::single_pass,
                                .cascade = CascadeKind::waterfall,
                                .threshold = 0.03});
  const std::vector<TreeRecord>& trees = model.record.trees;
  ASSERT_GT(trees.size(), 2);
  EXPECT_EQ(trees.front().comparisons, 30);
  EXPECT_EQ(model.cascade.nodes.size(), trees.size() - 1);
  for (std::size_t i = 0; i < trees.size(); ++i) {
    EXPECT_EQ(trees[i].nodes, i + 1);
    EXPECT_EQ(trees[i].accuracy < trees[0].accuracy - 0.03, i + 1 == trees.size());
  }
}

TEST(Waterfall, AProxyGivesAClassASecondPlaceOnlyWhereValidationDoesNotLose) {
  const Model model = make_problem(SampleKind::features, 20, 100, 0.8F)
                          .fit({.dimensions = 500,
                                .epochs = 8,
                                .cascade = CascadeKind::waterfall,
                                .threshold = 1,
                                .proxies = 15});
  const std::vector<TreeRecord>& trees = model.record.trees;
  ASSERT_EQ(trees.size(), 1 + 18 + 15);
  TreeRecord kept = trees[18];
  for (const TreeRecord& tried : std::span(trees).last(15)) {
    EXPECT_EQ(tried.proxies, kept.proxies + 1);
    if (tried.accuracy >= kept.accuracy) kept = tried;
  }
  EXPECT_GT(kept.accuracy, trees[18].accuracy);
  EXPECT_LT(kept.proxies, 15);
  EXPECT_EQ(std::ranges::count(model.cascade.branches, true, &Branch::is_class), 20 + kept.proxies);
}

}  // namespace
}  // namespace hdxbar
