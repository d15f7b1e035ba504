#include "sim/blocks/sensed_item_memory.hpp"

namespace hdxbar::hw {

SensedItemMemory::SensedItemMemory(const sc_core::sc_module_name& name, Circuit& circuit,
                                   const BinaryEncoder& encoder, std::span<const ArrayPlan> plans)
    : RowMemoryUnit(name, circuit),
      layout_(plans.front().layout),
      read_cycles_(cycles_for(options(), read_time_of(options().sense, options().array))),
      row_(add_signal("row", bits_for(layout_.rows - 1))) {
  for (const ArrayPlan& plan : plans) {
    const char* array_name = arrays_.empty() ? "cells" : "complement_cells";
    cells_.emplace_back(*this, array_name, plan, circuit.random.fork(basename()).fork(array_name));
    arrays_.emplace_back(plan, options().array, options().sense, cells_.back().random());
    add_parts(Item::sense_amplifier, layout_.columns * layout_.row_tiles.size());
    circuit.record.array_errors[basename()] += arrays_.back().error();
    circuit.record.stuck += arrays_.back().stuck();
  }
  outputs_.emplace(*this, "outputs", vector_shape(layout_.columns, arrays_.size()), false,
                   Medium::part_of_logic);
  table_ = make_term_table(encoder, arrays_.front().bits(), arrays_.back().bits());
}

void SensedItemMemory::find_misreads(const RowReads& reads, Range range,
                                     const std::function<void(const Misread&)>& visit) const {
  const Transaction& transaction = reads.transaction;
  std::vector<std::uint32_t> columns;
  for (std::size_t array = 0; array < arrays_.size(); ++array) {
    for (std::size_t read = range.begin; is_noisy() && read < range.end; ++read) {
      columns.clear();
      arrays_[array].misreads(reads.terms.operands[read], transaction.number, read, columns);
      for (const std::size_t column : columns) visit({read, array, column, true, false});
    }
    for (const auto& [device, target, cycle] :
         cells_[array].rewritten(transaction, transaction.cycle)) {
      for (std::size_t read = range.begin; read < range.end; ++read) {
        if (reads.terms.operands[read] == device.row && cycle < reads.schedule.read_end(read)) {
          visit({read, array, device.column, target > 0, target > 0});
        }
      }
    }
  }
}

void SensedItemMemory::book(const RowReads& reads) {
  const std::vector<std::uint32_t>& rows = reads.terms.operands;
  // A minterm so far opens the gates of its set bits alone: after k operands, one in 2^k.
  const bool gated = arrays_.size() == 2;
  std::uint64_t charge_ac = 0;
  for (const SensedArray& array : arrays_) {
    for (std::size_t first = 0; first < rows.size(); first += reads.terms.arity) {
      for (std::size_t k = 0; k < reads.terms.arity; ++k) {
        charge_ac += array.charge_ac(rows[first + k]) >> (gated ? k : 0);
      }
    }
  }
  const std::size_t sensed = rows.size() * arrays_.size();
  cells_.front().check_charge(static_cast<double>(sensed) / static_cast<double>(layout_.rows),
                              options().sense.time_s);
  // The rows are random, so some of their columns conduct their share of the whole.
  if (reads.columns < layout_.columns) charge_ac = charge_ac / layout_.columns * reads.columns;
  count(Item::cell, charge_ac);
  cells_.front().count_drive(events(), sensed * divide_up(reads.columns, layout_.tile_columns),
                             sensed * reads.columns);
  count(Item::sense_amplifier, sensed * reads.columns);
  outputs_->write(reads.transaction, sensed * vector_shape(reads.columns).words);
  use().busy += std::ssize(rows) * read_cycles_;
  for (std::size_t read = 0; row_ != nullptr && read < rows.size(); ++read) {
    show(row_, reads.transaction, reads.schedule.read_start(read), rows[read]);
  }
}

}  // namespace hdxbar::hw
