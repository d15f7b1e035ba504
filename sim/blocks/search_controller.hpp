// The ports of a block that steers the search, and the bookkeeping that every such block needs.
#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <vector>

#include "sim/blocks/messages.hpp"
#include "sim/core/block.hpp"

namespace hdxbar::hw {

/// A query gets a reply after any number of selections, each of which is answered by a winner.
class SearchController : public Block {
 public:
  Input<Hypervector> queries{"queries"};
  Output<Operand> selections{"selections"};
  Input<Winner> winners{"winners"};
  Output<Reply> replies{"replies"};

 protected:
  SearchController(const sc_core::sc_module_name& name, Circuit& circuit);

  /// Each of these two leads, at once or later, to one call of select() or reply().
  virtual void start(Transaction& transaction) = 0;
  virtual void resume(Transaction& transaction, const Winner& winner) = 0;

  /// The ranges may come in any order, and overlap.
  void select(Transaction& transaction, std::span<const Range> columns);
  void reply(Transaction& transaction, std::optional<Label> label);
  /// Sends what those two have gathered. Only a controller that answers later must call it.
  void flush();

  const VectorRegister& query(const Transaction& transaction) const {
    return *walks_[transaction].query;
  }
  const Pass& pass(const Transaction& transaction) const { return walks_[transaction].pass; }
  /// The selections that the query has had in this pass.
  std::size_t steps(const Transaction& transaction) const { return walks_[transaction].steps; }

 private:
  struct Walk {
    const VectorRegister* query = nullptr;
    Pass pass;
    std::vector<Range> columns;
    std::size_t steps = 0;
    std::size_t comparisons = 0;
  };

  PerTransaction<Walk> walks_;
  Messages<Operand> selected_;
  Messages<Reply> replied_;
};

}  // namespace hdxbar::hw
