#include "models/array/layout.hpp"

#include <algorithm>

namespace hdxbar {

std::size_t ArrayLayout::row_tile_of(std::size_t row) const {
  const auto end = [](const RowTile& tile) { return tile.rows.end; };
  return std::ranges::upper_bound(row_tiles, row, {}, end) - row_tiles.begin();
}

std::size_t ArrayLayout::converter_of(std::size_t column) const {
  const std::size_t tile = column / tile_columns;
  const std::size_t width = block_of(tile, tile_columns, columns).size();
  return tile * divide_up(tile_columns, columns_per_converter) +
         column % tile_columns % divide_up(width, columns_per_converter);
}

std::size_t ArrayLayout::converters_per_row_tile() const {
  return columns / tile_columns * divide_up(tile_columns, columns_per_converter) +
         divide_up(columns % tile_columns, columns_per_converter);
}

std::size_t ArrayLayout::turn_of(std::span<const Range> selected, std::size_t column) const {
  const std::size_t converter = converter_of(column);
  const std::size_t tile_start = column / tile_columns * tile_columns;
  std::size_t turn = 0;
  for (const Range& range : selected) {
    for (std::size_t c = std::max(range.begin, tile_start); c < std::min(range.end, column); ++c) {
      turn += converter_of(c) == converter ? 1 : 0;
    }
  }
  return turn;
}

std::size_t ArrayLayout::turns(std::span<const Range> selected) const {
  const auto whole_tile = [&](std::size_t width) {
    return width == 0 ? 0 : divide_up(width, divide_up(width, columns_per_converter));
  };
  const std::size_t count = count_columns(selected);
  if (count == columns) {
    return std::max(whole_tile(std::min(columns, tile_columns)),
                    whole_tile(columns % tile_columns));
  }
  if (converters_per_row_tile() == 1) return count;
  std::vector<std::size_t> loads(converters_per_row_tile());
  for (const Range& range : selected) {
    for (std::size_t column = range.begin; column < range.end; ++column) {
      ++loads[converter_of(column)];
    }
  }
  return std::ranges::max(loads);
}

std::size_t ArrayLayout::column_tiles_touched(std::span<const Range> selected) const {
  std::size_t touched = 0;
  std::size_t next = 0;
  for (const Range& range : selected) {
    const std::size_t end = divide_up(range.end, tile_columns);
    touched += end - std::max(next, range.begin / tile_columns);
    next = end;
  }
  return touched;
}

std::size_t ArrayLayout::columns_touched(std::span<const Range> selected) const {
  const std::size_t whole = column_tiles_touched(selected) * tile_columns;
  const bool reaches_last = divide_up(selected.back().end, tile_columns) == column_tiles();
  return whole - (reaches_last ? column_tiles() * tile_columns - columns : 0);
}

ArrayLayout lay_out(std::size_t rows, std::size_t columns, std::span<const float> significances,
                    bool differential, std::size_t partitions, const ArrayOptions& options) {
  ArrayLayout layout{.columns = columns,
                     .differential = differential,
                     .tile_columns = options.tile_columns,
                     .columns_per_converter = options.adc.columns,
                     .copies = significances.size()};
  const std::size_t tiles = divide_up(rows, options.tile_rows);
  for (const float significance : significances) {
    for (std::size_t tile = 0; tile < tiles; ++tile) {
      const Range own = block_of(tile, options.tile_rows, rows);
      layout.row_tiles.push_back({{layout.rows + own.begin, layout.rows + own.end},
                                  significance,
                                  tile * partitions / tiles * columns / partitions});
    }
    layout.rows += rows;
  }
  return layout;
}

std::size_t count_columns(std::span<const Range> selected) {
  std::size_t count = 0;
  for (const Range& range : selected) count += range.size();
  return count;
}

}  // namespace hdxbar
