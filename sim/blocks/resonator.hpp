// The loop of a factorizer: it holds the estimates, unbinds them, and takes the sign of each
// projection. See hdc/factorizer.hpp.
#pragma once

#include <cstddef>
#include <vector>

#include "hdc/options.hpp"
#include "sim/blocks/activation.hpp"

namespace hdxbar::hw {

/// Unbinding, taking note of the activations, and taking the signs each take one cycle.
class Resonator : public Block {
 public:
  Input<Hypervector> products{"products"};
  Output<Operand> unbound{"unbound"};
  Input<Activations> activations{"activations"};
  Output<Operand> active{"active"};
  Input<Totals> projections{"projections"};
  Output<Reply> replies{"replies"};

  /// `first` has the estimates that each problem starts from, and must outlive the block.
  Resonator(const sc_core::sc_module_name& name, Circuit& circuit, const FactorizerOptions& network,
            const BitMatrix& first);

 private:
  struct Search {
    const VectorRegister* product = nullptr;
    std::size_t step = 0;  ///< The factors that have been estimated, over all iterations.
    bool converged = false;
    std::vector<Cycle> answered_at;
    std::vector<Label> sent;
  };

  void begin_searches(const Messages<Hypervector>& messages);
  void note(Transaction& transaction, const Activations& found);
  void take_activations(const Messages<Activations>& messages);
  void take_projections(const Messages<Totals>& messages);
  void estimate(Transaction& transaction, const Totals& totals, Cycle cycle);
  /// Called on threads, once the cycle for it has been spent.
  Operand unbind(Transaction& transaction);
  void count_unbinding(std::size_t steps);
  Reply finish(Transaction& transaction);

  FactorizerOptions network_;
  const BitMatrix& first_;
  Range codebook_;
  Range dimensions_;
  std::size_t gates_;  ///< That unbind, and rotate a vector there and back.
  VectorRegister estimates_;
  VectorRegister unbound_;
  RegisterFile<Label> answers_;
  Logic logic_;
  PerTransaction<Search> searches_;
};

}  // namespace hdxbar::hw
