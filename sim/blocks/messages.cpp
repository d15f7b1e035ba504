#include "sim/blocks/messages.hpp"

#include <algorithm>

#include "models/array/compensation.hpp"

namespace hdxbar::hw {

std::optional<std::size_t> place_among(std::span<const Range> selected, std::size_t column) {
  std::size_t before = 0;
  for (const Range& range : selected) {
    if (range.contains(column)) return before + column - range.begin;
    before += range.size();
  }
  return std::nullopt;
}

std::pair<std::span<float>, float> Totals::read(Transaction& transaction,
                                                const ReadOrder& order) const {
  const std::span<float> values = sums->written(transaction);
  for (const std::size_t word : sums->struck_words(transaction)) {
    for (std::size_t column = word; column < columns.back().end; column += sums->words()) {
      const std::optional<std::size_t> place = place_among(columns, column);
      if (place) values[column] = sums->read(transaction, column, order.cycle_of(*place));
    }
  }
  if (gains == nullptr || gains->words() == 0) return {values, 1};

  const bool global = gains->words() == 1;
  const std::vector<std::uint32_t> struck =
      gains->scan(transaction, global ? 1 : count_columns(columns));
  if (global && struck.empty())
    return {values, static_cast<float>(gains->written()[0] * gain_step)};
  std::uint16_t gain = 0;
  for_each_column(columns, [&](std::size_t place, std::size_t column) {
    if (!global) {
      gain = std::ranges::binary_search(struck, column)
                 ? gains->reread(transaction, column, order.cycle_of(place))
                 : gains->written()[column];
    } else if (place % order.lanes == 0) {
      gain = gains->reread(transaction, 0, order.cycle_of(place));
    }
    values[column] *= static_cast<float>(gain * gain_step);
  });
  return {values, 1};
}

}  // namespace hdxbar::hw
