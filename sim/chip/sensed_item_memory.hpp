// The item memory of the binary encoders: rows of bits in PCM, read through sense amplifiers.
// For two minterms a second array holds the complement, and both are read at once.
#pragma once

#include <cstddef>
#include <vector>

#include "models/array/sensing.hpp"
#include "sim/chip/unit.hpp"

namespace hdxbar {

class SensedItemMemory : public ChipUnit {
 public:
  SensedItemMemory(const sc_core::sc_module_name& name, Fabric& shared);

  const std::vector<SensedArray>& arrays() const { return arrays_; }
  /// The rows as they are sensed when no read goes astray.
  const TermTable& table() const { return table_; }
  Cycle read_cycles() const { return read_cycles_; }

  /// Counts the reads of all operands of `terms`, and their time.
  void count_reads(const Terms& terms);

  std::vector<Register> cells;  ///< Of each array.
  Register outputs;             ///< Of the sense amplifiers: a vector for each array.
  Probe* row;

 private:
  std::vector<SensedArray> arrays_;
  TermTable table_;
  Cycle read_cycles_;
};

}  // namespace hdxbar
