// A module that owns registers and parts, and counts events under its own name.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>

#include "sim/core/circuit.hpp"

namespace hdxbar::hw {

class Unit : public sc_core::sc_module {
 public:
  Circuit& circuit() const { return circuit_; }
  const HardwareOptions& options() const { return circuit_.hardware; }
  /// Its name within the chip. A unit inside another, such as `item_memory.bank1`, counts its
  /// parts, events and cycles under the name of that.
  // NOLINTNEXTLINE(bugprone-derived-method-shadowing-base-method): that one lacks the inner name.
  const char* basename() const { return path_.c_str(); }

  // These four are for the kernel's thread.
  void add_parts(Item item, std::uint64_t number) { parts_[item] += number; }
  void count(Item item, std::uint64_t number) { events_[item] += number; }
  /// Bits that travel to or from another block or the host.
  void count_moves(std::uint64_t bits) { moves_[Item::wire_bit] += bits; }
  Counts& events() { return events_; }

  /// Whether any of its registers has a guard.
  bool is_hardened() const { return hardened_; }

  /// A signal of the waveform, or null if there is none.
  TracedSignal* add_signal(const std::string& own_name, std::size_t width);
  /// Has a signal, unless it is null, take a value at a cycle of the transaction's own time.
  void show(TracedSignal* signal, const Transaction& transaction, Cycle cycle,
            std::uint64_t value) const {
    if (signal != nullptr) circuit_.tracer->book(signal, transaction.origin + cycle, value);
  }

 protected:
  Unit(const sc_core::sc_module_name& name, Circuit& circuit);

  BlockUse& use() { return circuit_.record.blocks[use_]; }

 private:
  friend class Storage;

  Circuit& circuit_;
  Unit* outer_;  ///< Null unless it is inside another.
  std::string path_;
  Counts& parts_;
  Counts& events_;
  Counts& moves_;
  std::size_t use_;
  bool hardened_ = false;
};

}  // namespace hdxbar::hw
