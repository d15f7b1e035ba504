#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "tests/support/tiny_chip.hpp"

namespace hdxbar {
namespace {

const std::vector<std::string> given_problem =
    small_problem + std::vector<std::string>{"hdc.encoder=given", "data.synthetic.features=200"};

TEST(GivenQueries, GetTheSoftwaresAnswersFromAnIdealChipOfAnyKind) {
  const std::vector<std::string> kinds{"chip.weights=analog", "chip.weights=binary",
                                       "chip.weights=few-level", "chip.weights=bit-sliced",
                                       "chip.design=digital"};
  for (std::size_t i = 0; i < 2 * kinds.size(); ++i) {
    const std::vector<std::string> words{"ideal",
                                         kinds[i / 2],
                                         "array.rows=64",
                                         i % 2 == 0 ? "chip.query_bits=1" : "chip.query_bits=5",
                                         std::string("hdc.cascade=") + cascade_names.at(i / 2 % 4),
                                         "hdc.tolerance=5%"};
    const Bench bench(given_problem + words);
    const Model& held = *bench.plan.model;
    const ChipRun run = bench.run();
    EXPECT_GE(agreement(labels_of(run), predict(held, bench.subject.queries).labels), 0.98) << i;
    EXPECT_EQ(bench.run(bench.job(Timing::cycle)).answers, run.answers) << i;
    for (const BlockUse& block : run.record.blocks) {
      EXPECT_THAT(block.name, testing::Not(testing::AnyOf("item_memory", "encoder")));
    }
  }
}

TEST(GivenQueries, PayForEachOfTheirBits) {
  const auto run_with = [](const char* bits) {
    const Bench bench(given_problem + std::vector<std::string>{"ideal", bits, "run.queries=1"});
    return bench.run();
  };
  const ChipRun one = run_with("chip.query_bits=1");
  const ChipRun four = run_with("chip.query_bits=4");
  // 800 bits take 13 cycles on a bus of 64, and 200 take 4.
  EXPECT_EQ(four.answers[0].latency - one.answers[0].latency, 13 - 4);
  EXPECT_EQ(four.record.parts("query_buffer", Item::register_bit), 4 * 7 * 32);
  // Each of the 200 rows has a generator that counts through 7 steps.
  EXPECT_EQ(four.record.events("associative_memory", Item::pulse_generator), 200 * 7);
  EXPECT_EQ(one.record.events("associative_memory", Item::pulse_generator), 0);
}

TEST(GivenQueries, MeetTheSameUpsetsOnTheDigitalChipAsOnAnIdealCrossbar) {
  const std::vector<std::string> words =
      given_problem + std::vector<std::string>{"ideal", "chip.query_bits=3", "chip.weights=binary",
                                               "baseline.weight_bits=1", "baseline.lanes=4096"};
  const Bench pcm(words);
  Settings settings = with(pcm.settings, std::vector<Assignment>{{"chip.design", "digital"}});
  Model imported = pcm.subject.model;
  imported.record = {.imported = true};
  settings.hardware.digital.weight_bits = 0;
  const Subject subject = prepare_subject(settings, pcm.subject.data, imported);
  const auto struck = [&](const ChipPlan& plan) {
    ChipJob job = pcm.job();
    const ChipRun clean = simulate_chip(plan, RandomStream(1), job);
    const StateTable& state = clean.record.state;
    const auto target = std::ranges::find(state, "query_buffer.bits", &State::name) - state.begin();
    // Three of the seven words in the top plane, and two in the next, as soon as they are written.
    for (ChipRequest& request : job.requests) {
      for (const std::uint32_t word : {0, 2, 4, 8, 10}) {
        for (std::uint8_t bit = 0; bit < 32; ++bit) {
          request.strikes.push_back(
              {.target = static_cast<StateId>(target), .word = word, .bit = bit, .cycle = 11});
        }
      }
    }
    const std::vector<Label> labels = labels_of(simulate_chip(plan, RandomStream(1), job));
    EXPECT_LT(agreement(labels, labels_of(clean)), 0.9);
    return labels;
  };
  EXPECT_EQ(struck(plan_for(subject, settings)), struck(pcm.plan));
}

}  // namespace
}  // namespace hdxbar
