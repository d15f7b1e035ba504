#include "sim/chip/winner_take_all.hpp"

#include <algorithm>
#include <atomic>
#include <cmath>

namespace hdxbar {

bool has_margins(const Cascade& cascade) {
  return std::ranges::any_of(cascade.nodes,
                             [](const CascadeNode& node) { return node.margin > 0; });
}

WinnerTakeAll::WinnerTakeAll(const sc_core::sc_module_name& name, Fabric& shared,
                             const AssociativeMemory& memory)
    : Block(name, shared, Component::winner_take_all),
      memory_(memory),
      // One bit for the half step, one for the sign, and room for the greatest gain.
      score_bits_(memory.total_bits() + (memory.array().layout.differential ? 1 : 2) +
                  (memory.compensates() ? gain_bits - gain_fraction_bits : 0)),
      multiplier_bits_(memory.compensates() ? memory.total_bits() * gain_bits : 0) {
  const std::size_t columns = memory.array().layout.columns;
  scores_ = declare("scores", has_margins(plan().model->cascade) ? columns : 0, score_bits_);
  best_score_ = declare("best_score", 1, score_bits_);
  best_column_ = declare("best_column", 1, bits_for(columns - 1));
  add_parts(Item::multiplier_bit, multiplier_bits_);
  add_parts(Item::comparator_bit, score_bits_);
}

double WinnerTakeAll::as_score(double levels) const {
  return options().array.adc.quantise ? std::round(levels / score_step) * score_step : levels;
}

double WinnerTakeAll::read_score(Query& query, Register from, std::size_t word, double value,
                                 Live live) const {
  if (query.upsets.empty()) return value;
  const double zero = std::ldexp(1, static_cast<int>(score_bits_) - 1);
  return query.upsets.read_number(from.id, word, value, score_step, zero, live);
}

double WinnerTakeAll::best_score(Query& query, Live live) const {
  return read_score(query, best_score_, 0, query.best_score, live);
}

std::size_t WinnerTakeAll::best_column(Query& query, Live live) const {
  return query.upsets.read(best_column_.id, 0, query.best_column, live);
}

double WinnerTakeAll::score(Query& query, std::size_t place, Cycle now) const {
  const Cycle written = query.compare_start + static_cast<Cycle>(place) + 1;
  return read_score(query, scores_, place, query.scores[place], {written, now});
}

std::size_t WinnerTakeAll::compare(Query& query) {
  const std::size_t columns = count_columns(query.columns);
  const double gain = memory_.compensate(query, query.compare_start, 1);
  query.scores.resize(columns);
  std::size_t changes = 0;
  for_each_column(query.columns, [&](std::size_t place, std::size_t column) {
    const Cycle now = query.compare_start + static_cast<Cycle>(place) + 1;
    const double score = query.scores[place] = as_score(query.totals[column] * gain);
    const auto shown = [&] { return static_cast<std::uint64_t>(std::llround(score / score_step)); };
    if (stepping() && scores_.probe != nullptr) show(scores_.probe, now, shown());
    if (place > 0 && score <= best_score(query, {query.best_written, now, now - 1})) return;
    query.best_score = score;
    query.best_column = column;
    query.best_written = now;
    ++changes;
    if (!stepping()) return;
    show(best_score_.probe, now, shown());
    show(best_column_.probe, now, column);
  });
  query.last_compare = query.cycle;
  query.comparisons += columns;
  return changes;
}

void WinnerTakeAll::work(QueryBatch& batch) {
  std::size_t columns = 0;
  for (Query* query : batch.active) {
    const std::size_t own = count_columns(query->columns);
    query->compare_start = spend(*query, Phase::compare, static_cast<Cycle>(own));
    columns += own;
  }
  std::atomic<std::size_t> changes = 0;
  on_threads(batch, [&](Query& query) { changes += compare(query); });

  count_moves(columns * memory_.total_bits());
  count(Item::multiplier_bit, columns * multiplier_bits_);
  count(Item::comparator_bit, (columns - batch.active.size()) * score_bits_);
  count_writes(scores_, state_of(scores_).words > 0 ? columns : 0);
  count_writes(best_score_, changes);
  count_writes(best_column_, changes);
}

}  // namespace hdxbar
