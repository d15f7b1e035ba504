#include "sim/chip/sensed_item_memory.hpp"

namespace hdxbar {

SensedItemMemory::SensedItemMemory(const sc_core::sc_module_name& name, Fabric& shared)
    : ChipUnit(name, shared, Component::item_memory),
      row(add_probe("row", bits_for(plan().item_arrays.front().layout.rows - 1))),
      read_cycles_(plan().cycles_for(options().sense.time_s)) {
  for (const ArrayPlan& array : plan().item_arrays) {
    const char* array_name = arrays_.empty() ? "cells" : "complement_cells";
    cells.push_back(declare_array(array_name, array));
    arrays_.emplace_back(array, options().array, options().sense,
                         fabric.random.fork(basename()).fork(array_name));
    add_parts(Item::sense_amplifier, array.layout.columns * array.layout.row_tiles.size());
    fabric.record.stuck += arrays_.back().stuck();
  }
  use().overlaps = true;
  outputs = declare_vector("outputs", arrays_.size());
  outputs.probe->driven = false;
  table_ = make_term_table(*plan().model->encoder.as<BinaryEncoder>(), arrays_.front().bits(),
                           arrays_.back().bits());
}

void SensedItemMemory::count_reads(const Terms& terms) {
  // A minterm so far opens the gates of its set bits alone: after k operands, one in 2^k.
  const bool gated = arrays_.size() == 2;
  std::uint64_t charge_ac = 0;
  for (const SensedArray& array : arrays_) {
    for (std::size_t first = 0; first < terms.operands.size(); first += terms.arity) {
      for (std::size_t k = 0; k < terms.arity; ++k) {
        charge_ac += array.charge_ac(terms.operands[first + k]) >> (gated ? k : 0);
      }
    }
  }
  const std::size_t reads = terms.operands.size() * arrays_.size();
  const ArrayLayout& layout = plan().item_arrays.front().layout;
  check_charge(layout, static_cast<double>(reads) / static_cast<double>(layout.rows),
               options().sense.time_s);
  count(Item::cell, charge_ac);
  count(Item::driver, reads * layout.column_tiles());
  // The price of a sense amplifier's read covers its output latch.
  count(Item::sense_amplifier, reads * layout.columns);
  count_guarding(outputs, terms.operands.size() * state_of(outputs).words);
  use().busy += static_cast<Cycle>(terms.operands.size()) * read_cycles_;
}

}  // namespace hdxbar
