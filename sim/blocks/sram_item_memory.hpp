// Rows of bits in SRAM, one in each cycle: for a digital chip whose item memory came from
// elsewhere.
#pragma once

#include <cstddef>
#include <cstdint>

#include "sim/blocks/plan.hpp"
#include "sim/blocks/row_memory.hpp"

namespace hdxbar::hw {

class SramItemMemory : public RowMemoryUnit {
 public:
  SramItemMemory(const sc_core::sc_module_name& name, Circuit& circuit, const ChipPlan& plan);

  Cycle read_cycles() const override { return 1; }
  const TermTable& table() const override { return table_; }
  const StreamRegister* outputs() const override { return nullptr; }
  bool is_noisy() const override { return false; }
  void find_misreads(const RowReads& reads, Range range,
                     const std::function<void(const Misread&)>& visit) const override;
  void book(const RowReads& reads) override;

 private:
  const BinaryEncoder& encoder_;
  Shape row_shape_;
  TermTable table_;
  Table<std::uint32_t> rows_;
};

}  // namespace hdxbar::hw
