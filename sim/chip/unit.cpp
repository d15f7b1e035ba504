#include "sim/chip/unit.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "hdc/error.hpp"

namespace hdxbar {
namespace {

constexpr std::size_t digest_bits = 32;

Protection protection_of(const HardeningOptions& hardening, const std::string& name) {
  Protection chosen = Protection::none;
  for (const auto& [list, protection] : {std::pair{hardening.triplicate, Protection::triplicate},
                                         {hardening.parity, Protection::parity},
                                         {hardening.secded, Protection::secded}}) {
    if (!lists_target(list, name)) continue;
    if (chosen != Protection::none) {
      throw InputError(fmt::format(
          "{} is in more than one of hardening.triplicate, hardening.parity and hardening.secded",
          name));
    }
    chosen = protection;
  }
  return chosen;
}

}  // namespace

ChipUnit::ChipUnit(const sc_core::sc_module_name& name, Fabric& shared, Component component)
    : sc_module(name), fabric(shared), component_(component), use_(shared.record.blocks.size()) {
  fabric.record.blocks.push_back({basename(), component >= Component::query_buffer});
}

Probe* ChipUnit::add_probe(const std::string& name, std::size_t width) {
  return &probes_.emplace_back(name, width);
}

Register ChipUnit::declare(const std::string& name, std::size_t words, std::size_t width,
                           StateKind kind) {
  ChipRecord& record = fabric.record;
  State state{fmt::format("{}.{}", basename(), name), words, width, kind};
  Register declared{static_cast<StateId>(record.state.size())};
  if (state.is_cmos() && words > 0) {
    state.protection = protection_of(options().hardening, state.name);
    hardened_ = hardened_ || state.protection != Protection::none;
    add_parts(Item::register_bit, words * width);
    record.parts(Component::hardening, Item::register_bit) += state.bits() - words * width;
    record.parts(Component::hardening, Item::gate) +=
        2 * words * guard_gates(state.protection, width);
    if (kind == StateKind::lasting) {
      record.events(Component::scrubbing, Item::register_bit) += state.bits();
      record.events(Component::scrubbing, Item::wire_bit) += words * width;
      record.scrub_cycles += plan().bus_cycles(words * width);
    } else {
      declared.probe = add_probe(name, width);
    }
  }
  record.state.push_back(std::move(state));
  return declared;
}

Register ChipUnit::declare_vector(const std::string& name, std::size_t copies) {
  const std::size_t dimensions = plan().dimensions();
  const Register declared = declare(name, copies * divide_up(dimensions, vector_word_bits),
                                    std::min(vector_word_bits, dimensions));
  if (declared.probe != nullptr) {
    declared.probe->width = dimensions <= word_bits ? dimensions : digest_bits;
    if (fabric.trace.whole_vectors) declared.probe->whole.emplace(static_cast<int>(dimensions));
  }
  return declared;
}

Register ChipUnit::declare_array(const std::string& name, const ArrayPlan& array) {
  const ArrayLayout& layout = array.layout;
  ChipRecord& record = fabric.record;
  const std::size_t parallel = options().array.device.parallel;
  add_parts(Item::cell, layout.devices() * parallel);
  add_parts(Item::driver, layout.rows * layout.column_tiles());
  record.devices += layout.devices() * parallel;

  // Every device is reset, and those with a target then get their SET pulses. Tiles are written
  // side by side, each a row at a time.
  const std::size_t pulses = options().array.device.write_pulses;
  const Technology& technology = options().technology;
  record.events(Component::programming, Item::reset_pulse) += layout.devices() * parallel;
  record.events(Component::programming, Item::set_pulse) += array.set_devices * parallel * pulses;
  const double row_s =
      technology.reset_time_s.value + static_cast<double>(pulses) * technology.set_time_s.value;
  record.programming_s = std::max(
      record.programming_s, static_cast<double>(layout.row_tiles.front().rows.size()) * row_s);

  switch (options().faults.cells) {
    case CellUpsets::flip:
      return declare(name, layout.devices(), 1, StateKind::cells);
    case CellUpsets::write_driver:
      return declare(name, layout.columns * layout.sides() * layout.row_tiles.size(), 1,
                     StateKind::write_drivers);
    default:
      return declare(name, 0, 1, StateKind::cells);
  }
}

void ChipUnit::check_charge(const ArrayLayout& layout, double reads, double time_s) const {
  const ArrayOptions& array = options().array;
  const double most_ac = reads * static_cast<double>(layout.devices()) * most_conductance *
                         array.device.g_max_s * array.read_voltage_v * time_s * 1e18;
  if (static_cast<double>(fabric.record.events(component_, Item::cell)) + most_ac < 0x1p63) return;
  throw InputError(
      "a chip could conduct more than the 9 C that are counted; lower device.g_max, "
      "array.read_voltage, the read time or run.queries");
}

void ChipUnit::count_moves(std::uint64_t bits) {
  fabric.record.events(Component::data_movement, Item::wire_bit) += bits;
}

void ChipUnit::count_writes(Register written, std::uint64_t words) {
  count(Item::register_bit, words * state_of(written).width);
  count_guarding(written, words);
}

void ChipUnit::count_guarding(Register written, std::uint64_t words) {
  const State& state = state_of(written);
  if (state.protection == Protection::none) return;
  Tally& events = fabric.record.events;
  events(Component::hardening, Item::register_bit) += words * (state.stored_width() - state.width);
  events(Component::hardening, Item::gate) +=
      2 * words * guard_gates(state.protection, state.width);
}

void ChipUnit::count_lookups(Register table, std::uint64_t words) {
  const State& state = state_of(table);
  count(Item::gate, words * state.width);
  fabric.record.events(Component::hardening, Item::gate) +=
      words * (state.stored_width() - state.width + guard_gates(state.protection, state.width));
}

}  // namespace hdxbar
