// The CMOS half of the cosine encoder: it scales each projection, adds the phase, and keeps the
// sign of the cosine, which the top two bits of the angle decide.
#pragma once

#include <span>
#include <vector>

#include "sim/blocks/messages.hpp"
#include "sim/blocks/plan.hpp"
#include "sim/core/block.hpp"

namespace hdxbar::hw {

/// It works through stored totals on chip.lanes lanes. Totals that stream, it takes as they come,
/// and then it adds just one cycle.
class PhaseEncoder : public Filter<Totals, Hypervector> {
 public:
  PhaseEncoder(const sc_core::sc_module_name& name, Circuit& circuit, const ChipPlan& plan);

 protected:
  void work(std::span<const Message<Totals>> in, std::span<Message<Hypervector>> out) override;

 private:
  void encode(Transaction& transaction, const Totals& totals);
  void apply_struck_scale(Transaction& transaction, const Register<float>& scale,
                          std::span<float> values);

  const CosineEncoder& encoder_;
  TotalsFormat format_;
  std::size_t lanes_;
  std::size_t multiplier_bits_;  ///< In one lane.
  Table<float> phases_;          ///< Empty if a counter gives them.
  VectorRegister bits_;
  Logic logic_;
  PerTransaction<ReadOrder> orders_;
};

}  // namespace hdxbar::hw
