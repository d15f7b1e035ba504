// Walks the cascade: it selects the columns of the open nodes, and follows the winner's branch.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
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
  /// The walk has come to a class, which it answers.
  virtual void reach_class(Transaction& transaction, const Winner& /*winner*/,
                           std::size_t /*column*/, std::size_t label) {
    answer(transaction, label);
  }

  void fail(Transaction& transaction, Ending ending);
  void answer(Transaction& transaction, std::size_t label);
  Branch read_branch(Transaction& transaction, std::size_t column, Cycle cycle);
  /// Tests the step's scores, one in each cycle, and calls `visit(column, cycle)` for those above
  /// `limit`. Stops and returns false as soon as `visit` does.
  bool scan_close_scores(Transaction& transaction, const Winner& winner, double limit,
                         const std::function<bool(std::size_t, Cycle)>& visit);

  const Cascade& cascade_;  ///< Of a progressive search, its first stage.
  std::size_t depth_;       ///< The steps of the longest walk.
  std::size_t classes_;
  ScoreFormat format_;

  // By node.
  Table<std::size_t> first_columns_;
  Table<std::size_t> column_counts_;
  Table<double> margins_;
  /// By column: twice the index of the class or node, and 1 more for a class.
  Table<std::size_t> branches_;
  std::vector<std::size_t> holders_;    ///< By column: the node that holds it.
  RegisterFile<std::size_t> pointers_;  ///< To the open nodes, in the order of their opening.
  Register<std::size_t> open_count_;
  StreamRegister limit_;  ///< A score above it opens its node too.
  Register<std::size_t> answer_;

 private:
  /// Clears the pointers, and opens one node.
  void open_first(Transaction& transaction, std::size_t node);
  /// These two return false if a pointer or the count is out of range.
  bool open_next(Transaction& transaction, std::size_t node, Cycle cycle);
  bool open_runners_up(Transaction& transaction, const Winner& winner, double limit);
  void fetch(Transaction& transaction);

  std::vector<Cycle> pointers_written_;  ///< For the query in hand.
  std::vector<Range> fetched_;
};

}  // namespace hdxbar::hw
