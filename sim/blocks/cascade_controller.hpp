// Walks the cascade: it selects the columns of the open nodes, and follows the winner's branch.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "sim/blocks/search_controller.hpp"
#include "sim/blocks/winner_take_all.hpp"

namespace hdxbar::hw {

/// A pointer or count that is out of range ends the query with an error, and a walk that is too
/// long with a time-out.
class CascadeController : public SearchController {
 public:
  CascadeController(const sc_core::sc_module_name& name, Circuit& circuit, const ChipPlan& plan);

 protected:
  void start(Transaction& transaction) override;
  void resume(Transaction& transaction, const Winner& winner) override;

  const Cascade& cascade_;
  std::size_t depth_;  ///< The steps of the longest walk.
  std::size_t classes_;
  ScoreFormat format_;

  // By node.
  Table<std::size_t> first_columns_;
  Table<std::size_t> column_counts_;
  Table<double> margins_;
  /// By column: twice the index of the class or node, and 1 more for a class.
  Table<std::size_t> branches_;
  RegisterFile<std::size_t> pointers_;
  Register<std::size_t> open_count_;
  Register<std::size_t> answer_;

 private:
  void fail(Transaction& transaction, Ending ending);
  /// Writes the pointers of `opening_`, and fetches their nodes.
  void fetch(Transaction& transaction);
  void answer(Transaction& transaction, std::size_t label);
  void open_runners_up(Transaction& transaction, const Winner& winner, double floor);
  Branch read_branch(Transaction& transaction, std::size_t column, Cycle cycle);
  double read_margin(Transaction& transaction, std::size_t column);

  PerTransaction<std::vector<std::size_t>> open_nodes_;  ///< As they were fetched.
  std::vector<std::size_t> opening_;
  std::vector<Range> fetched_;
};

}  // namespace hdxbar::hw
