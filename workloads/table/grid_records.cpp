#include "workloads/table/grid_records.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "hdc/error.hpp"
#include "hdc/parallel.hpp"
#include "workloads/narrowing.hpp"
#include "workloads/table/column_survey.hpp"
#include "workloads/table/roles.hpp"
#include "workloads/text.hpp"

namespace hdxbar {
namespace {

std::vector<std::string> column_words(const Grid& grid, std::size_t column) {
  std::vector<std::string> words(grid.rows);
  for (std::size_t row = 0; row < grid.rows; ++row) words[row] = grid.word(row, column);
  return words;
}

/// Refuses a column that has words in it but is not plainly made of categories.
void check_categories(const Grid& grid, std::size_t column, std::size_t first_word,
                      bool must_be_numbers) {
  const ColumnSurvey survey = survey_column(grid, column);
  const std::string found =
      fmt::format("{}: {} in {}", grid.where(first_word), shown(grid.word(first_word, column)),
                  grid.describe(column));
  if (must_be_numbers || (survey.is_mostly_quantities() && !grid.is_typed) ||
      grid.number(first_word, column)) {
    throw InputError(found +
                     " is not a plain finite number; mend it, leave it empty, or list the column "
                     "in data.categorical or data.ignore");
  }
  if (survey.has_too_many_categories()) {
    throw InputError(fmt::format(
        "{} is one of {} different words, too many for categories; name the column in data.ignore, "
        "data.text or data.categorical",
        found, survey.distinct));
  }
}

void read_features(const Grid& grid, const Roles& roles, const Schema* schema, Records& records) {
  check_shape(grid.rows, roles.features.size(), grid.source);
  // A cell that holds a word becomes infinite, as one that is too large does.
  const auto number = [&](std::size_t row, std::size_t i) {
    return grid.number(row, roles.features[i]).value_or(INFINITY);
  };
  records.numbers = {grid.rows, roles.features.size()};
  parallel_blocks(grid.rows, 128, [&](Range block) {
    for (std::size_t row = block.begin; row < block.end; ++row) {
      for (std::size_t i = 0; i < roles.features.size(); ++i) {
        records.numbers(row, i) = to_float(number(row, i));
      }
    }
  });
  take_off_origins(records, number, schema);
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
    check_categories(grid, column, first_word[i], schema != nullptr);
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
  if (!roles.text) {
    read_features(grid, roles, request.schema, records);
    return records;
  }
  if (!grid.names.empty()) records.text_name = grid.names[*roles.text];
  records.label_column = roles.label && *roles.label < *roles.text ? 0 : 1;
  for (std::size_t row = 0; row < grid.rows; ++row) {
    records.texts.push_back(grid.text(row, *roles.text));
  }
  return records;
}

}  // namespace hdxbar
