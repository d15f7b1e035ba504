#include "sim/blocks/cascade_controller.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "sim/blocks/phases.hpp"

namespace hdxbar::hw {
namespace {

template <class Element, class Field>
auto listed(const std::vector<Element>& elements, const Field& field) {
  std::vector<decltype(field(elements.front()))> values(elements.size());
  std::ranges::transform(elements, values.begin(), field);
  return values;
}

std::vector<double> margins_of(const ChipPlan& plan, const ScoreFormat& format) {
  if (!has_margins(plan.model->cascade)) return {};
  return listed(stages_of(plan.model->cascade).front()->nodes, [&](const CascadeNode& node) {
    return format.round(node.margin / plan.scores.unit);
  });
}

Medium table_medium(const Unit& owner) {
  return medium_for(owner.options().stores.tables, owner, "");
}

}  // namespace

CascadeController::CascadeController(const sc_core::sc_module_name& name, Circuit& circuit,
                                     const ChipPlan& plan)
    : SearchController(name, circuit),
      cascade_(*stages_of(plan.model->cascade).front()),
      depth_(std::ranges::max(node_depths(cascade_)) + 1),
      classes_(plan.model->schema.classes.size()),
      format_(plan.scores),
      first_columns_(*this, "first_columns",
                     listed(cascade_.nodes, [](const auto& node) { return node.vectors.begin; }),
                     bits_for(plan.scores.columns - 1), {}, table_medium(*this)),
      column_counts_(*this, "column_counts",
                     listed(cascade_.nodes, [](const auto& node) { return node.vectors.size(); }),
                     bits_for(plan.scores.columns), {}, table_medium(*this)),
      margins_(*this, "margins", margins_of(plan, format_), format_.bits, {ScoreFormat::step},
               table_medium(*this)),
      branches_(*this, "branches",
                listed(cascade_.branches,
                       [](Branch to) { return 2 * std::size_t{to.index} + (to.is_class ? 1 : 0); }),
                1 + bits_for(std::max(classes_, cascade_.nodes.size()) - 1), {},
                table_medium(*this)),
      holders_(branches_.words()),
      pointers_(*this, "node",
                {std::max<std::size_t>(margins_.words(), 1), bits_for(cascade_.nodes.size() - 1)}),
      open_count_(*this, "open_count", bits_for(pointers_.words())),
      limit_(*this, "limit",
             {std::min<std::size_t>(margins_.words(), 1),
              format_.bits + 1,
              {ScoreFormat::step, std::ldexp(1, static_cast<int>(format_.bits))}},
             false),
      answer_(*this, "answer", bits_for(classes_ - 1)) {
  // A margin is taken off the winner's score, and the others are compared with that.
  add_parts(Item::adder_bit, margins_.words() > 0 ? format_.bits : 0);
  add_parts(Item::comparator_bit, margins_.words() > 0 ? format_.bits : 0);
  // The multiplexers that read the tables.
  for (const Storage* table : std::initializer_list<const Storage*>{
           &first_columns_, &column_counts_, &margins_, &branches_}) {
    if (!table->state().in_sram) add_parts(Item::gate, table->state().words * table->width());
  }
  for (std::size_t node = 0; node < cascade_.nodes.size(); ++node) {
    const Range own = cascade_.nodes[node].vectors;
    std::ranges::fill(std::span(holders_).subspan(own.begin, own.size()), node);
  }
}

void CascadeController::fail(Transaction& transaction, Ending ending) {
  transaction.ending = ending;
  reply(transaction, std::nullopt);
}

void CascadeController::open_first(Transaction& transaction, std::size_t node) {
  const std::span<std::size_t> pointers = pointers_.prepare(transaction, pointers_.words());
  std::ranges::fill(pointers, 0);
  pointers.front() = node;
  pointers_written_.assign(pointers_.words(), transaction.cycle);
  pointers_.write(
      transaction, 1, [this](std::size_t word) { return pointers_written_[word]; },
      std::array{std::size_t{0}});
  open_count_.write(transaction, 1, transaction.cycle);
}

bool CascadeController::open_next(Transaction& transaction, std::size_t node, Cycle cycle) {
  if (node >= cascade_.nodes.size()) return false;
  const std::size_t open = open_count_.read(transaction, cycle);
  for (std::size_t i = 0; i < std::min(open, pointers_.words()); ++i) {
    if (pointers_.read(transaction, i, cycle) == node) return true;
  }
  if (open >= pointers_.words()) return false;
  pointers_.written(transaction)[open] = node;
  pointers_written_[open] = cycle;
  pointers_.write(transaction, 1, [this](std::size_t word) { return pointers_written_[word]; }, {});
  open_count_.write(transaction, open + 1, cycle);
  return true;
}

void CascadeController::fetch(Transaction& transaction) {
  if (steps(transaction) >= depth_) {
    fail(transaction, Ending::timeout);
    return;
  }
  fetched_.clear();
  for (std::size_t open = 1; fetched_.size() < open;) {
    spend(transaction, phase::fetch, 1);
    open = open_count_.read(transaction, transaction.cycle);
    const std::size_t node = pointers_.read(transaction, fetched_.size(), transaction.cycle);
    if (open == 0 || open > pointers_.words() || node >= cascade_.nodes.size()) {
      fail(transaction, Ending::error);
      return;
    }
    const std::size_t first = first_columns_.read(transaction, node, transaction.cycle);
    const std::size_t size = column_counts_.read(transaction, node, transaction.cycle);
    if (size == 0 || first + size > branches_.words()) {
      fail(transaction, Ending::error);
      return;
    }
    fetched_.push_back({first, first + size});
  }
  select(transaction, fetched_);
}

Branch CascadeController::read_branch(Transaction& transaction, std::size_t column, Cycle cycle) {
  const std::size_t word = branches_.read(transaction, column, cycle);
  return {word % 2 == 1, static_cast<std::uint32_t>(word / 2)};
}

bool CascadeController::scan_close_scores(Transaction& transaction, const Winner& winner,
                                          double limit,
                                          const std::function<bool(std::size_t, Cycle)>& visit) {
  const std::size_t columns = count_columns(winner.columns);
  const ReadOrder order{spend(transaction, phase::branch, static_cast<Cycle>(columns))};
  count(Item::adder_bit, format_.bits);
  count(Item::comparator_bit, columns * format_.bits);
  // As the address counts, the first level of a tree of multiplexers switches in every cycle, the
  // second in every other, and so on. That is two thirds of them, for the scores and the branches.
  const std::size_t word_bits_read = format_.bits + first_columns_.width() + branches_.width();
  count(Item::gate, columns * word_bits_read * (2 * branches_.words() / 3));
  limit_.write(transaction, 1);
  for (std::size_t place = 0; place < columns; ++place) {
    const Cycle cycle = order.cycle_of(place);
    if (winner.scores->read(transaction, place, cycle) <=
        limit_.pass(transaction, 0, limit, order.start, cycle)) {
      continue;
    }
    if (!visit(winner.scored->read(transaction, place, cycle), cycle)) return false;
  }
  return true;
}

bool CascadeController::open_runners_up(Transaction& transaction, const Winner& winner,
                                        double limit) {
  return scan_close_scores(transaction, winner, limit, [&](std::size_t column, Cycle cycle) {
    if (column >= branches_.words()) return false;
    const Branch branch = read_branch(transaction, column, cycle);
    return branch.is_class || open_next(transaction, branch.index, cycle);
  });
}

void CascadeController::answer(Transaction& transaction, std::size_t label) {
  if (label >= classes_) {
    fail(transaction, Ending::error);
    return;
  }
  answer_.write(transaction, label, spend(transaction, phase::answer, 1));
  const std::size_t sent = answer_.read(transaction, transaction.cycle);
  count_moves(answer_.width());
  if (sent >= classes_) {
    fail(transaction, Ending::error);
    return;
  }
  reply(transaction, static_cast<Label>(sent));
}

void CascadeController::start(Transaction& transaction) {
  open_first(transaction, 0);
  fetch(transaction);
}

void CascadeController::resume(Transaction& transaction, const Winner& winner) {
  spend(transaction, phase::branch, 1);
  const std::size_t column = winner.column->read(transaction, transaction.cycle);
  if (column >= branches_.words()) {
    fail(transaction, Ending::error);
    return;
  }
  const Branch taken = read_branch(transaction, column, transaction.cycle);
  if (taken.is_class) {
    reach_class(transaction, winner, column, taken.index);
    return;
  }

  if (taken.index >= cascade_.nodes.size()) {
    fail(transaction, Ending::error);
    return;
  }
  open_first(transaction, taken.index);
  const Cycle now = transaction.cycle;
  const double margin =
      margins_.words() == 0 ? 0 : margins_.read(transaction, holders_[column], now);
  if (margin > 0 &&
      !open_runners_up(transaction, winner, winner.score->read(transaction, now) - margin)) {
    fail(transaction, Ending::error);
    return;
  }
  fetch(transaction);
}

}  // namespace hdxbar::hw
