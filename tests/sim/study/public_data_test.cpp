#include <gtest/gtest.h>

#include "tests/support/files.hpp"
#include "tests/support/studies.hpp"

namespace hdxbar {
namespace {

using Words = std::vector<std::string>;

HardwareSummary on_chips(const Subject& subject, const Words& words) {
  return *run_subject(subject, settings_from(words + Words{"baseline.simulate=false"})).hardware;
}

double software(const Subject& subject) {
  return agreement(subject.reference.labels, subject.queries.labels);
}

TEST(Isolet, IdealChipsAgreeAndCompensatedOnesLastAYear) {
  SKIP_WITHOUT_DATA();
  for (const char* cascade :
       {"hdc.cascade=none", "hdc.cascade=waterfall", "hdc.cascade=balanced"}) {
    SCOPED_TRACE(cascade);
    const Subject subject = prepare_subject(settings_from({"isolet", cascade}));
    EXPECT_GE(on_chips(subject, {"ideal", "run.chips=1"}).agreement, 0.999);
    const Words year{"device.age=1y", "run.chips=3"};
    EXPECT_NEAR(on_chips(subject, year).accuracy.mean, software(subject), 0.01);
    EXPECT_LT(on_chips(subject, year + Words{"array.drift_compensation=none"}).accuracy.mean,
              software(subject) - 0.05);
  }
}

TEST(Languages, TheBinaryChipKeepsItsAccuracyAndNeedsItsPartitions) {
  SKIP_WITHOUT_DATA();
  const Words chip{"languages", "karunaratne-2020", "data.afrikaans=true", "run.chips=3",
                   "run.queries=3000"};
  const Subject subject = prepare_subject(settings_from(chip));
  const HardwareSummary noisy = on_chips(subject, chip);
  EXPECT_EQ(noisy.devices, 760000U);
  EXPECT_GE(noisy.accuracy.mean, 0.93);
  EXPECT_EQ(on_chips(subject, chip + Words{"ideal", "run.chips=1"}).agreement, 1);

  const double even = on_chips(subject, chip + Words{"array.column_gradient=0"}).accuracy.mean;
  EXPECT_LT(on_chips(subject, chip + Words{"chip.partitions=1"}).accuracy.mean, even - 0.05);
  EXPECT_GT(noisy.accuracy.mean, even - 0.015);
}

TEST(BinaryChip, PowerGatingSavesTenfoldOnEmgAtTenQueriesASecond) {
  SKIP_WITHOUT_DATA();
  const Words chip{"emg", "chip.query_rate=10Hz", "hdc.epochs=1", "run.chips=1", "run.queries=50"};
  const Subject subject = prepare_subject(settings_from(chip));
  EXPECT_GT(on_chips(subject, chip).costs.power_w(),
            10 * on_chips(subject, chip + Words{"chip.power_gating=true"}).costs.power_w());
}

TEST(BinaryChip, NewsAndEmgStayWithinTwoPointsOfSoftware) {
  SKIP_WITHOUT_DATA();
  for (const char* workload : {"news", "emg"}) {
    const Result result = run_study(settings_from({workload, "karunaratne-2020", "run.chips=4"}));
    EXPECT_NEAR(result.hardware->accuracy.mean, result.reference.accuracy.mean, 0.02) << workload;
  }
}

}  // namespace
}  // namespace hdxbar
