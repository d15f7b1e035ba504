#include "sim/blocks/search_controller.hpp"

#include <algorithm>

namespace hdxbar::hw {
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

SearchController::SearchController(const sc_core::sc_module_name& name, Circuit& circuit)
    : Block(name, circuit), walks_(circuit.slots) {
  serve<Hypervector>(queries, [this](Messages<Hypervector>& messages) {
    for (const auto& [transaction, arrived] : messages) {
      Walk& walk = walks_[*transaction];
      walk.query = arrived.bits;
      walk.pass = arrived.pass;
      walk.steps = 0;
      if (arrived.pass.stage == 0) walk.comparisons = 0;
      if (transaction->failed()) {
        reply(*transaction, std::nullopt);
      } else {
        start(*transaction);
      }
    }
    flush();
  });
  serve<Winner>(winners, [this](Messages<Winner>& messages) {
    for (const auto& [transaction, winner] : messages) resume(*transaction, winner);
    flush();
  });
}

void SearchController::select(Transaction& transaction, std::span<const Range> columns) {
  Walk& walk = walks_[transaction];
  walk.columns.assign(columns.begin(), columns.end());
  unite(walk.columns);
  walk.comparisons += count_columns(walk.columns);
  selected_.push_back({&transaction,
                       {.bits = walk.query,
                        .columns = walk.columns,
                        .step = walk.steps,
                        .pass = walk.pass,
                        .repeats = walk.steps > 0}});
  ++walk.steps;
}

void SearchController::reply(Transaction& transaction, std::optional<Label> label) {
  watch(transaction);
  const Walk& walk = walks_[transaction];
  replied_.push_back(
      {&transaction,
       {label, walk.comparisons, walk.query->all_written(transaction), walk.pass.added.end}});
}

void SearchController::flush() {
  selections->put(selected_);
  replies->put(replied_);
}

}  // namespace hdxbar::hw
