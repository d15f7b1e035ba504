// A block of your own in plain C++: an encoder that takes 50 cycles longer than the built-in one.
// The program fails unless latency and throughput are those of a hand calculation.
#include <algorithm>
#include <cmath>
#include <exception>
#include <iostream>
#include <memory>
#include <span>
#include <vector>

#include "sim/blocks/phase_encoder.hpp"
#include "sim/blocks/phases.hpp"
#include "sim/chip/factory.hpp"
#include "sim/study/run.hpp"

namespace {

namespace hw = hdxbar::hw;

class SlowEncoder : public hw::PhaseEncoder {
 public:
  using PhaseEncoder::PhaseEncoder;

 protected:
  void work(std::span<const hw::Message<hw::Totals>> in,
            std::span<hw::Message<hw::Hypervector>> out) override {
    for (const auto& message : in) spend(*message.transaction, hw::phase::encode, 50);
    PhaseEncoder::work(in, out);
  }
};

// A flat model of 26 letters at D = 1,024, with an ADC for each column. At 2 ns a cycle, a read
// pulse takes 50 cycles and a conversion 2. docs/costs.md has the rules.
const std::vector<hdxbar::Assignment> design{{"data.set", "letter"},    {"hdc.dimensions", "1024"},
                                             {"hdc.cascade", "none"},   {"hdc.epochs", "2"},
                                             {"chip.bus_bits", "1024"}, {"adc.columns", "1"},
                                             {"run.queries", "500"},    {"run.chips", "1"}};
constexpr double clock_s = 2e-9;
constexpr int encoding = 1 + (50 + 2 + 1) + 1024 / 256;  // Load, read one tile, and encode.
constexpr int handover = 1;
// Fetch, read with two levels of adders for four tiles, compare, branch and answer.
constexpr int search = 1 + (50 + 2 + 2) + 26 + 1 + 1;

bool matches(const char* name, double found, int expected) {
  std::cout << "  " << name << ": " << found << " cycles, and by hand " << expected << '\n';
  return std::abs(found - expected) < 1e-6;
}

/// The slower stage sets the pace. The extra cycles make that the encoding, and end the stalls.
bool check(const hdxbar::Settings& settings, int extra) {
  const hdxbar::HardwareSummary chip = *hdxbar::run_study(settings).hardware;
  const int interval = std::max(encoding + extra, search) + handover;
  return std::ranges::min(
      {matches("latency without stalls", (chip.latency.mean_s - chip.latency.stall_s) / clock_s,
               encoding + extra + handover + search),
       matches("latency under full load", chip.latency.median_s / clock_s, interval + search),
       matches("from one answer to the next", 1 / chip.costs.throughput_hz / clock_s, interval)});
}

bool check_both_encoders(const char* timing) {
  std::vector<hdxbar::Assignment> assignments = design;
  assignments.push_back({"run.timing", timing});
  hdxbar::Settings settings = hdxbar::load_settings({}, assignments);
  std::cout << "The built-in encoder, at " << timing << " level\n";
  const bool built_in = check(settings, 0);

  const auto blocks = std::make_shared<hw::BlockFactory>();
  blocks->replace<SlowEncoder>("encoder");
  settings.blocks = blocks;
  std::cout << "The slow encoder, at " << timing << " level\n";
  return check(settings, 50) && built_in;
}

}  // namespace

int sc_main(int /*argc*/, char** /*argv*/) {
  try {
    return check_both_encoders("transaction") && check_both_encoders("cycle") ? 0 : 1;
  } catch (const std::exception& error) {
    std::cerr << "slow_block: " << error.what() << '\n';
    return 1;
  }
}
