#include "workloads/table/grid_records.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <set>

#include "hdc/error.hpp"
#include "hdc/parallel.hpp"
#include "workloads/table/cell.hpp"
#include "workloads/table/label_column.hpp"
#include "workloads/table/roles.hpp"
#include "workloads/text.hpp"

namespace hdxbar {
namespace {

std::vector<std::string> column_words(const Grid& grid, std::size_t column) {
  std::vector<std::string> words(grid.rows);
  for (std::size_t row = 0; row < grid.rows; ++row) words[row] = grid.word(row, column);
  return words;
}

/// A cell that holds a word, or a number past single precision, becomes infinite.
Matrix<float> read_numbers(const Grid& grid, const std::vector<std::size_t>& columns) {
  Matrix<float> numbers(grid.rows, columns.size());
  parallel_blocks(grid.rows, 128, [&](Range block) {
    for (std::size_t row = block.begin; row < block.end; ++row) {
      for (std::size_t i = 0; i < columns.size(); ++i) {
        const double number = grid.number(row, columns[i]).value_or(INFINITY);
        const bool too_large = std::abs(number) > std::numeric_limits<float>::max();
        numbers(row, i) = too_large ? INFINITY : static_cast<float>(number);
      }
    }
  });
  return numbers;
}

/// Refuses a column that has words in it but is not plainly made of categories.
void check_categories(const Grid& grid, std::size_t column, const std::vector<std::string>& words,
                      std::size_t first_word, bool must_be_numbers) {
  std::size_t present = 0;
  std::size_t numbers = 0;
  for (const std::string& word : words) {
    present += word.empty() ? 0 : 1;
    numbers += is_quantity(word) ? 1 : 0;
  }
  const std::string found = fmt::format("{}: {} in {}", grid.where(first_word),
                                        shown(words[first_word]), grid.describe(column));
  if (must_be_numbers || 2 * numbers >= present || grid.number(first_word, column)) {
    throw InputError(found +
                     " is not a plain finite number; mend it, leave it empty, or list the column "
                     "in data.categorical or data.ignore");
  }
  const std::size_t distinct = std::set(words.begin(), words.end()).size();
  if (distinct > 1000 || (present >= 10 && 2 * distinct > present + 2)) {
    throw InputError(fmt::format(
        "{} is one of {} different words, too many for categories; list the column in data.ignore, "
        "or in data.categorical",
        found, distinct));
  }
}

void read_features(const Grid& grid, const Roles& roles, bool has_schema, Records& records) {
  check_shape(grid.rows, roles.features.size(), grid.source);
  records.numbers = read_numbers(grid, roles.features);
  std::vector<std::size_t> first_word(roles.features.size(), grid.rows);
  for (std::size_t row = grid.rows; row-- > 0;) {
    for (std::size_t i = 0; i < first_word.size(); ++i) {
      if (std::isinf(records.numbers(row, i))) first_word[i] = row;
    }
  }
  for (std::size_t i = 0; i < first_word.size(); ++i) {
    const std::size_t column = roles.features[i];
    if (!grid.names.empty()) records.names.push_back(grid.names[column]);
    const bool declared = std::ranges::count(roles.categorical, column) > 0;
    if (!declared && first_word[i] == grid.rows) continue;
    records.words[i] = column_words(grid, column);
    if (declared) continue;
    check_categories(grid, column, records.words[i], first_word[i], has_schema);
    records.notes.push_back(
        fmt::format("{}: {} was read as categories", grid.source, grid.describe(column)));
  }
}

}  // namespace

Records grid_records(const Grid& grid, const Request& request) {
  const Roles roles = assign_roles(grid, request);
  Records records{.source = grid.source, .lines = grid.lines, .notes = grid.notes};
  records.notes.insert(records.notes.end(), roles.notes.begin(), roles.notes.end());
  records.label_column = roles.features.size();
  if (roles.label) {
    records.labels = column_words(grid, *roles.label);
    if (!grid.names.empty()) records.label_name = grid.names[*roles.label];
    records.label_column =
        std::ranges::count_if(roles.features, [&](std::size_t at) { return at < *roles.label; });
  }
  const bool texts = request.schema != nullptr
                         ? request.schema->kind == SampleKind::text
                         : roles.features.size() == 1 && roles.categorical.empty() &&
                               is_prose(grid, roles.features.front());
  if (texts) {
    records.texts = column_words(grid, roles.features.front());
  } else {
    read_features(grid, roles, request.schema != nullptr, records);
  }
  return records;
}

}  // namespace hdxbar
