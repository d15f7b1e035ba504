#include "sim/study/baseline.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

#include "sim/chip/simulate.hpp"

namespace hdxbar {
namespace {

constexpr std::size_t real_weight_bits = 8;
constexpr std::size_t sum_bits = 16;
constexpr std::size_t angle_bits = 8;

/// The parts of a digital chip, its events over all queries, and the cycles of one.
struct DigitalChip {
  Tally parts;
  Tally events;
  std::array<double, 2> stages{};
  std::uint64_t queries = 0;

  /// So many like units, which do `work` operations for all queries together.
  void add_units(Component component, Item item, std::uint64_t size, std::uint64_t units,
                 std::uint64_t work) {
    parts(component, item) += units * size;
    events(component, item) += work * size;
  }
  double each(std::uint64_t total) const {
    return static_cast<double>(total) / static_cast<double>(queries);
  }
};

/// A block that has nothing to do with PCM is the same in both chips.
void copy_block(DigitalChip& chip, const ChipRecord& record, Component component) {
  for (std::size_t i = 0; i < item_names.size(); ++i) {
    const auto item = static_cast<Item>(i);
    chip.parts(component, item) = record.parts(component, item);
    chip.events(component, item) = record.events(component, item);
  }
  const auto block =
      std::ranges::find(record.blocks, name_of(component, component_names), &BlockUse::name);
  chip.stages[block->searches ? 1 : 0] += chip.each(block->busy);
}

/// Weights in SRAM, which are multiplied by inputs and summed over `length`. One bit of input only
/// gates a weight.
struct Products {
  std::uint64_t weights = 0;
  std::uint64_t reads = 0;
  std::size_t weight_bits = 0;
  std::size_t input_bits = 0;
  std::size_t length = 0;
  double passes = 1;  ///< For each query.
};

void add_products(DigitalChip& chip, Component component, const Products& array,
                  std::size_t lanes) {
  lanes = std::min<std::uint64_t>(lanes, array.weights);
  const bool multiplies = array.input_bits > 1;
  chip.add_units(component, Item::sram_bit, array.weight_bits, array.weights, array.reads);
  chip.add_units(component, multiplies ? Item::multiplier_bit : Item::gate,
                 array.weight_bits * array.input_bits, lanes, array.reads);
  // Most adders of a tree are in its first levels, so their mean width is a product's and one bit.
  chip.add_units(component, Item::adder_bit,
                 array.weight_bits + (multiplies ? array.input_bits : 0) + 1, lanes, array.reads);
  chip.stages[component == Component::item_memory ? 0 : 1] +=
      std::ceil(chip.each(array.reads) / static_cast<double>(lanes)) +
      array.passes * std::bit_width(std::min(lanes, array.length) - 1);
}

void add_cosine_encoder(DigitalChip& chip, const ChipPlan& plan, std::size_t lanes) {
  const std::uint64_t dimensions = plan.dimensions();
  const std::uint64_t features = plan.item_arrays.front().layout.rows;
  const std::uint64_t angles = chip.queries * dimensions;
  add_products(chip, Component::item_memory,
               {features * dimensions, features * angles, real_weight_bits, plan.options.input_bits,
                features},
               lanes);
  const std::size_t finishing = std::min<std::size_t>(plan.options.lanes, dimensions);
  chip.add_units(Component::encoder, Item::multiplier_bit, sum_bits * sum_bits, finishing, angles);
  chip.add_units(Component::encoder, Item::adder_bit, angle_bits, finishing, angles);
  // The phases are looked up, and the query's bits written.
  chip.add_units(Component::encoder, Item::register_bit, angle_bits, dimensions, 0);
  chip.add_units(Component::encoder, Item::gate, angle_bits, 0, angles);
  chip.add_units(Component::encoder, Item::register_bit, 1, dimensions, angles);
  chip.events(Component::data_movement, Item::wire_bit) += angles * sum_bits;
  chip.stages[0] += static_cast<double>(divide_up(dimensions, finishing));
}

void add_binary_encoder(DigitalChip& chip, const ChipPlan& plan, const ChipRecord& record) {
  copy_block(chip, record, Component::encoder);
  // A row comes out whole in one cycle, and its complement is one inverter away.
  const std::uint64_t bits =
      record.events(Component::item_memory, Item::sense_amplifier) / plan.item_arrays.size();
  chip.add_units(Component::item_memory, Item::sram_bit, 1,
                 plan.item_arrays.front().layout.devices(), bits);
  chip.stages[0] -= chip.each(bits / plan.dimensions()) *
                    static_cast<double>(plan.cycles_for(plan.options.sense.time_s) - 1);
}

void add_search(DigitalChip& chip, const ChipPlan& plan, const Classification& reference,
                std::size_t lanes) {
  const Cascade& cascade = plan.model->cascade;
  const std::uint64_t dimensions = plan.dimensions();
  const std::uint64_t scores =
      std::llround(reference.comparisons_per_query * static_cast<double>(chip.queries));
  add_products(chip, Component::associative_memory,
               {cascade.weights.rows() * dimensions, scores * dimensions,
                cascade.levels == 0 ? real_weight_bits : std::bit_width(cascade.levels - 1), 1,
                dimensions, reference.steps_per_query},
               lanes);
  chip.add_units(Component::winner_take_all, Item::comparator_bit, sum_bits, 1, scores);
  chip.add_units(Component::winner_take_all, Item::register_bit, sum_bits, cascade.weights.rows(),
                 scores);
  chip.events(Component::data_movement, Item::wire_bit) += scores * sum_bits;
  // One cycle for each score, a fetch and a branch in each step, and the answer.
  chip.stages[1] += reference.comparisons_per_query + 2 * reference.steps_per_query + 1;
}

}  // namespace

Baseline cmos_baseline(const ChipPlan& plan, const ChipRecord& record, std::size_t queries,
                       const Classification& reference, std::size_t lanes) {
  DigitalChip chip{.queries = queries};
  for (const Component buffer : {Component::input_buffer, Component::query_buffer}) {
    copy_block(chip, record, buffer);
    chip.events(Component::data_movement, Item::wire_bit) +=
        record.events(buffer, Item::register_bit);
  }
  if (!plan.item_arrays.empty()) {
    if (plan.model->encoder.as<CosineEncoder>() != nullptr) {
      add_cosine_encoder(chip, plan, lanes);
    } else {
      add_binary_encoder(chip, plan, record);
    }
  }
  if (plan.search_array) {
    add_search(chip, plan, reference, lanes);
  } else {
    copy_block(chip, record, Component::controller);
    chip.events(Component::data_movement, Item::wire_bit) += queries * plan.dimensions();
  }

  // The handover, which is booked to the search, also holds the encoder.
  const auto [encoding, search] = chip.stages;
  const double interval =
      plan.options.pipelined ? std::max(encoding + 1, search) : encoding + search;
  const double interval_s = query_interval_s(plan, interval);
  // Under full load, each query but the first waits for a slower search, as in the PCM chip.
  const bool queues = plan.options.pipelined && interval_s <= interval * plan.clock_s();
  const double stall = queues ? (interval - encoding - 1) * chip.each(queries - 1) : 0;
  const PriceList prices(plan.options, chip.parts);
  return {(encoding + stall + search) * plan.clock_s(),
          {1 / (interval * plan.clock_s()),
           prices.energy_per_query(chip.events, static_cast<double>(queries), interval_s),
           prices.area()}};
}

}  // namespace hdxbar
