#include "sim/study/baseline.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

#include "sim/chip/simulate.hpp"

namespace hdxbar {
namespace {

constexpr std::size_t real_weight_bits = 8;

/// A digital memory, and the work that it does for all queries together.
struct DigitalArray {
  Component component;
  std::uint64_t weights = 0;
  std::uint64_t reads = 0;  ///< Of one weight each.
  std::size_t weight_bits = 1;
  std::size_t input_bits =
      0;  ///< 0 if the weights are only read out, and 1 if they are only added.
  std::size_t sum_length = 0;
  std::size_t lanes = 0;
};

void count_array(const DigitalArray& array, Tally& parts, Tally& events) {
  const auto add = [&](Item item, std::uint64_t each) {
    parts(array.component, item) += array.lanes * each;
    events(array.component, item) += array.reads * each;
  };
  parts(array.component, Item::sram_bit) += array.weights * array.weight_bits;
  events(array.component, Item::sram_bit) += array.reads * array.weight_bits;
  if (array.input_bits == 0) return;
  if (array.input_bits > 1) {
    add(Item::multiplier_bit, array.weight_bits * array.input_bits);
  } else {
    add(Item::gate, array.weight_bits);
  }
  // Most adders of a tree are in its first levels, so their mean width is a product's and one bit.
  add(Item::adder_bit, array.weight_bits + (array.input_bits > 1 ? array.input_bits : 0) + 1);
}

}  // namespace

Baseline cmos_baseline(const ChipPlan& plan, const ChipRecord& record, std::size_t queries,
                       const Classification& reference, std::size_t lanes) {
  const std::uint64_t dimensions = plan.dimensions();
  const auto count = static_cast<double>(queries);
  std::vector<DigitalArray> arrays;
  if (!plan.item_arrays.empty()) {
    const std::uint64_t rows = plan.item_arrays.front().layout.rows;
    if (std::holds_alternative<CosineEncoder>(plan.model->encoder)) {
      arrays.push_back({Component::item_memory, rows * dimensions, queries * rows * dimensions,
                        real_weight_bits, plan.options.input_bits, rows, lanes});
    } else {
      // A row comes out whole in one cycle, and its complement is one inverter away.
      const std::uint64_t sensed = record.events(Component::item_memory, Item::sense_amplifier);
      arrays.push_back({Component::item_memory, rows * dimensions, sensed / plan.item_arrays.size(),
                        1, 0, 1, dimensions});
    }
  }
  if (plan.search_array) {
    const Cascade& cascade = plan.model->cascade;
    arrays.push_back(
        {Component::associative_memory, cascade.weights.rows() * dimensions,
         static_cast<std::uint64_t>(std::llround(reference.comparisons_per_query * count)) *
             dimensions,
         cascade.levels == 0 ? real_weight_bits : std::bit_width(cascade.levels - 1), 1, dimensions,
         lanes});
  }

  const auto keep_cmos = [](const Tally& tally) {
    Tally kept;
    tally.for_each([&](Component component, Item item, std::uint64_t number) {
      const bool pcm = component == Component::item_memory ||
                       component == Component::associative_memory ||
                       component == Component::calibration || component == Component::programming;
      if (!pcm) kept(component, item) = number;
    });
    return kept;
  };
  Tally parts = keep_cmos(record.parts);
  Tally events = keep_cmos(record.events);

  std::array<double, 2> stages{};  // Cycles of one query.
  for (const BlockUse& block : record.blocks) {
    // The time of an array is taken out, also where another block waits through it.
    const double own = !block.name.ends_with("_memory") ? 1 : (block.overlaps ? -1 : 0);
    stages[block.searches ? 1 : 0] += own * static_cast<double>(block.busy) / count;
  }
  for (DigitalArray& array : arrays) {
    array.lanes = std::min<std::uint64_t>(array.lanes, array.weights);
    count_array(array, parts, events);
    const bool searches = array.component == Component::associative_memory;
    const double tree_cycles = std::bit_width(std::min(array.lanes, array.sum_length) - 1);
    stages[searches ? 1 : 0] +=
        std::ceil(static_cast<double>(array.reads) / count / static_cast<double>(array.lanes)) +
        tree_cycles * (searches ? reference.steps_per_query : 1);
  }

  // The handover, which is booked to the search, also holds the encoder.
  const double latency = stages[0] + stages[1];
  const double interval = plan.options.pipelined ? std::max(stages[0] + 1, stages[1]) : latency;
  const PriceList prices(plan.options, parts);
  return {
      latency * plan.clock_s(),
      {1 / (interval * plan.clock_s()),
       prices.energy_per_query(events, count, query_interval_s(plan, interval)), prices.area()}};
}

}  // namespace hdxbar
