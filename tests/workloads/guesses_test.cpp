// What the readers decide unaided must leave the user's task as it is.
#include <fmt/format.h>

#include "hdc/random.hpp"
#include "sim/study/sweep/identity.hpp"
#include "tests/support/studies.hpp"
#include "tests/workloads/user_files.hpp"

namespace hdxbar {
namespace {

using testing::AllOf;
using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

using Guesses = UserFiles;

template <class Row>
std::string rows_by(int count, const Row& row) {
  std::string text;
  for (int i = 0; i < count; ++i) text += row(i) + "\n";
  return text;
}

std::string labelled(const std::vector<std::pair<const char*, int>>& counts) {
  std::string text = "x,class\n";
  for (const auto& [label, count] : counts) {
    for (int i = 0; i < count; ++i) text += fmt::format("0.5,{}\n", label);
  }
  return text;
}

/// Spells the number in base four, so that no two are alike.
std::string spelt(int number, const std::vector<std::string>& letters = {"A", "C", "G", "T"}) {
  std::string text;
  for (int place = 0; place < 12; ++place, number /= 4) text += letters[number % 4];
  return text;
}

double noise_at(int row, int column = 0) { return RandomStream(5).fork(column).uniform(row); }

TEST_F(Guesses, TwoSpellingsThatAreBothCommonAreTwoClasses) {
  const Dataset data = load(labelled({{"bat", 10}, {"bAt", 10}, {"a", 4}, {"A", 3}}));
  EXPECT_THAT(data.schema.classes, ElementsAre("A", "a", "bAt", "bat"));
  EXPECT_THAT(data.notes, Contains(HasSubstr("kept apart")));
  EXPECT_EQ(data.test, data.train);
  EXPECT_EQ(load(labelled({{"bat", 500}, {"bAt", 12}})).schema.classes.size(), 2U);
  options.spelling = Spelling::loose;
  EXPECT_THAT(load(labelled({{"bat", 11}, {"bAt", 10}, {"x", 2}})).schema.classes,
              ElementsAre("bat", "x"));
}

TEST_F(Guesses, ARareSpellingIsASlipAndOneInBetweenIsAskedAbout) {
  EXPECT_THAT(load(labelled({{"oak", 20}, {"Oak", 2}, {"elm", 10}, {"elm.", 1}})).schema.classes,
              ElementsAre("elm", "oak"));
  EXPECT_THAT(fault(labelled({{"oak", 20}, {"Oak", 4}, {"elm", 5}})),
              AllOf(HasSubstr("line 22: 'Oak' may or may not mean"), HasSubstr("data.spelling")));
  EXPECT_THAT(fault(labelled({{"bat", 20}, {"bAt", 20}, {"BAT", 1}})), HasSubstr("'BAT' may or"));
  // These two look exactly alike, so nobody means them to differ.
  EXPECT_EQ(load(labelled({{"caf\u00e9", 10}, {"cafe\u0301", 10}, {"x", 2}})).schema.classes.size(),
            2U);
}

TEST_F(Guesses, ATestFileMaySpellAClassItsOwnWayButMayNotBringANewOne) {
  const std::string train = labelled({{"bat", 10}, {"bot", 10}});
  EXPECT_THAT(load(train, labelled({{"BAT.", 12}})).test.labels, testing::Each(0));
  EXPECT_THAT(fault(train, labelled({{"bat", 10}, {"bAt", 10}})), HasSubstr("'bAt' never occurs"));
  EXPECT_THAT(fault(labelled({{"bat", 10}, {"bAt", 10}}), labelled({{"BAT", 1}})),
              HasSubstr("'BAT' never occurs"));
}

TEST_F(Guesses, TextsNeedNoSpacesAndMayStandOnEitherSideOfTheLabel) {
  for (const std::vector<std::string>& letters : {std::vector<std::string>{"A", "C", "G", "T"},
                                                  {"C", "(=O)", "c1", "#N"},
                                                  {"\u4e00", "\u4eba", "\u5927", "\u5c71"}}) {
    for (const char* form : {"{0}\t{1}", "{1},{0}", "{1}\tkind of {0}", "kind {0};{1}"}) {
      // Two texts recur, as they do in real files.
      const Dataset data = load(rows_by(30, [&](int row) {
        return fmt::format(fmt::runtime(form), row % 2, spelt(row % 28, letters));
      }));
      ASSERT_EQ(data.train.texts.size(), 30U) << form;
      EXPECT_EQ(data.train.texts[7], spelt(7, letters)) << form;
      EXPECT_EQ(data.schema.classes.size(), 2U) << form;
      EXPECT_EQ(data.test, data.train);
    }
  }
}

TEST_F(Guesses, AColumnOfNearlyAllDifferentValuesIsNoLabelEvenIfItIsCalledSo) {
  const std::string rows =
      rows_by(30, [](int row) { return fmt::format("{},{}", noise_at(row), spelt(row % 28)); });
  EXPECT_THAT(fault(rows), HasSubstr("no column is clearly the label"));
  options = {};
  EXPECT_THAT(refusal([&] { load_and_split("x,label\n" + rows); }),
              AllOf(HasSubstr("26 of 30 labels"), HasSubstr("data.label")));
  // One sample of each class is a fair task where there are others to test on.
  EXPECT_EQ(load("x,label\n" + rows).schema.classes.size(), 28U);
}

TEST_F(Guesses, WordsFirstAndWholeNumbersLastLeaveTheLabelOpen) {
  EXPECT_THAT(fault(rows_by(20,
                            [](int row) {
                              return fmt::format("{},{},{},{}", row < 9 ? "m" : "f", row % 5,
                                                 row % 4, row % 3);
                            })),
              HasSubstr("column 1 or column 4"));
}

TEST_F(Guesses, TheSettingOrTheEncoderSettlesWhatIsText) {
  const std::string repeated =
      rows_by(30, [](int row) { return fmt::format("{},{}", row % 2, spelt(row % 6)); });
  const std::string digits =
      rows_by(30, [](int row) { return fmt::format("{:08b},{}", row, row % 2); });
  EXPECT_THAT(fault(repeated), HasSubstr("column 1 or column 2"));
  options = {.text = "2"};
  EXPECT_EQ(load(repeated).test.texts.at(1), "CAAAAAAAAAAA");
  options = {.text = "first"};
  EXPECT_EQ(load(digits).test.texts.at(5), "00000101");
  options = {.wants_texts = true};
  EXPECT_EQ(load(repeated).test.texts.at(1), "CAAAAAAAAAAA");
  EXPECT_EQ(load(digits).test.texts.at(5), "00000101");
  EXPECT_THAT(fault("a,b,class\n1,2,x\n3,4,y\n"), HasSubstr("data.text"));
  options = {.label = "2", .text = "2"};
  EXPECT_THAT(fault(repeated), HasSubstr("the same column"));

  const Settings ngram = settings_from({"hdc.encoder=ngram"});
  EXPECT_TRUE(ngram.data.wants_texts);
  EXPECT_NE(sweep::inputs_key(ngram), sweep::inputs_key(settings_from({"hdc.encoder=cosine"})));
}

TEST_F(Guesses, AModelFindsItsTextAmongOtherColumnsByName) {
  const std::string table = "mass,smiles,active\n" + rows_by(30, [](int row) {
                              return fmt::format("{},{},{}", noise_at(row), spelt(row), row % 2);
                            });
  EXPECT_THAT(fault(table), AllOf(HasSubstr("'smiles'"), HasSubstr("data.text")));
  options.text = "SMILES";
  const Dataset data = load(table);
  EXPECT_THAT(data.notes, Contains(HasSubstr("1 other column(s) were left out")));
  EXPECT_EQ(data.test, data.train);
  for (const char* text :
       {"smiles,mass\nCC,1\n\"C,O\",2\n", "smiles\nCC\n\"C,O\"\n", "CC\nC,O\n"}) {
    const Samples fresh = load_samples(folder.write("new", text), {}, data.schema);
    EXPECT_THAT(fresh.texts, ElementsAre("CC", "C,O")) << text;
    EXPECT_THAT(fresh.labels, testing::IsEmpty());
  }
}

TEST_F(Guesses, ASecondTargetIsNamedAsALikelyLeakWhicheverIsTheFiner) {
  const std::string table =
      "a,count,CLASS,STATE\n" + rows_by(200, [](int row) {
        const int state = row == 7 ? 0 : row % 4 / 2;  // With one exception.
        return fmt::format("{},{},{},{}", noise_at(row), static_cast<int>(5 * noise_at(row, 1)),
                           row % 4, state);
      });
  const auto names = [](const char* name) {
    return Contains(HasSubstr(fmt::format("with feature '{}', which is a likely leak", name)));
  };
  EXPECT_THAT(load(table).notes, names("STATE"));
  options.label = "STATE";
  EXPECT_THAT(load(table).notes, names("CLASS"));
  options.ignore = "CLASS";
  EXPECT_THAT(load(table).notes, Not(Contains(HasSubstr("leak"))));
}

TEST_F(Guesses, AWildRowIsNamedAndMakesNoTimeSeries) {
  // At the end of a class it is one step beside much scatter, which is how a time series looks.
  for (const int wild : {0, 70, 149, 299}) {
    const Dataset data =
        load_and_split("a,b,class\n" + rows_by(300, [&](int row) {
                         if (row == wild) return fmt::format("-9999,-9999,{}", row / 150);
                         return fmt::format("{},{},{}", noise_at(row), noise_at(row, 1), row / 150);
                       }));
    EXPECT_THAT(data.notes, Contains(HasSubstr("a random 20%"))) << wild;
    EXPECT_THAT(data.notes, Contains(HasSubstr(fmt::format("line {}: values lie far", wild + 2))));
  }
}

TEST_F(Guesses, AWildValueHasNoSayInAFill) {
  const Dataset data =
      load("a,b,class\n-9999,26,x\n" +
               rows_by(20, [](int row) { return fmt::format("{0},{0},{1}", row % 10, row % 2); }),
           "a,b,class\n?,?,x\n");
  // The row's other value is ordinary, and counts.
  EXPECT_THAT(values_of(data.test), ElementsAre(4.5, testing::FloatEq((90 + 26) / 21.0F)));
}

}  // namespace
}  // namespace hdxbar
