#include "workloads/table/column_survey.hpp"

#include <cmath>
#include <unordered_set>

#include "hdc/range.hpp"
#include "workloads/table/cell.hpp"

namespace hdxbar {

CellKind cell_kind(const Grid& grid, std::size_t column) {
  std::size_t words = 0;
  std::size_t numbers = 0;
  bool whole = true;
  for (std::size_t row = 0; row < grid.rows; row += divide_up(grid.rows, 200)) {
    const std::optional<double> number = grid.number(row, column);
    if (number && std::isnan(*number)) continue;
    ++(number ? numbers : words);
    whole &= !number || *number == std::floor(*number);
  }
  if (words > numbers) return CellKind::words;
  return whole ? CellKind::whole_numbers : CellKind::fractions;
}

ColumnSurvey survey_column(const Grid& grid, std::size_t column) {
  ColumnSurvey survey;
  std::unordered_set<std::string> seen;
  for (std::size_t row = 0; row < grid.rows; ++row) {
    std::string word = grid.word(row, column);
    if (word.empty()) continue;
    ++survey.present;
    survey.quantities += is_quantity(word) ? 1 : 0;
    survey.bytes += word.size();
    seen.insert(std::move(word));
  }
  survey.distinct = seen.size();
  return survey;
}

}  // namespace hdxbar
