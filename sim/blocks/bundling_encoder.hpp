// The CMOS half of the binary encoders: it binds the rows that the item memory reads into terms,
// counts their bits, and thresholds the counters.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "sim/blocks/messages.hpp"
#include "sim/blocks/plan.hpp"
#include "sim/blocks/row_memory.hpp"
#include "sim/core/block.hpp"

namespace hdxbar::hw {

/// The ports of any encoder that reads rows.
class RowEncoder : public Filter<Symbols, Hypervector> {
 public:
  sc_core::sc_port<RowMemory> memory{"memory"};

 protected:
  using Filter::Filter;
};

/// Each operand of each term is one read. For two minterms the buffer, shifted by one place, drives
/// the gate lines, so that the amplifiers return the AND. Otherwise the buffer XORs what they read.
class BundlingEncoder : public RowEncoder {
 public:
  BundlingEncoder(const sc_core::sc_module_name& name, Circuit& circuit, const ChipPlan& plan);

 protected:
  bool checks() const override;
  void work(std::span<const Message<Symbols>> in, std::span<Message<Hypervector>> out) override;

 private:
  struct Increments {
    std::uint64_t made = 0;
    std::uint64_t saturated = 0;
  };

  BundleSchedule spend_time(Transaction& transaction, const Terms& terms);
  void read_symbols(const RowReads& reads, const Symbols& symbols) const;
  Increments encode(const RowReads& reads);
  void count_logic(const RowReads& reads, Increments increments);

  const BinaryEncoder& encoder_;
  std::size_t steps_;        ///< Bundles in a sample: the time steps of a signal, or else 1.
  std::size_t join_reads_;   ///< Of the records, to bind and bundle the time steps.
  StreamRegister minterms_;  ///< The term so far: a vector for each array.
  StreamRegister counters_;
  VectorRegister records_;
  VectorRegister bits_;
  Logic logic_;
};

}  // namespace hdxbar::hw
