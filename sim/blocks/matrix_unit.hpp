// A matrix that multiplies inputs, whatever holds it: the base hypervectors of the cosine encoder,
// or the stored vectors of the search.
#pragma once

#include <span>

#include "sim/blocks/messages.hpp"
#include "sim/core/block.hpp"

namespace hdxbar::hw {

/// work() reads it. A query may do so again and again, and meets fresh noise at each step.
class MatrixUnit : public Filter<Operand, Totals> {
 public:
  /// The sender must have no query in flight: a write ends a batch.
  Input<Writing> writes{"writes"};
  Output<Acknowledgement> acknowledgements{"acknowledgements"};

  /// For a unit that has this one as a part, and reads it without a channel.
  void read(std::span<const Message<Operand>> in, std::span<Message<Totals>> out) { work(in, out); }

  /// Takes on what was written before this simulation, at no cost.
  void restore(Writing columns) {
    if (!columns.empty()) store(columns);
  }

 protected:
  MatrixUnit(const sc_core::sc_module_name& name, Circuit& circuit, std::size_t rows,
             std::size_t columns);

  /// A multiplication and an addition for each weight of the selected columns.
  void count_operations(const Operand& operand);

  /// A unit that can be written overrides both. The second follows the first, and spends its time
  /// and counts its events.
  virtual void store(Writing columns);
  virtual void pay_for_writing(Transaction& /*transaction*/, Writing /*columns*/) {}

 private:
  void take_writes(Messages<Writing>& messages);

  std::size_t rows_;
  std::size_t columns_;
  sc_core::sc_event never_;
};

}  // namespace hdxbar::hw
