#include <gmock/gmock.h>

#include <deque>

#include "sim/core/block.hpp"
#include "sim/core/register.hpp"

namespace hdxbar::hw {
namespace {

using testing::ElementsAre;

/// Takes as many cycles as entry `place` of its message says.
class Delay : public Filter<std::vector<Cycle>, std::vector<Cycle>> {
 public:
  Delay(const sc_core::sc_module_name& name, Circuit& circuit, std::size_t place)
      : Filter(name, circuit), place_(place) {}

 private:
  void work(std::span<const Message<std::vector<Cycle>>> in,
            std::span<Message<std::vector<Cycle>>> out) override {
    for (std::size_t i = 0; i < in.size(); ++i) {
      spend(*in[i].transaction, Phase{1}, in[i].value[place_]);
      out[i].value = in[i].value;
    }
  }

  std::size_t place_;
};

/// Three stages in a row, which are offered all jobs at once.
class FlowShop : public sc_core::sc_module {
 public:
  using Job = std::vector<Cycle>;

  FlowShop(const sc_core::sc_module_name& name, Timing timing, const std::vector<Job>& jobs)
      : sc_module(name),
        circuit_(hardware_, RandomStream(1), {timing, jobs.size()}),
        transactions(jobs.size()) {
    Stages before = 0;
    for (std::size_t place = 0; place <= 3; ++place) {
      const Stages stage = place < 3 ? pipeline_.add_stage("") : 0;
      auto& channel = channels_.emplace_back(sc_core::sc_gen_unique_name("channel"), circuit_,
                                             pipeline_, Border{before, stage});
      if (place > 0) blocks_.back().output(channel);
      if (place < 3)
        blocks_.emplace_back(sc_core::sc_gen_unique_name("delay"), circuit_, place).input(channel);
      before = stage;
    }
    for (std::size_t i = 0; i < jobs.size(); ++i) offered_.push_back({&transactions[i], jobs[i]});
    SC_METHOD(run);
    sensitive << channels_.back().default_event();
  }

 private:
  HardwareOptions hardware_;
  Circuit circuit_;

 public:
  std::vector<Transaction> transactions;
  std::vector<Cycle> ends;

 private:
  SC_HAS_PROCESS(FlowShop);

  void run() {
    channels_.front().put(offered_);
    if (Messages<Job> done; channels_.back().take(done)) ends.push_back(circuit_.now());
  }

  Pipeline pipeline_{circuit_};
  std::deque<Channel<Job>> channels_;
  std::deque<Delay> blocks_;
  Messages<Job> offered_;
};

TEST(Channels, HoldAJobInItsStageUntilTheNextIsFree) {
  // The first job ends at 2 + 3 + 10. The second waits in stage 2 until then, and so holds the
  // third in stage 1 from cycle 6 to 15. The fourth enters at 15, and meets no wait.
  const std::vector<FlowShop::Job> jobs{{2, 3, 10}, {1, 1, 1}, {1, 4, 2}, {7, 1, 1}};
  with_fresh_kernel([&] {
    FlowShop shop("shop", Timing::cycle, jobs);
    sc_core::sc_start();
    EXPECT_THAT(shop.ends, ElementsAre(15, 16, 21, 24));
  });
  with_fresh_kernel([&] {
    FlowShop shop("shop", Timing::transaction, jobs);
    sc_core::sc_start();
    Timetable timetable;
    std::vector<std::pair<Cycle, Cycle>> passages;
    for (const Transaction& transaction : shop.transactions) {
      const auto [entered, ended] = timetable.pass(transaction, 0);
      passages.emplace_back(entered, ended);
    }
    using testing::Pair;
    EXPECT_THAT(passages, ElementsAre(Pair(0, 15), Pair(2, 16), Pair(5, 21), Pair(15, 24)));
  });
}

struct Holder : Unit {
  Holder(const sc_core::sc_module_name& name, Circuit& circuit) : Unit(name, circuit) {}

  Register<int> word{*this, "word", 8};
  Table<int> table{*this, "table", {5, 6}, 4};
  Register<double> number{*this, "number", 8, {.step = 0.5, .zero = 128}};
};

void with_holder(const std::function<void(Holder&, Transaction&)>& steps) {
  with_fresh_kernel([&] {
    const HardwareOptions hardware;
    Circuit circuit(hardware, RandomStream(1), {});
    Holder holder("holder", circuit);
    Transaction transaction;
    transaction.start(0, Upsets(circuit.record.state));
    steps(holder, transaction);
  });
}

TEST(Registers, AFlipLastsFromItsCycleToTheNextWrite) {
  with_holder([](Holder& holder, Transaction& transaction) {
    transaction.upsets.add({.target = 0, .bit = 2, .cycle = 10});
    holder.word.write(transaction, 1, 5);
    EXPECT_EQ(holder.word.read(transaction, 10), 1);
    EXPECT_EQ(holder.word.read(transaction, 11), 5);
    EXPECT_EQ(holder.word.read(transaction, 30), 5);
    holder.word.write(transaction, 1, 31);
    EXPECT_EQ(holder.word.read(transaction, 32), 1);
  });
}

TEST(Registers, ATransientSpoilsOneRead) {
  with_holder([](Holder& holder, Transaction& transaction) {
    transaction.upsets.add({.target = 1, .word = 1, .kind = StrikeKind::transient, .cycle = 3});
    std::vector<int> seen;
    for (const Cycle cycle : {2, 8, 9}) seen.push_back(holder.table.read(transaction, 1, cycle));
    EXPECT_THAT(seen, ElementsAre(6, 7, 6));
  });
}

TEST(Registers, ASignedNumberChangesByTheWeightOfTheBit) {
  with_holder([](Holder& holder, Transaction& transaction) {
    transaction.upsets.add({.target = 2, .bit = 7});
    holder.number.write(transaction, -1.5, 0);
    EXPECT_EQ(holder.number.read(transaction, 1), 62.5);
  });
}

TEST(Registers, AreCountedUnderTheirModulesName) {
  with_holder([](Holder& holder, Transaction& transaction) {
    holder.word.write(transaction, 1, 1);
    holder.word.write(transaction, 2, 2);
    holder.table.read(transaction, 0, 3);
    const ChipRecord& record = holder.circuit().settled_record();
    EXPECT_EQ(record.parts("holder", Item::register_bit), 8 + 2 * 4 + 8);
    EXPECT_EQ(record.events("holder", Item::register_bit), 2 * 8);
    EXPECT_EQ(record.events("holder", Item::gate), 4);
  });
}

}  // namespace
}  // namespace hdxbar::hw
