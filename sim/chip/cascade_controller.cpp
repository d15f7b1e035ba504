#include "sim/chip/cascade_controller.hpp"

#include <algorithm>

namespace hdxbar {
namespace {

/// Sorts the ranges, and joins those that touch.
void unite(std::vector<Range>& ranges) {
  std::ranges::sort(ranges, {}, &Range::begin);
  std::size_t kept = 0;
  for (const Range& range : std::span(ranges).subspan(1)) {
    if (range.begin <= ranges[kept].end) {
      ranges[kept].end = std::max(ranges[kept].end, range.end);
    } else {
      ranges[++kept] = range;
    }
  }
  ranges.resize(kept + 1);
}

}  // namespace

CascadeController::CascadeController(const sc_core::sc_module_name& name, Fabric& shared,
                                     const WinnerTakeAll& winner)
    : Block(name, shared, Component::controller),
      cascade_(plan().model->cascade),
      winner_(winner),
      depth_(std::ranges::max(node_depths(cascade_)) + 1),
      classes_(plan().model->schema.classes.size()) {
  const std::size_t nodes = cascade_.nodes.size();
  const std::size_t columns = cascade_.branches.size();
  const bool margins = has_margins(cascade_);
  const ArrayPlan& array = *plan().search_array;
  for (const CascadeNode& node : cascade_.nodes) {
    margins_.push_back(winner.as_score(node.margin / (array.model_unit * array.level)));
  }
  constexpr StateKind table = StateKind::lasting;
  first_columns_ = declare("first_columns", nodes, bits_for(columns - 1), table);
  column_counts_ = declare("column_counts", nodes, bits_for(columns), table);
  margin_table_ = declare("margins", margins ? nodes : 0, winner.score_bits(), table);
  branches_ = declare("branches", columns, 1 + bits_for(std::max(classes_, nodes) - 1), table);
  pointers_ = declare("node", margins ? nodes : 1, bits_for(nodes - 1));
  open_count_ = declare("open_count", 1, bits_for(state_of(pointers_).words));
  answer_ = declare("answer", 1, bits_for(classes_ - 1));
  add_parts(Item::comparator_bit, margins ? winner.score_bits() : 0);
}

Ending CascadeController::fetch(Query& query) {
  Upsets& upsets = query.upsets;
  const std::vector<std::size_t> written_nodes = std::exchange(query.open_nodes, {});
  const Cycle written = query.cycle;
  count_writes(pointers_, written_nodes.size());
  count_writes(open_count_, 1);
  if (++query.steps > depth_) return Ending::timeout;

  spend(query, Phase::fetch, 1);
  const std::size_t open =
      upsets.read(open_count_.id, 0, written_nodes.size(), {written, query.cycle});
  if (stepping()) show(open_count_.probe, written, open);
  if (open == 0 || open > state_of(pointers_).words) return Ending::error;

  query.columns.clear();
  for (std::size_t i = 0; i < open; ++i) {
    if (i > 0) spend(query, Phase::fetch, 1);
    // Pointers beyond the written ones are clear.
    const std::size_t node = upsets.read(
        pointers_.id, i, i < written_nodes.size() ? written_nodes[i] : 0, {written, query.cycle});
    if (stepping()) show(pointers_.probe, query.cycle - 1, node);
    if (node >= cascade_.nodes.size()) return Ending::error;
    const Range stored = cascade_.nodes[node].vectors;
    const Live live{.read = query.cycle};
    const std::size_t first = upsets.read(first_columns_.id, node, stored.begin, live);
    const std::size_t size = upsets.read(column_counts_.id, node, stored.size(), live);
    count_lookups(first_columns_, 1);
    count_lookups(column_counts_, 1);
    if (size == 0 || first + size > cascade_.branches.size()) return Ending::error;
    query.open_nodes.push_back(node);
    query.columns.push_back({first, first + size});
  }
  unite(query.columns);
  return Ending::answered;
}

Branch CascadeController::read_branch(Query& query, std::size_t column, Cycle now) {
  const Branch& stored = cascade_.branches[column];
  const std::uint64_t word =
      query.upsets.read(branches_.id, column,
                        2 * std::uint64_t{stored.index} + (stored.is_class ? 1 : 0), {.read = now});
  count_lookups(branches_, 1);
  return {word % 2 == 1, static_cast<std::uint32_t>(word / 2)};
}

double CascadeController::read_margin(Query& query, std::size_t column) {
  const auto holder = std::ranges::find_if(query.open_nodes, [&](std::size_t node) {
    return cascade_.nodes[node].vectors.contains(column);
  });
  if (holder == query.open_nodes.end() || state_of(margin_table_).words == 0) return 0;
  count_lookups(margin_table_, 1);
  return query.upsets.read_number(margin_table_.id, *holder, margins_[*holder],
                                  WinnerTakeAll::score_step, 0, {.read = query.cycle});
}

void CascadeController::open_runners_up(Query& query, double floor,
                                        std::vector<std::size_t>& nodes) {
  const Cycle start = spend(query, Phase::branch, static_cast<Cycle>(query.scores.size()));
  count(Item::comparator_bit, query.scores.size() * winner_.score_bits());
  for_each_column(query.columns, [&](std::size_t place, std::size_t column) {
    const Cycle now = start + static_cast<Cycle>(place) + 1;
    if (winner_.score(query, place, now) <= floor) return;
    const Branch branch = read_branch(query, column, now);
    if (!branch.is_class && std::ranges::count(nodes, branch.index) == 0)
      nodes.push_back(branch.index);
  });
}

Ending CascadeController::branch(Query& query) {
  spend(query, Phase::branch, 1);
  const std::size_t column = winner_.best_column(query, {query.best_written, query.cycle});
  if (column >= cascade_.branches.size()) return Ending::error;
  const Branch taken = read_branch(query, column, query.cycle);
  if (taken.is_class) return answer(query, taken.index);

  std::vector<std::size_t> nodes{taken.index};
  if (const double margin = read_margin(query, column); margin > 0) {
    const double best =
        winner_.best_score(query, {query.best_written, query.cycle, query.last_compare});
    open_runners_up(query, best - margin, nodes);
  }
  const auto beyond = [&](std::size_t node) { return node >= cascade_.nodes.size(); };
  if (std::ranges::any_of(nodes, beyond)) return Ending::error;
  query.open_nodes = std::move(nodes);
  return Ending::answered;
}

Ending CascadeController::answer(Query& query, std::size_t label) {
  if (label >= classes_) return Ending::error;
  const Cycle written = spend(query, Phase::answer, 1);
  const std::size_t sent = query.upsets.read(answer_.id, 0, label, {written, query.cycle});
  count_writes(answer_, 1);
  count_moves(state_of(answer_).width);
  if (stepping()) show(answer_.probe, written, label);
  if (sent >= classes_) return Ending::error;
  query.answer = static_cast<Label>(sent);
  query.done = true;
  return Ending::answered;
}

void CascadeController::work(QueryBatch& batch) {
  for (Query* query : batch.active) {
    if (query->steps == 0) query->open_nodes = {0};
    Ending ending = query->steps == 0 ? Ending::answered : branch(*query);
    if (ending == Ending::answered && !query->done) ending = fetch(*query);
    if (ending != Ending::answered) query->fail(ending);
  }
}

void CascadeController::pass_on(QueryBatch& batch) {
  std::erase_if(batch.active, [](const Query* query) { return query->done; });
  (batch.active.empty() ? answers : next)->take(batch);
}

}  // namespace hdxbar
