// The block between the two memories of a factorizer. It passes on the similarities that reach the
// threshold, as the codes that drive the projection.
#pragma once

#include <cstddef>
#include <span>

#include "hdc/options.hpp"
#include "sim/blocks/messages.hpp"
#include "sim/blocks/plan.hpp"
#include "sim/core/block.hpp"

namespace hdxbar::hw {

enum class Verdict : std::uint8_t { none_active, searching, converged };

struct Activations {
  RegisterFile<std::int16_t>* codes = nullptr;
  const Register<std::size_t>* best = nullptr;
  const Register<std::size_t>* verdict = nullptr;
};

/// The codes for each unit of a dot product of so many dimensions. Where the bits allow it, that is
/// a whole number, so that no similarity is rounded.
double activation_scale(std::size_t input_bits, std::size_t dimensions);

/// It compares chip.lanes similarities in a cycle, and then takes one cycle for each that is
/// active.
class Activation : public Filter<Totals, Activations> {
 public:
  /// `dither` is the standard deviation of the noise that it adds, in chance similarities.
  Activation(const sc_core::sc_module_name& name, Circuit& circuit, const ChipPlan& plan,
             const FactorizerOptions& network, double dither);

 protected:
  void work(std::span<const Message<Totals>> in, std::span<Message<Activations>> out) override;

 private:
  /// Returns the number that are active.
  std::size_t activate(Transaction& transaction, const Totals& totals, Cycle start);

  TotalsFormat format_;
  double dimensions_;
  FactorizerOptions network_;
  double scale_;
  std::size_t lanes_;
  float dither_width_;  ///< In steps of a total.
  RandomStream dither_;
  Counts for_each_;    ///< The parts of a lane, each of which is an event for each similarity.
  Counts for_active_;  ///< Likewise, of the one lane that active similarities pass.
  RegisterFile<std::int16_t> codes_;
  Register<std::size_t> best_;
  Register<std::size_t> verdict_;
  Logic logic_;
};

}  // namespace hdxbar::hw
