// Walks the cascade: it selects the columns of the open nodes, and follows the winner's branch.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "sim/chip/winner_take_all.hpp"

namespace hdxbar {

/// `next` leads to the associative memory, whose winner comes back here. A pointer or count that
/// is out of range ends the query with an error, and a walk that is too long with a time-out.
class CascadeController : public Block {
 public:
  CascadeController(const sc_core::sc_module_name& name, Fabric& shared,
                    const WinnerTakeAll& winner);

  sc_core::sc_port<Intake> answers{"answers"};

 private:
  void work(QueryBatch& batch) override;
  void pass_on(QueryBatch& batch) override;

  // These three give Ending::answered unless they fail.
  Ending fetch(Query& query);
  Ending branch(Query& query);
  Ending answer(Query& query, std::size_t label);

  void open_runners_up(Query& query, double floor, std::vector<std::size_t>& nodes);

  Branch read_branch(Query& query, std::size_t column, Cycle now);
  double read_margin(Query& query, std::size_t column);

  const Cascade& cascade_;
  const WinnerTakeAll& winner_;
  std::size_t depth_;
  std::size_t classes_;
  std::vector<double> margins_;  ///< Of each node, as scores.

  Register first_columns_;
  Register column_counts_;
  Register margin_table_;
  Register branches_;
  Register pointers_;
  Register open_count_;
  Register answer_;
};

}  // namespace hdxbar
