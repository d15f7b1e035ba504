#include <fmt/format.h>

#include <cmath>

#include "hdc/random.hpp"
#include "tests/support/studies.hpp"
#include "tests/workloads/user_files.hpp"

namespace hdxbar {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;

using Splits = UserFiles;

/// Two classes, one after the other, with one feature whose value `at` gives for each row.
template <class At>
std::string two_classes(int rows, const At& at) {
  std::string text = "x,class\n";
  for (int row = 0; row < rows; ++row) text += fmt::format("{},{}\n", at(row), 2 * row / rows);
  return text;
}

double ramp(int row) { return 10 * row; }

TEST_F(Splits, OneFileIsSplitWithinEachClassByTheSeed) {
  const std::string text = two_classes(400, [](int row) { return RandomStream(3).uniform(row); });
  const Dataset data = load_and_split(text);
  EXPECT_EQ(data.train.size(), 320U);
  EXPECT_EQ(std::ranges::count(data.test.labels, 0), 40);
  EXPECT_EQ(std::ranges::count(data.test.labels, 1), 40);
  EXPECT_EQ(load_and_split(text).test, data.test);
  EXPECT_NE(load_and_split(text, 2).test, data.test);
  for (const float value : values_of(data.test)) {
    EXPECT_THAT(values_of(data.train), testing::Not(Contains(value)));
  }
}

TEST_F(Splits, HeldOutRowsHaveNoSayInAFill) {
  options = {.split = SplitRule::ordered, .test_share = 0.34};
  const Dataset data = load_and_split("x,class\n1,a\n?,a\n900,a\n2,b\n6,b\n?,b\n");
  EXPECT_THAT(values_of(data.train), ElementsAre(1, 3, 2, 6));
  EXPECT_THAT(values_of(data.test), ElementsAre(900, 3));
}

TEST_F(Splits, RowsThatRunInTimeAreSplitInOrderEvenUnasked) {
  const Dataset data = load_and_split(two_classes(400, ramp));
  EXPECT_EQ(data.test.features(0, 0), 1600);
  EXPECT_EQ(data.test.features(40, 0), 3600);
  EXPECT_THAT(data.notes, Contains(HasSubstr("time series")));
}

TEST_F(Splits, SignalWindowsCrossNeitherALabelNorTheSplit) {
  options = {.test_share = 0.5, .window = 2, .stride = 2};
  const Dataset data = load_and_split(two_classes(20, ramp));
  EXPECT_EQ(data.schema.kind, SampleKind::signal);
  // Rows 0 to 4 and 10 to 14 train; of the others, only 6, 8, 16 and 18 are steps.
  EXPECT_THAT(values_of(data.train), ElementsAre(0, 20, 20, 40, 100, 120, 120, 140));
  EXPECT_THAT(values_of(data.test), ElementsAre(60, 80, 160, 180));
  EXPECT_THAT(data.test.labels, ElementsAre(0, 1));
  EXPECT_THAT(values_of(load_samples(folder.write("new", "x\n1\n2\n3\n4\n5\n"), {}, data.schema)),
              ElementsAre(1, 3, 3, 5));
  options.split = SplitRule::random;
  EXPECT_THAT(refusal([&] { load_dataset(options, 1); }), HasSubstr("overlap"));
  options = {.window = 9};
  EXPECT_THAT(refusal([&] { load_and_split(two_classes(20, ramp)); }), HasSubstr("data.window"));
}

TEST_F(Splits, ASavedSchemaDecidesColumnsFillsAndClasses) {
  const Schema schema = load("a,b,class\n1,10,x\n3,30,y\n5,50,z\n").schema;
  options.train = options.test = folder.write("later.csv", "class,b,a\nz,?,7\n");
  const Dataset data = load_dataset(options, 1, &schema);
  EXPECT_THAT(values_of(data.test), ElementsAre(7, 30));
  EXPECT_THAT(data.test.labels, ElementsAre(2));
  EXPECT_THAT(refusal([&] { load_dataset({}, 1, &schema); }), HasSubstr("no column 'a'"));
}

TEST_F(Splits, AModelThatWasTrainedUnderAnotherSplitIsPointedOut) {
  const Schema schema = load_and_split(two_classes(40, ramp), 1).schema;
  const auto warns = Contains(HasSubstr("trained on other rows"));
  EXPECT_THAT(load_dataset(options, 1, &schema).notes, testing::Not(warns));
  EXPECT_THAT(load_dataset(options, 2, &schema).notes, warns);
}

TEST_F(Splits, ASignalsClockIsNoChannel) {
  options.window = 1;
  const auto clock_and_value = [](int row) { return fmt::format("{},7", 0.25 * row); };
  EXPECT_THAT(values_of(load("t," + two_classes(12, clock_and_value)).test),
              testing::AllOf(testing::SizeIs(12), testing::Each(7)));
}

TEST_F(Splits, AUsersFileNeverMixesWithANamedSet) {
  options.set = "isolet";
  EXPECT_EQ(load_and_split(two_classes(20, ramp)).test.size(), 4U);
  EXPECT_THAT(refusal([] { load_dataset({.test = "my.csv"}, 1); }), HasSubstr("data.train"));
  EXPECT_EQ(load_dataset({.label = "last", .test_share = 0.5}, 1).test.size(), 4000U);
}

TEST(NamedSets, LetterIsBuiltInAsPublished) {
  const Dataset data = load_dataset({}, 1);
  EXPECT_EQ(data.train.size(), 16'000U);
  EXPECT_EQ(data.schema.classes.size(), 26U);
  EXPECT_EQ(data.schema.classes[data.train.labels[0]], "T");
  const auto first = data.train.features.row(0);
  EXPECT_THAT(std::vector(first.begin(), first.end()),
              ElementsAre(2, 8, 3, 5, 1, 8, 13, 0, 6, 6, 10, 8, 0, 8, 0, 8));
  // UCI's description counts 789 of the letter A.
  EXPECT_EQ(std::ranges::count(data.train.labels, 0) + std::ranges::count(data.test.labels, 0),
            789);
}

double nearest_mean_accuracy(const Dataset& data) {
  Matrix<float> means(data.schema.classes.size(), data.train.features.columns());
  const auto each = static_cast<float>(data.train.size()) / static_cast<float>(means.rows());
  for (std::size_t row = 0; row < data.train.size(); ++row) {
    for (std::size_t i = 0; i < means.columns(); ++i) {
      means(data.train.labels[row], i) += data.train.features(row, i) / each;
    }
  }
  std::vector<Label> answers;
  for (std::size_t row = 0; row < data.test.size(); ++row) {
    std::vector<float> distances(means.rows());
    for (std::size_t k = 0; k < means.rows(); ++k) {
      for (std::size_t i = 0; i < means.columns(); ++i) {
        distances[k] += std::pow(means(k, i) - data.test.features(row, i), 2.0F);
      }
    }
    answers.push_back(static_cast<Label>(std::ranges::min_element(distances) - distances.begin()));
  }
  return agreement(answers, data.test.labels);
}

TEST(NamedSets, SyntheticClassesFollowTheSeedAndOverlapALittle) {
  DataOptions options{.set = "synthetic", .synthetic = {.classes = 60}};
  const Dataset data = load_dataset(options, 1);
  EXPECT_EQ(data.test.size(), 300U);
  EXPECT_EQ(load_dataset(options, 1).train, data.train);
  EXPECT_NE(load_dataset(options, 2).train, data.train);
  // Nine siblings at about 1% each, and more for a rule that ignores the correlations.
  EXPECT_THAT(nearest_mean_accuracy(data), testing::AllOf(testing::Gt(0.7), testing::Lt(0.97)));
  options.synthetic.noise = 0;
  EXPECT_EQ(nearest_mean_accuracy(load_dataset(options, 1)), 1);
}

TEST(NamedSets, ASyntheticSetPastALimitIsRefusedBeforeItIsMade) {
  const auto fault = [](const SyntheticOptions& sizes) {
    return refusal([&] { load_dataset({.set = "synthetic", .synthetic = sizes}, 1); });
  };
  // Either would take tens of gigabytes or more.
  EXPECT_THAT(fault({.classes = 10'000, .features = 1'000'000}), HasSubstr("values in all"));
  EXPECT_THAT(fault({.classes = 1000, .features = 1, .samples_per_class = 1'000'000}),
              HasSubstr("the limit is 100000000"));
  EXPECT_THAT(refusal([] { settings_from({"data.synthetic.classes=10001"}); }), HasSubstr("10000"));
}

TEST(NamedSets, PublicSetsHaveTheirPublishedSizes) {
  SKIP_WITHOUT_DATA();
  const auto sizes = [](const DataOptions& options) {
    const Dataset data = load_dataset(options, 1);
    EXPECT_THAT(data.notes, testing::IsEmpty());
    return std::vector{data.train.size(), data.test.size(), data.schema.classes.size()};
  };
  EXPECT_THAT(sizes({.set = "plant"}), ElementsAre(1200, 400, 100));
  EXPECT_THAT(sizes({.set = "isolet"}), ElementsAre(6238, 1559, 26));
  EXPECT_THAT(sizes({.set = "news"}), ElementsAre(5485, 2189, 8));
  EXPECT_THAT(sizes({.set = "languages"}), ElementsAre(21, 21'000, 21));
  EXPECT_THAT(sizes({.set = "languages", .afrikaans = true}), ElementsAre(22, 21'000, 22));
  const std::vector steps = sizes({.set = "emg", .window = 1});
  EXPECT_EQ(steps[0] + steps[1], 98'130U);
  EXPECT_NEAR(steps[0], 98'130 / 4.0, 3);
}

}  // namespace
}  // namespace hdxbar
