// Batches of recordings, from text, from arrays and from memory.
#include <fmt/format.h>

#include <numeric>
#include <set>

#include "hdc/io/npy.hpp"
#include "tests/workloads/user_files.hpp"
#include "workloads/held.hpp"

namespace hdxbar {
namespace {

using testing::AllOf;
using testing::Contains;
using testing::ElementsAre;
using testing::ElementsAreArray;
using testing::HasSubstr;

const std::string ts_header = "# Waves\r\n@problemName w\r\n@classLabel true up down\r\n@data\r\n";

class Batches : public UserFiles {
 protected:
  /// The values count up from 0, and the labels alternate.
  static Array counting(std::vector<std::size_t> shape) {
    std::vector<float> values(shape[0] * shape[1] * shape[2]);
    std::ranges::iota(values, 0);
    return {std::move(shape), std::move(values)};
  }
  static std::string batch(std::vector<std::size_t> shape, std::size_t samples) {
    std::vector<std::int32_t> labels(samples);
    for (std::size_t i = 1; i < samples; i += 2) labels[i] = 1;
    return npz_bytes({{"X", counting(std::move(shape))}, {"y", vector_array(labels)}});
  }
};

TEST_F(Batches, OneChannelIsARowOfFeaturesUnlessASignalIsWanted) {
  const std::string text = ts_header + "1,2,3:up\r\n4,?,6:down\r\n";
  Dataset data = load(text);
  EXPECT_EQ(data.schema.kind, SampleKind::features);
  EXPECT_THAT(values_of(data.train), ElementsAre(1, 2, 3, 4, 2, 6));
  options.wants_signals = true;
  data = load(text);
  EXPECT_EQ(data.schema.window, 3);
  EXPECT_THAT(values_of(data.train), ElementsAre(1, 2, 3, 4, 3.2F, 6));  // The channel's mean.
}

TEST_F(Batches, ChannelsBecomeStepsInTsAndInArff) {
  for (const std::string& text :
       {ts_header + "1,2,3:10,20,30:up\n4,5,6:40,50,60:down\n",
        "@timeStamps true\n" + ts_header +
            "(0:0,1),(0:1,2),(0:2,3):(0:0,10),(0:1,20),(0:2,30):up\n(0,4),(1,5),(2,6):(0,40),(1,50)"
            ",(2,60):down\n",
        std::string(
            "@relation r\n@attribute all relational\n@attribute t0 real\n@attribute t1 real\n"
            "@attribute t2 real\n@attribute t3 real\n@end all\n@attribute y {up,down}\n@data\n"
            "'1,2,3,?\\n10,20,30,?',up\n'4,5,6,?\\n40,50,60,?',down\n")}) {
    const Dataset data = load(text);
    EXPECT_EQ(data.schema.kind, SampleKind::signal);
    EXPECT_EQ(data.schema.columns.size(), 2);
    EXPECT_THAT(values_of(data.train), ElementsAre(1, 10, 2, 20, 3, 30, 4, 40, 5, 50, 6, 60));
    EXPECT_THAT(data.train.labels, ElementsAre(1, 0));
    EXPECT_EQ(data.test, data.train);
  }
}

TEST_F(Batches, OtherLengthsAreResampledOnlyWhereThatIsPlainlyMeant) {
  const std::string ragged = ts_header + "0,8:up\n1,2,3,4,5:down\n";
  const Dataset data = load(ragged);
  EXPECT_THAT(values_of(data.train), ElementsAre(0, 2, 4, 6, 8, 1, 2, 3, 4, 5));
  EXPECT_THAT(data.notes, Contains(HasSubstr("2 to 5 steps and 1 channel(s); each was resampled")));
  EXPECT_THAT(fault(ragged, ts_header + "1,2,3:up\n"), HasSubstr("set data.steps to 5"));
  options.steps = 3;
  EXPECT_THAT(values_of(load(ragged).train), ElementsAre(0, 4, 8, 1, 3, 5));
}

TEST_F(Batches, AFaultyRecordingIsRefusedWithItsLine) {
  for (const auto& [row, cause] : {std::pair{"1,2:up", "has 1 channel(s), but the first has 2"},
                                   {"1,2:3:up", "channels of 2 and of 1 steps"},
                                   {"1,,2:3,4,5:up", "write ? for a missing value"},
                                   {"1,2:3,4", "not among those of @classLabel"},
                                   {"1,2", "no colon"}}) {
    EXPECT_THAT(fault(ts_header + "1,2:3,4:down\n" + row),
                AllOf(HasSubstr("line 6"), HasSubstr(cause)));
  }
  EXPECT_THAT(fault("@equalLength true\n@seriesLength 3\n" + ts_header + "1,2:up\n"),
              HasSubstr("the recording has 2"));
  EXPECT_THAT(fault("@targetLabel true\n@data\n1,2:0.5\n"), HasSubstr("regression"));
}

TEST_F(Batches, ThreeAxesAreRecordingsInEachOrderIfASignalIsWanted) {
  EXPECT_EQ(load(batch({2, 3, 2}, 2)).schema.columns.size(), 6);
  options.wants_signals = true;
  const Dataset data = load(batch({2, 3, 2}, 2));
  EXPECT_EQ(data.schema.window, 3);
  EXPECT_EQ(data.schema.columns.size(), 2);
  EXPECT_THAT(values_of(data.train), ElementsAre(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11));
  EXPECT_EQ(load_samples(options.train, {}, data.schema), data.train);
  // Samples last, as in MATLAB.
  EXPECT_THAT(values_of(load(batch({3, 2, 2}, 2)).train),
              ElementsAre(0, 2, 4, 6, 8, 10, 1, 3, 5, 7, 9, 11));
  EXPECT_THAT(load(batch({2, 2, 3}, 2)).notes, Contains(HasSubstr("data.layout")));
  options = {.layout = Layout::channels_first};
  EXPECT_THAT(values_of(load(batch({2, 2, 3}, 2)).train),
              ElementsAre(0, 3, 1, 4, 2, 5, 6, 9, 7, 10, 8, 11));
}

TEST_F(Batches, NoWindowCrossesARecordingAndNoRecordingTheSplit) {
  options = {.window = 2, .stride = 2};
  const Dataset data = load_and_split(batch({10, 6, 1}, 10));
  std::array<std::set<int>, 2> recordings;
  for (const int part : {0, 1}) {
    const Samples& samples = part == 0 ? data.train : data.test;
    for (std::size_t i = 0; i < samples.size(); ++i) {
      const int first = static_cast<int>(samples.features(i, 0));
      EXPECT_THAT(first % 6, testing::AnyOf(0, 2));
      EXPECT_EQ(samples.features(i, 1), first + 2);
      EXPECT_EQ(samples.labels[i], first / 6 % 2);
      recordings[part].insert(first / 6);
    }
  }
  EXPECT_EQ(data.train.size() + data.test.size(), 20);
  EXPECT_EQ(recordings[0].size(), 8);
  EXPECT_EQ(recordings[1].size(), 2);
  EXPECT_THAT(refusal([&] { load_samples(options.train, {}, data.schema); }),
              HasSubstr("data.window to 2"));
  options.window = 4;
  EXPECT_THAT(fault(batch({10, 6, 1}, 10)), HasSubstr("a window spans 7"));
}

TEST_F(Batches, AChannelKeepsItsPrecisionBesideALargeOffset) {
  const Dataset data =
      load(ts_header + "100000000.25,100000000.5:1,2:up\n100000000.75,100000001:3,4:down\n");
  EXPECT_EQ(data.schema.columns[0].origin, 100000000.5);
  EXPECT_THAT(values_of(data.train), ElementsAre(-0.25, 1, 0, 2, 0.25, 3, 0.5, 4));
}

TEST_F(Batches, ACallerCanHoldThemInMemory) {
  const HeldSamples held{.source = "X", .numbers = counting({2, 3, 2}), .labels = {"a", "b"}};
  const Dataset data = held_training_set(held, {});
  EXPECT_EQ(data.schema.kind, SampleKind::signal);
  EXPECT_EQ(data.train.features.rows(), 2);
  EXPECT_THAT(values_of(data.train), ElementsAreArray(held.numbers.floats()));
  EXPECT_EQ(held_queries(held, {}, data.schema), data.train);
  const HeldSamples rows{.source = "X", .numbers = {{1, 2}, std::vector<float>(2)}};
  EXPECT_THAT(refusal([&] { held_queries(rows, {}, data.schema); }), HasSubstr("three axes"));
}

}  // namespace
}  // namespace hdxbar
