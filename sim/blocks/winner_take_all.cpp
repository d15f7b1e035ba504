#include "sim/blocks/winner_take_all.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "models/array/compensation.hpp"
#include "sim/blocks/phases.hpp"

namespace hdxbar::hw {
namespace {

Coding score_coding(const ScoreFormat& format) {
  return {ScoreFormat::step, std::ldexp(1, static_cast<int>(format.bits) - 1)};
}

}  // namespace

ScoreFormat::ScoreFormat(const TotalsFormat& totals)
    : exact(totals.exact),
      // One bit for the half step, one for a sign, and room for the greatest gain.
      bits(totals.bits + (totals.is_signed ? 1 : 2) +
           (totals.gains == Compensation::none ? 0 : gain_bits - gain_fraction_bits)) {}

bool has_margins(const Cascade& cascade) {
  return !cascade.stages.empty() || std::ranges::any_of(cascade.nodes, [](const CascadeNode& node) {
    return node.margin > 0;
  });
}

WinnerTakeAll::WinnerTakeAll(const sc_core::sc_module_name& name, Circuit& circuit,
                             const ChipPlan& plan)
    : Filter(name, circuit),
      total_bits_(plan.scores.bits),
      format_(plan.scores),
      multiplier_bits_(plan.scores.gains == Compensation::none ? 0 : total_bits_ * gain_bits),
      scores_(*this, "scores",
              {has_margins(plan.model->cascade) || plan.learning ? plan.scores.columns : 0,
               format_.bits, score_coding(format_)}),
      columns_(*this, "columns", {scores_.words(), bits_for(plan.scores.columns - 1)}),
      best_score_(*this, "best_score", format_.bits, score_coding(format_)),
      best_column_(*this, "best_column", bits_for(plan.scores.columns - 1)),
      logic_(*this, format_.bits, score_coding(format_)) {
  add_parts(Item::multiplier_bit, multiplier_bits_);
  add_parts(Item::adder_bit, rounding_bits());
  add_parts(Item::comparator_bit, format_.bits);
  // The multiplexer that reads a kept score and its column.
  add_parts(Item::gate, scores_.words() * (format_.bits + best_column_.width()));
}

std::size_t WinnerTakeAll::rounding_bits() const {
  return multiplier_bits_ == 0 ? 0 : total_bits_ + gain_bits;
}

std::span<double> WinnerTakeAll::prepare(const Transaction& transaction, const Totals& totals) {
  return scores_.prepare(transaction, count_columns(totals.columns));
}

void WinnerTakeAll::take_lead(const Transaction& transaction, std::size_t column, double score,
                              Cycle cycle) {
  best_score_.write(transaction, score, cycle);
  best_column_.write(transaction, column, cycle);
}

Winner WinnerTakeAll::finish(const Transaction& transaction, const Totals& totals, Cycle start) {
  const std::size_t columns = count_columns(totals.columns);
  std::vector<std::size_t> shown(circuit().tracer ? columns : 0);
  std::ranges::iota(shown, std::size_t{0});
  const auto when = [start](std::size_t place) { return ReadOrder{start}.cycle_of(place); };
  scores_.write(transaction, columns, when, shown);
  if (columns_.words() > 0) {
    const std::span<std::size_t> scored = columns_.prepare(transaction, columns);
    for_each_column(totals.columns,
                    [&](std::size_t place, std::size_t column) { scored[place] = column; });
    columns_.write(transaction, columns, when, shown);
  }
  count_moves(columns * total_bits_);
  count(Item::multiplier_bit, columns * multiplier_bits_);
  count(Item::adder_bit, columns * rounding_bits());
  count(Item::comparator_bit, (columns - 1) * format_.bits);
  if (scores_.words() > 0) {
    // A written word reaches every word's input, through a buffer for each four of them.
    count(Item::gate,
          columns * (format_.bits + best_column_.width()) * divide_up(scores_.words(), 4));
  }
  return {&best_column_, &best_score_, &scores_, &columns_, totals.columns};
}

void WinnerTakeAll::compare(Transaction& transaction, const Totals& totals, Cycle start) {
  const auto read = totals.read(transaction, {start});
  const std::span<double> scores = prepare(transaction, totals);
  for_each_column(totals.columns, [&](std::size_t place, std::size_t column) {
    const Cycle now = start + static_cast<Cycle>(place) + 1;
    scores[place] =
        logic_.pass(transaction, format_.round(read.first[column] * double{read.second}), now);
    if (place > 0 && scores[place] <= best_score_.read(transaction, now)) return;
    take_lead(transaction, column, scores[place], now);
  });
}

void WinnerTakeAll::work(std::span<const Message<Totals>> in, std::span<Message<Winner>> out) {
  std::vector<Cycle> starts(in.size());
  for (std::size_t i = 0; i < in.size(); ++i) {
    starts[i] = spend(*in[i].transaction, phase::compare,
                      static_cast<Cycle>(count_columns(in[i].value.columns)));
  }
  on_threads(in.size(),
             [&](std::size_t i) { compare(*in[i].transaction, in[i].value, starts[i]); });
  for (std::size_t i = 0; i < in.size(); ++i)
    out[i].value = finish(*in[i].transaction, in[i].value, starts[i]);
}

}  // namespace hdxbar::hw
