#include "sim/study/diagnosis.hpp"

#include <fmt/format.h>
#include <gmock/gmock.h>

#include "sim/study/loss.hpp"
#include "tests/support/files.hpp"
#include "tests/support/studies.hpp"

namespace hdxbar {
namespace {

/// The note on being near chance, or an empty string.
std::string diagnosis_of(const std::vector<std::string>& more) {
  for (const std::string& note : run_study(settings_from(small_problem + more)).notes) {
    if (note.contains("near chance")) return note;
  }
  return "";
}

TEST(Diagnosis, AGoodResultHasNone) { EXPECT_EQ(diagnosis_of({}), ""); }

TEST(Diagnosis, TheSettingThatKeptAModelFromLearningIsShownByATrial) {
  EXPECT_THAT(diagnosis_of({"hdc.bandwidth=500"}),
              testing::HasSubstr("In a trial with hdc.bandwidth=0, it gets"));
  EXPECT_THAT(diagnosis_of({"hdc.dimensions=1", "data.synthetic.classes=40"}),
              testing::HasSubstr("In a trial with hdc.dimensions=10000, it gets"));
}

TEST(Diagnosis, ForLabelsThatMeanNothingNoCauseIsNamed) {
  const ScratchFolder folder;
  const RandomStream random(3);
  std::string table = "x,y,label\n";
  for (std::size_t row = 0; row < 1000; ++row) {
    table += fmt::format("{},{},class{}\n", random.uniform(2 * row), random.uniform(2 * row + 1),
                         row % 4);
  }
  EXPECT_THAT(diagnosis_of({"data.train=" + folder.write("noise.csv", table)}),
              testing::AllOf(testing::HasSubstr("No cause was found"),
                             testing::HasSubstr("hdc.dimensions=10000;"),
                             testing::Not(testing::HasSubstr("data.label"))));
}

TEST(Diagnosis, TheEffectThatBringsTheChipsDownIsNamed) {
  EXPECT_THAT(diagnosis_of({"adc.noise=200"}),
              testing::HasSubstr("The probable cause is converter noise (adc.noise, "));
}

TEST(Diagnosis, NoEffectIsBlamedForALossThatTheQueriesCannotShow) {
  const Settings settings = settings_from(small_problem);
  Subject subject = prepare_subject(settings);
  // The software gets 3 more of the 96 queries than the commonest class would, and the chips none.
  subject.queries.labels.assign(96, 0);
  std::fill_n(subject.queries.labels.begin(), 12, 1);
  subject.reference.labels.assign(96, 0);
  HardwareSummary chips = as_chips(marks_of(subject.reference.labels, subject.queries.labels), 2);
  chips.accuracy.mean = 84.0 / 96;
  std::fill_n(subject.reference.labels.begin(), 3, 1);
  EXPECT_THAT(diagnose_chips(subject, settings, chips).value_or(""),
              testing::HasSubstr("No cause was found: 96 queries do not show"));
}

TEST(Diagnosis, ClippingIsBlamedOnlyIfATrialWithoutItRecovers) {
  const Settings settings = settings_from(small_problem);
  Subject subject = prepare_subject(settings);
  // Two thirds of the weights are tiny and point the wrong way. Clipping makes them count in full.
  Matrix<float>& weights = subject.model.cascade.weights;
  for (std::size_t row = 0; row < weights.rows(); ++row) {
    for (std::size_t d = 100; d < weights.columns(); ++d) weights(row, d) *= -0.01F;
  }
  subject.reference = classify(subject.model.cascade, subject.encoded);
  const Result result =
      run_subject(subject, with(settings, std::vector<Assignment>{{"chip.clip", "0.001"}}));
  EXPECT_THAT(result.notes, testing::Contains(testing::HasSubstr("probable cause is chip.clip")));

  // Here the software's answers are not those of the model, which no setting can mend.
  for (float& weight : weights.values()) weight = -weight;
  EXPECT_THAT(run_subject(subject, settings).notes,
              testing::Contains(testing::HasSubstr("no cause of that was found")));
}

}  // namespace
}  // namespace hdxbar
