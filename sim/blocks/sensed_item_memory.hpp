// Rows of bits in PCM, read through sense amplifiers.
#pragma once

#include <cstddef>
#include <deque>
#include <optional>
#include <span>
#include <vector>

#include "models/array/sensing.hpp"
#include "sim/blocks/pcm_array.hpp"
#include "sim/blocks/row_memory.hpp"

namespace hdxbar::hw {

class SensedItemMemory : public RowMemoryUnit {
 public:
  /// The plans, of the rows and perhaps of their complements, must outlive it.
  SensedItemMemory(const sc_core::sc_module_name& name, Circuit& circuit,
                   const BinaryEncoder& encoder, std::span<const ArrayPlan> plans);

  const std::deque<PcmArray>& cells() const { return cells_; }

  Cycle read_cycles() const override { return read_cycles_; }
  const TermTable& table() const override { return table_; }
  const StreamRegister* outputs() const override { return &*outputs_; }
  bool is_noisy() const override { return arrays_.front().varies_per_read(); }
  void find_misreads(const RowReads& reads, Range range,
                     const std::function<void(const Misread&)>& visit) const override;
  void book(const RowReads& reads) override;

 private:
  const ArrayLayout& layout_;
  Cycle read_cycles_;
  TracedSignal* row_;
  std::deque<PcmArray> cells_;
  std::vector<SensedArray> arrays_;
  std::optional<StreamRegister> outputs_;
  TermTable table_;
};

}  // namespace hdxbar::hw
