// How a matrix is cut into tiles, and which converter serves which column.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "hdc/range.hpp"
#include "models/array/options.hpp"

namespace hdxbar {

/// The rows whose currents add up in one conversion.
struct RowTile {
  Range rows;
  float significance = 1;    ///< Of its codes in the column's total.
  std::size_t rotation = 0;  ///< The places by which its partition's columns are moved along.
};

struct ArrayLayout {
  std::size_t rows = 0;
  std::size_t columns = 0;
  bool differential = true;  ///< Two devices to a cell, or one.
  std::vector<RowTile> row_tiles;
  std::size_t tile_columns = 0;
  std::size_t columns_per_converter = 0;
  std::size_t copies = 1;  ///< Of the matrix among the rows, as its slices or its complement.

  std::size_t sides() const { return differential ? 2 : 1; }
  std::size_t devices() const { return rows * columns * sides(); }
  std::size_t column_tiles() const { return divide_up(columns, tile_columns); }
  std::size_t tiles() const { return row_tiles.size() * column_tiles(); }
  std::size_t row_tile_of(std::size_t row) const;
  /// Where a column lies in a row of tiles. Partitions are rotated by even steps, so that each
  /// column samples the whole width of the array, and any smooth variation averages out.
  std::size_t place_of(const RowTile& tile, std::size_t column) const {
    return (column + tile.rotation) % columns;
  }

  /// Converters are numbered within a row of tiles. Neighbouring columns have different ones.
  std::size_t converter_of(std::size_t column) const;
  std::size_t converters_per_row_tile() const;

  /// In a read of `selected`, the turn in which `column` gets its converter, from 0.
  std::size_t turn_of(std::span<const Range> selected, std::size_t column) const;
  /// The turns that the busiest converter takes.
  std::size_t turns(std::span<const Range> selected) const;
  std::size_t column_tiles_touched(std::span<const Range> selected) const;
  /// All the columns of those tiles.
  std::size_t columns_touched(std::span<const Range> selected) const;
};

/// Stacks one copy of `rows` rows for each entry of `significances`, each on tiles of its own.
ArrayLayout lay_out(std::size_t rows, std::size_t columns, std::span<const float> significances,
                    bool differential, std::size_t partitions, const ArrayOptions& options);

/// The number of columns in ranges that do not overlap.
std::size_t count_columns(std::span<const Range> selected);

}  // namespace hdxbar
