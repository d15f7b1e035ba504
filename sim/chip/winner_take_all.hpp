// Finds the greatest score, one column in each cycle.
#pragma once

#include <cstddef>

#include "sim/chip/associative_memory.hpp"

namespace hdxbar {

/// Scores are in converter levels, and held in steps of half a level.
class WinnerTakeAll : public Block {
 public:
  static constexpr double score_step = 0.5;

  WinnerTakeAll(const sc_core::sc_module_name& name, Fabric& shared,
                const AssociativeMemory& memory);

  std::size_t score_bits() const { return score_bits_; }
  /// A number as a score register holds it.
  double as_score(double levels) const;

  // What the controller reads.
  double best_score(Query& query, Live live) const;
  std::size_t best_column(Query& query, Live live) const;
  double score(Query& query, std::size_t place, Cycle now) const;

 private:
  void work(QueryBatch& batch) override;
  /// Returns how often the winner changed.
  std::size_t compare(Query& query);
  double read_score(Query& query, Register from, std::size_t word, double value, Live live) const;

  const AssociativeMemory& memory_;
  std::size_t score_bits_;
  std::size_t multiplier_bits_;
  Register scores_;  ///< Empty unless the cascade has margins, for which all scores are kept.
  Register best_score_;
  Register best_column_;
};

/// Whether a step of the search can open more than one node.
bool has_margins(const Cascade& cascade);

}  // namespace hdxbar
