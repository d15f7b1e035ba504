#include "sim/blocks/progressive_controller.hpp"

#include <algorithm>

#include "sim/blocks/phases.hpp"

namespace hdxbar::hw {
namespace {

/// Each is in the steps of its own bank's totals.
std::vector<double> later_margins(const ChipPlan& plan, const ScoreFormat& format) {
  std::vector<double> margins;
  const std::vector<Cascade>& stages = plan.model->cascade.stages;
  for (std::size_t stage = 1; stage < stages.size(); ++stage) {
    margins.push_back(
        format.round(stages[stage].nodes.front().margin / plan.passes[stage].scores.unit));
  }
  return margins;
}

}  // namespace

ProgressiveController::ProgressiveController(const sc_core::sc_module_name& name, Circuit& circuit,
                                             const ChipPlan& plan)
    : CascadeController(name, circuit, plan),
      plans_(plan.passes),
      stage_margins_(*this, "stage_margins", later_margins(plan, format_), format_.bits,
                     {ScoreFormat::step},
                     medium_for(options().stores.tables, *this, "stage_margins")),
      stage_(*this, "stage", bits_for(plans_.size() - 1)),
      contenders_(*this, "contenders", classes_),
      passes_made_(circuit.slots) {}

void ProgressiveController::start(Transaction& transaction) {
  if (pass(transaction).stage == 0) {
    stage_.write(transaction, 0, transaction.cycle);
    passes_made_[transaction] = 1;
    CascadeController::start(transaction);
    return;
  }
  spend(transaction, phase::fetch, 1);
  const std::span<const Word> written = contenders_.written(transaction);
  std::vector<Word> left(written.begin(), written.end());
  contenders_.read(transaction, transaction.cycle, left);
  std::vector<Range> columns;
  for (std::size_t label = 0; label < classes_; ++label) {
    if (test_bit(left, label)) columns.push_back({label, label + 1});
  }
  if (columns.empty()) {
    fail(transaction, Ending::error);
  } else {
    select(transaction, columns);
  }
}

void ProgressiveController::resume(Transaction& transaction, const Winner& winner) {
  const std::size_t stage = pass(transaction).stage;
  if (stage == 0) {
    CascadeController::resume(transaction, winner);
    return;
  }
  spend(transaction, phase::branch, 1);
  const std::size_t label = winner.column->read(transaction, transaction.cycle);
  const bool last = stage + 1 == plans_.size();
  sift(transaction, winner, label,
       last ? 0 : stage_margins_.read(transaction, stage - 1, transaction.cycle));
}

void ProgressiveController::reach_class(Transaction& transaction, const Winner& winner,
                                        std::size_t column, std::size_t label) {
  sift(transaction, winner, label, margins_.read(transaction, holders_[column], transaction.cycle));
}

void ProgressiveController::sift(Transaction& transaction, const Winner& winner, std::size_t label,
                                 double margin) {
  if (margin <= 0 || label >= classes_) {
    answer(transaction, label);
    return;
  }
  const double limit = winner.score->read(transaction, transaction.cycle) - margin;
  const std::span<Word> left = contenders_.prepare(transaction);
  std::ranges::fill(left, 0);
  set_bit(left, label, true);
  bool in_doubt = false;
  const bool walks = pass(transaction).stage == 0;
  scan_close_scores(transaction, winner, limit, [&](std::size_t column, Cycle cycle) {
    if (column >= (walks ? branches_.words() : classes_)) return true;
    const Branch branch = walks ? read_branch(transaction, column, cycle)
                                : Branch{true, static_cast<std::uint32_t>(column)};
    if (branch.is_class && branch.index < classes_ && branch.index != label) {
      set_bit(left, branch.index, true);
      in_doubt = true;
    }
    return true;
  });
  contenders_.write(transaction, [now = transaction.cycle](std::size_t /*bit*/) { return now; });
  if (in_doubt) {
    ask_for_pass(transaction);
  } else {
    answer(transaction, label);
  }
}

void ProgressiveController::ask_for_pass(Transaction& transaction) {
  const std::size_t next = stage_.read(transaction, transaction.cycle) + 1;
  if (next >= plans_.size() || passes_made_[transaction]++ == plans_.size()) {
    fail(transaction, next >= plans_.size() ? Ending::error : Ending::timeout);
    return;
  }
  stage_.write(transaction, next, transaction.cycle);
  Messages<Pass> message{{&transaction, {next, plans_[next].dimensions}}};
  passes->put(message);
}

}  // namespace hdxbar::hw
