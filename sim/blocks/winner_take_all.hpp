// Finds the greatest score, one column in each cycle.
#pragma once

#include <cstddef>
#include <span>

#include "sim/blocks/messages.hpp"
#include "sim/blocks/plan.hpp"
#include "sim/core/block.hpp"

namespace hdxbar::hw {

/// A score is a compensated total, held in halves of a total's step.
struct ScoreFormat {
  static constexpr double step = 0.5;

  explicit ScoreFormat(const TotalsFormat& totals);

  /// A number as a score register holds it.
  double round(double value) const { return exact ? std::round(value / step) * step : value; }

  bool exact;
  std::size_t bits;
};

/// Whether a step of the search can open more than one node, or leave more than one class.
bool has_margins(const Cascade& cascade);

class WinnerTakeAll : public Filter<Totals, Winner> {
 public:
  WinnerTakeAll(const sc_core::sc_module_name& name, Circuit& circuit, const ChipPlan& plan);

 protected:
  void work(std::span<const Message<Totals>> in, std::span<Message<Winner>> out) override;

  /// Room for the scores of a step, which finish() then stores.
  std::span<double> prepare(const Transaction& transaction, const Totals& totals);
  void take_lead(const Transaction& transaction, std::size_t column, double score, Cycle cycle);
  /// Counts the step, whose comparisons began in the cycle `start`.
  Winner finish(const Transaction& transaction, const Totals& totals, Cycle start);

 private:
  void compare(Transaction& transaction, const Totals& totals, Cycle start);

  /// Of the adder that rounds a product.
  std::size_t rounding_bits() const;

  std::size_t total_bits_;
  ScoreFormat format_;
  std::size_t multiplier_bits_;
  RegisterFile<double> scores_;        ///< Without words unless the controller needs them.
  RegisterFile<std::size_t> columns_;  ///< Of those scores.
  Register<double> best_score_;
  Register<std::size_t> best_column_;
  Logic logic_;
};

}  // namespace hdxbar::hw
