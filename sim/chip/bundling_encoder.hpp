// The CMOS half of the binary encoders: it binds the rows that the item memory reads into terms,
// counts their bits, and thresholds the counters.
#pragma once

#include <cstddef>
#include <cstdint>

#include "sim/chip/bundle_faults.hpp"
#include "sim/chip/input_buffer.hpp"

namespace hdxbar {

/// Each operand of each term is one read. For two minterms the buffer, shifted by one place, drives
/// the gate lines, so that the amplifiers return the AND. Otherwise the buffer XORs what they read.
class BundlingEncoder : public Block {
 public:
  BundlingEncoder(const sc_core::sc_module_name& name, Fabric& shared, const SymbolBuffer& input,
                  SensedItemMemory& memory);

  Register output() const { return bits_; }

 private:
  struct Counts {
    std::uint64_t increments = 0;
    std::uint64_t saturated = 0;
  };

  void work(QueryBatch& batch) override;
  void spend_time(Query& query);
  BundleSchedule schedule_of(const Query& query) const;
  Counts encode(Query& query);

  const BinaryEncoder& encoder_;
  const SymbolBuffer& input_;
  SensedItemMemory& memory_;
  std::size_t steps_;       ///< Bundles in a sample: the time steps of a signal, or else 1.
  std::size_t join_reads_;  ///< Of the records, to bind and bundle the time steps.
  BundleDatapath path_;
  Register records_;
  Register bits_;
};

}  // namespace hdxbar
