#include "hdc/samples.hpp"

#include <gmock/gmock.h>

#include "hdc/random.hpp"

namespace hdxbar {
namespace {

TEST(StratifiedSplit, HoldsOutTheShareOfEachClassButNeverItsLastSample) {
  std::vector<Label> labels(50, 0);
  labels.insert(labels.end(), 20, 1);
  labels.push_back(2);
  const Split split = stratified_split(labels, 0.8, RandomStream(1));
  std::vector<int> held(3);
  for (const std::size_t index : split.held_out) ++held[labels[index]];
  EXPECT_THAT(held, testing::ElementsAre(40, 16, 0));
  EXPECT_EQ(split.kept.size(), 15U);
  for (const std::size_t index : split.kept) {
    EXPECT_THAT(split.held_out, testing::Not(testing::Contains(index)));
  }
}

}  // namespace
}  // namespace hdxbar
