#include "sim/blocks/pcm_array.hpp"

#include <algorithm>

#include "hdc/error.hpp"

namespace hdxbar::hw {
namespace {

/// Cells that are immune have no words.
Shape cell_targets(const ArrayLayout& layout, CellUpsets upsets) {
  if (upsets == CellUpsets::flip) return {layout.devices(), 1};
  if (upsets == CellUpsets::immune) return {0, 1};
  return {layout.columns * layout.sides() * layout.row_tiles.size(), 1};
}

}  // namespace

double programming_time_s(const HardwareOptions& options, std::size_t rows_in_a_tile) {
  const auto pulses = static_cast<double>(options.array.device.write_pulses);
  const Technology& technology = options.technology;
  return static_cast<double>(rows_in_a_tile) *
         (technology.reset_time_s.value + pulses * technology.set_time_s.value);
}

PcmArray::PcmArray(Unit& owner, const std::string& name, const ArrayPlan& plan,
                   const RandomStream& random)
    : owner_(owner),
      plan_(plan),
      random_(random),
      cells_(owner, name, cell_targets(plan.layout, owner.options().faults.cells),
             owner.options().faults.cells == CellUpsets::write_driver ? StateKind::write_drivers
                                                                      : StateKind::cells) {
  const ArrayLayout& layout = plan.layout;
  ChipRecord& record = owner.circuit().record;
  const std::size_t devices = layout.devices() * owner.options().array.device.parallel;
  owner.add_parts(Item::cell, devices);
  owner.add_parts(Item::driver, layout.rows * layout.column_tiles());
  owner.add_parts(Item::row_load, devices);
  record.devices += devices;
  count_pulses(record.events[account::programming], layout.devices(), plan.set_devices);
  record.programming_s =
      std::max(record.programming_s,
               programming_time_s(owner.options(), layout.row_tiles.front().rows.size()));
}

void PcmArray::count_pulses(Counts& events, std::size_t devices, std::size_t set) const {
  const DeviceOptions& device = owner_.options().array.device;
  events[Item::reset_pulse] += devices * device.parallel;
  events[Item::set_pulse] += set * device.parallel * device.write_pulses;
}

void PcmArray::count_drive(Counts& events, std::uint64_t rows, std::uint64_t cells) const {
  events[Item::driver] += rows;
  events[Item::row_load] += cells * plan_.layout.sides() * owner_.options().array.device.parallel;
}

std::vector<RewrittenDevice> PcmArray::rewritten(const Transaction& transaction,
                                                 Cycle until) const {
  return rewritten_devices(plan_, cells_.state(), cells_.strikes(transaction), until);
}

void PcmArray::check_charge(double reads, double time_s) const {
  const ArrayOptions& array = owner_.options().array;
  const double most_ac = reads * static_cast<double>(plan_.layout.devices()) * most_conductance *
                         array.device.g_max_s * array.read_voltage_v * time_s * 1e18;
  if (static_cast<double>(owner_.events()[Item::cell]) + most_ac < 0x1p63) return;
  throw InputError(
      "a chip could conduct more than the 9 C that are counted; lower device.g_max, "
      "array.read_voltage, the read time or run.queries");
}

}  // namespace hdxbar::hw
