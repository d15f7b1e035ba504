#include <fmt/format.h>

#include <algorithm>

#include "sim/settings/hardware_settings.hpp"

namespace hdxbar {
namespace {

void declare_price(SettingTable& table, const std::string& name, Price& price, Unit unit,
                   double most, std::string_view description) {
  const std::string key = "technology." + name;
  Setting& value = table.quantity(key, price.value, unit, {0, most}, description);
  // A new value does not inherit the old one's standing.
  value.parse = [&price, parse = value.parse](std::string_view text) {
    const bool parsed = parse(text);
    if (parsed) price = {price.value, 0, Provenance::user, ""};
    return parsed;
  };
  table.quantity(key + ".node", price.node_m, Unit::metre, {0, 1e-6},
                 "The node at which the price was taken; 0 if it is not to be scaled");
  table.choice(key + ".provenance", price.provenance,
               {provenance_names.begin(), provenance_names.end()}, "How well the price is known");
  table.text(key + ".source", price.source, "Where the price comes from");
}

struct Priced {
  Item item;
  const char* event;  ///< Null if it has no energy of its own.
  const char* part;   ///< Null if it has no area of its own.
};

constexpr std::array<Priced, 13> priced_items{{
    {Item::cell, nullptr, "A PCM device with its selector"},
    {Item::driver, "A pulse on one row of one tile", "The driver of one row of one tile"},
    {Item::sense_amplifier, "A read by one sense amplifier", "A sense amplifier"},
    {Item::register_bit, "Writing and reading one bit of a register", "One bit of a register"},
    {Item::adder_bit, "An addition, for each bit", "An adder, for each bit"},
    {Item::multiplier_bit, "A product of n by m bits, divided by n m", "A multiplier, likewise"},
    {Item::comparator_bit, "A comparison, for each bit", "A comparator, for each bit"},
    {Item::counter_bit, "A count, for each bit of the counter", nullptr},
    {Item::gate, "A use of a two-input gate, or of one bit of a table", "A two-input gate"},
    {Item::sram_bit, "Reading one bit of SRAM", "One bit of SRAM"},
    {Item::wire_bit, "Moving one bit by one metre", nullptr},
    {Item::set_pulse, "A SET pulse", nullptr},
    {Item::reset_pulse, "A RESET pulse", nullptr},
}};

}  // namespace

void declare_settings(SettingTable& table, Technology& technology) {
  table.quantity(
      "technology.node", technology.node_m, Unit::metre, {1e-9, 1e-6},
      "Prices with a node are scaled to this one: energy in proportion, area by the square");
  const auto energy = [&](std::string_view name, Price& price, std::string_view description) {
    declare_price(table, fmt::format("energy.{}", name), price, Unit::joule, 1e-6, description);
  };
  const auto area = [&](std::string_view name, Price& price, std::string_view description) {
    declare_price(table, fmt::format("area.{}", name), price, Unit::square_metre, 1e-4,
                  description);
  };
  for (const auto& [item, event, part] : priced_items) {
    const auto i = static_cast<std::size_t>(item);
    if (event != nullptr) energy(item_names[i], technology.energy_j[i], event);
    if (part != nullptr) area(item_names[i], technology.area_m2[i], part);
  }
  for (std::size_t i = 0; i < priced_converter_bits.size(); ++i) {
    const std::size_t bits = priced_converter_bits[i];
    const std::string name = fmt::format("converter_{}", bits);
    energy(name, technology.converter_energy_j[i], fmt::format("A conversion at {} bits", bits));
    area(name, technology.converter_area_m2[i], fmt::format("A converter of {} bits", bits));
  }
  declare_price(table, "leakage", technology.leakage_w, Unit::watt, 100,
                "The leakage of one square millimetre of CMOS");
  declare_price(table, "set_time", technology.set_time_s, Unit::second, 1, "A SET pulse");
  declare_price(table, "reset_time", technology.reset_time_s, Unit::second, 1, "A RESET pulse");
}

}  // namespace hdxbar
