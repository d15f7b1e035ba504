// What the modules count: events for energy, or parts for area.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

namespace hdxbar {

/// The parts of a chip and of its upkeep. No event or part belongs to two.
enum class Component : std::uint8_t {
  input_buffer,
  item_memory,
  encoder,
  query_buffer,
  associative_memory,
  winner_take_all,
  controller,
  data_movement,
  hardening,
  // These three are counted for one occasion, not for the queries.
  calibration,
  scrubbing,
  programming,
};
inline constexpr std::array component_names{"input_buffer", "item_memory",        "encoder",
                                            "query_buffer", "associative_memory", "winner_take_all",
                                            "controller",   "data_movement",      "hardening",
                                            "calibration",  "scrubbing",          "programming"};

/// What has a price. As an event, a cell counts the charge through it, in attocoulombs.
enum class Item : std::uint8_t {
  cell,
  driver,
  converter,
  sense_amplifier,
  register_bit,
  adder_bit,
  multiplier_bit,  ///< A product of two bits: n by m bits are n m of them.
  comparator_bit,
  counter_bit,
  gate,
  sram_bit,
  wire_bit,
  set_pulse,
  reset_pulse,
};
inline constexpr std::array item_names{
    "cell",      "driver",         "converter",      "sense_amplifier", "register_bit",
    "adder_bit", "multiplier_bit", "comparator_bit", "counter_bit",     "gate",
    "sram_bit",  "wire_bit",       "set_pulse",      "reset_pulse"};

class Tally {
 public:
  std::uint64_t& operator()(Component component, Item item) {
    return counts_[static_cast<std::size_t>(component)][static_cast<std::size_t>(item)];
  }
  std::uint64_t operator()(Component component, Item item) const {
    return counts_[static_cast<std::size_t>(component)][static_cast<std::size_t>(item)];
  }

  /// Calls `visit(component, item, count)` for each count that is not zero.
  template <class Visit>
  void for_each(const Visit& visit) const {
    for (std::size_t component = 0; component < counts_.size(); ++component) {
      for (std::size_t item = 0; item < item_names.size(); ++item) {
        if (counts_[component][item] == 0) continue;
        visit(static_cast<Component>(component), static_cast<Item>(item), counts_[component][item]);
      }
    }
  }

  bool operator==(const Tally&) const = default;

 private:
  std::array<std::array<std::uint64_t, item_names.size()>, component_names.size()> counts_{};
};

}  // namespace hdxbar
