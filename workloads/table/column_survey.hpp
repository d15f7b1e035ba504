// What a column's cells show it to be.
#pragma once

#include <cstddef>

#include "workloads/table/grid.hpp"

namespace hdxbar {

enum class CellKind { words, whole_numbers, fractions };

/// Judged on at most 200 rows from all over the table.
CellKind cell_kind(const Grid& grid, std::size_t column);

/// Counts over the cells that are not missing.
struct ColumnSurvey {
  std::size_t present = 0;
  std::size_t distinct = 0;
  std::size_t quantities = 0;  ///< Numbers, with or without a unit.
  std::size_t bytes = 0;

  bool is_mostly_quantities() const { return 2 * quantities >= present; }
  /// Whether so many cells differ that they are neither classes nor categories.
  bool is_mostly_different() const { return present >= 10 && 2 * distinct > present + 2; }
  bool has_too_many_categories() const { return distinct > 1000 || is_mostly_different(); }
  /// Whether the cells are texts: words that mostly differ. In a few rows, even classes do that,
  /// so there they must also be long.
  bool holds_texts() const {
    return !is_mostly_quantities() &&
           (is_mostly_different() ||
            (present < 10 && 2 * distinct > present && bytes >= 10 * present));
  }
};

ColumnSurvey survey_column(const Grid& grid, std::size_t column);

}  // namespace hdxbar
