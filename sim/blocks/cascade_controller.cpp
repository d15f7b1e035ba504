#include "sim/blocks/cascade_controller.hpp"

#include <algorithm>
#include <array>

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
  return listed(plan.model->cascade.nodes, [&](const CascadeNode& node) {
    return format.round(node.margin / plan.scores.unit);
  });
}

}  // namespace

CascadeController::CascadeController(const sc_core::sc_module_name& name, Circuit& circuit,
                                     const ChipPlan& plan)
    : SearchController(name, circuit),
      cascade_(plan.model->cascade),
      depth_(std::ranges::max(node_depths(cascade_)) + 1),
      classes_(plan.model->schema.classes.size()),
      format_(plan.scores),
      first_columns_(*this, "first_columns",
                     listed(cascade_.nodes, [](const auto& node) { return node.vectors.begin; }),
                     bits_for(plan.scores.columns - 1)),
      column_counts_(*this, "column_counts",
                     listed(cascade_.nodes, [](const auto& node) { return node.vectors.size(); }),
                     bits_for(plan.scores.columns)),
      margins_(*this, "margins", margins_of(plan, format_), format_.bits, {ScoreFormat::step}),
      branches_(*this, "branches",
                listed(cascade_.branches,
                       [](Branch to) { return 2 * std::size_t{to.index} + (to.is_class ? 1 : 0); }),
                1 + bits_for(std::max(classes_, cascade_.nodes.size()) - 1)),
      pointers_(*this, "node",
                {std::max<std::size_t>(margins_.words(), 1), bits_for(cascade_.nodes.size() - 1)}),
      open_count_(*this, "open_count", bits_for(pointers_.words())),
      answer_(*this, "answer", bits_for(classes_ - 1)),
      open_nodes_(circuit.slots) {
  add_parts(Item::comparator_bit, margins_.words() > 0 ? format_.bits : 0);
}

void CascadeController::fail(Transaction& transaction, Ending ending) {
  transaction.ending = ending;
  reply(transaction, std::nullopt);
}

void CascadeController::fetch(Transaction& transaction) {
  const Cycle written = transaction.cycle;
  const std::span<std::size_t> pointers = pointers_.prepare(transaction, pointers_.words());
  // Pointers beyond the written ones are clear.
  std::ranges::fill(std::ranges::copy(opening_, pointers.begin()).out, pointers.end(), 0);
  pointers_.write(
      transaction, opening_.size(), [written](std::size_t /*word*/) { return written; },
      std::array{std::size_t{0}});
  open_count_.write(transaction, opening_.size(), written);
  if (steps(transaction) >= depth_) {
    fail(transaction, Ending::timeout);
    return;
  }

  spend(transaction, phase::fetch, 1);
  const std::size_t open = open_count_.read(transaction, transaction.cycle);
  if (open == 0 || open > pointers_.words()) {
    fail(transaction, Ending::error);
    return;
  }
  fetched_.clear();
  open_nodes_[transaction].clear();
  for (std::size_t i = 0; i < open; ++i) {
    if (i > 0) spend(transaction, phase::fetch, 1);
    const std::size_t node = pointers_.read(transaction, i, transaction.cycle);
    if (node >= cascade_.nodes.size()) {
      fail(transaction, Ending::error);
      return;
    }
    const std::size_t first = first_columns_.read(transaction, node, transaction.cycle);
    const std::size_t size = column_counts_.read(transaction, node, transaction.cycle);
    if (size == 0 || first + size > branches_.words()) {
      fail(transaction, Ending::error);
      return;
    }
    open_nodes_[transaction].push_back(node);
    fetched_.push_back({first, first + size});
  }
  select(transaction, fetched_);
}

Branch CascadeController::read_branch(Transaction& transaction, std::size_t column, Cycle cycle) {
  const std::size_t word = branches_.read(transaction, column, cycle);
  return {word % 2 == 1, static_cast<std::uint32_t>(word / 2)};
}

double CascadeController::read_margin(Transaction& transaction, std::size_t column) {
  const std::vector<std::size_t>& open = open_nodes_[transaction];
  const auto holder = std::ranges::find_if(
      open, [&](std::size_t node) { return cascade_.nodes[node].vectors.contains(column); });
  if (holder == open.end() || margins_.words() == 0) return 0;
  return margins_.read(transaction, *holder, transaction.cycle);
}

void CascadeController::open_runners_up(Transaction& transaction, const Winner& winner,
                                        double floor) {
  const std::size_t columns = count_columns(winner.columns);
  const ReadOrder order{spend(transaction, phase::branch, static_cast<Cycle>(columns))};
  count(Item::comparator_bit, columns * format_.bits);
  for_each_column(winner.columns, [&](std::size_t place, std::size_t column) {
    if (winner.scores->read(transaction, place, order.cycle_of(place)) <= floor) return;
    const Branch branch = read_branch(transaction, column, order.cycle_of(place));
    if (!branch.is_class && std::ranges::count(opening_, branch.index) == 0) {
      opening_.push_back(branch.index);
    }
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
  opening_.assign(1, 0);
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
    answer(transaction, taken.index);
    return;
  }

  opening_.assign(1, taken.index);
  if (const double margin = read_margin(transaction, column); margin > 0) {
    open_runners_up(transaction, winner,
                    winner.score->read(transaction, transaction.cycle) - margin);
  }
  if (std::ranges::max(opening_) >= cascade_.nodes.size()) {
    fail(transaction, Ending::error);
    return;
  }
  fetch(transaction);
}

}  // namespace hdxbar::hw
