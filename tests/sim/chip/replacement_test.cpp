#include <gmock/gmock.h>

#include "sim/blocks/phases.hpp"
#include "sim/blocks/pin_blocks.hpp"
#include "sim/chip/factory.hpp"
#include "tests/support/files.hpp"
#include "tests/support/tiny_chip.hpp"

namespace hdxbar {
namespace {

class SlowWinner : public hw::WinnerTakeAll {
 public:
  using WinnerTakeAll::WinnerTakeAll;

 private:
  void work(std::span<const hw::Message<hw::Totals>> in,
            std::span<hw::Message<hw::Winner>> out) override {
    WinnerTakeAll::work(in, out);
    for (const auto& message : in) spend(*message.transaction, hw::phase::compare, 50);
  }
};

/// Takes a beat in every other cycle, and always names the last column.
class HesitantWinner : public hw::WinnerTakeAllPins {
 public:
  HesitantWinner(const sc_core::sc_module_name& name, hw::Circuit& circuit, const ChipPlan& plan)
      : WinnerTakeAllPins(name, circuit, plan) {
    SC_METHOD(tick);
    sensitive << pins.clock.posedge_event();
    dont_initialize();
    SC_METHOD(pass);
    sensitive << total.valid << total.ready << total.last << total.data[0];
  }

 private:
  SC_HAS_PROCESS(HesitantWinner);

  void tick() { total.ready.write(total.valid.read() && !total.ready.read()); }
  void pass() {
    score.valid.write(total.valid.read() && total.ready.read());
    score.last.write(total.last.read());
    score.data[2].write(total.data[0].read());
  }
};

template <class Module>
Result run_replaced(const std::string& block, const std::vector<std::string>& words) {
  Settings settings = tiny_settings(words);
  auto blocks = std::make_shared<hw::BlockFactory>();
  blocks->replace<Module>(block);
  settings.blocks = blocks;
  return run_subject(tiny_subject(settings, 5), settings);
}

TEST(Replacement, ABlockThatTakesFiftyCyclesLongerSlowsTheChipAsCalculated) {
  // The tiny chip encodes in 58 cycles, hands over in 1, and searches in 60.
  for (const char* level : {"run.timing=transaction", "run.timing=cycle"}) {
    const HardwareSummary slow = *run_replaced<SlowWinner>("winner_take_all", {level}).hardware;
    EXPECT_EQ(slow.latency_cycles, (Histogram{{58 + 1 + 110, 1}, {110 + 1 + 110, 4}}));
    EXPECT_DOUBLE_EQ(slow.costs.throughput_hz, 1 / (111 * 2e-9));
    EXPECT_THAT(slow.first_chip, testing::Each(1));
  }
}

TEST(Replacement, AModuleOnPinsTakesTheCyclesThatItsHandshakeTakes) {
  // Each of the two columns takes two cycles in place of one.
  const HardwareSummary found =
      *run_replaced<HesitantWinner>("winner_take_all", {"run.timing=cycle", "chip.pipelined=false"})
           .hardware;
  EXPECT_EQ(found.latency_cycles, (Histogram{{119 + 2, 5}}));
  EXPECT_THAT(found.first_chip, testing::Each(1));
}

TEST(Replacement, AModuleThatCannotServeIsRefusedByCause) {
  using testing::HasSubstr;
  EXPECT_THAT(refusal([] { run_replaced<SlowWinner>("winner_takes_all", {}); }),
              HasSubstr("did you mean 'winner_take_all'"));
  EXPECT_THAT(refusal([] { run_replaced<SlowWinner>("encoder", {}); }),
              HasSubstr("replaces encoder does not have that block's ports"));
  EXPECT_THAT(refusal([] { run_replaced<HesitantWinner>("winner_take_all", {}); }),
              HasSubstr("need run.timing = cycle"));
}

/// The tiny chip's query is (-1, -1, 1, 1), so this column scores 4 against the other's 0.5.
const std::vector<float> matching_column{-1, -1, 1, 1};

TEST(Writes, AColumnAnswersWithItsNewWeightsFromTheNextQueryOn) {
  for (const char* design : {"chip.design=pcm", "chip.design=digital"}) {
    const Settings settings = tiny_settings({design, "baseline.weight_bits=8"});
    const Subject subject = tiny_subject(settings, 4);
    const ChipPlan plan = plan_for(subject, settings);
    for (const Timing timing : {Timing::transaction, Timing::cycle}) {
      const ChipRun run = simulate_chip(plan, RandomStream(1),
                                        {.samples = &subject.queries,
                                         .requests = each_sample(4),
                                         .writes = {{2, 0, matching_column}},
                                         .timing = timing});
      EXPECT_THAT(labels_of(run), testing::ElementsAre(1, 1, 0, 0)) << design;
    }
  }
}

TEST(Writes, TakeTheTimeAndThePulsesOfAHandCalculation) {
  const Settings settings = tiny_settings();
  const Subject subject = tiny_subject(settings, 2);
  const ChipPlan plan = plan_for(subject, settings);
  for (const Timing timing : {Timing::transaction, Timing::cycle}) {
    ChipJob job{.samples = &subject.queries,
                .requests = each_sample(2),
                .writes = {{1, 1, {1, 0, -0.5F, 0}}},
                .timing = timing};
    const ChipRun run = simulate_chip(plan, RandomStream(1), job);
    // Two rows in a tile, each with a reset of 40 ns and ten SET pulses of 150 ns; then a whole
    // query.
    EXPECT_EQ(run.interval_cycles, 2 * (20 + 10 * 75) + 119);
    EXPECT_EQ(run.record.events("associative_memory", Item::reset_pulse), 8);
    EXPECT_EQ(run.record.events("associative_memory", Item::set_pulse), 2 * 10);
    job.writes[0].column = 2;
    EXPECT_THAT(refusal([&] { simulate_chip(plan, RandomStream(1), job); }),
                testing::HasSubstr("takes a column below 2, and 4 values"));
  }
}

}  // namespace
}  // namespace hdxbar
