#include "workloads/table/roles.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <charconv>
#include <map>
#include <utility>

#include "hdc/error.hpp"
#include "workloads/table/cell.hpp"
#include "workloads/table/column_survey.hpp"
#include "workloads/table/index_column.hpp"
#include "workloads/table/label_column.hpp"
#include "workloads/text.hpp"

namespace hdxbar {
namespace {

using Columns = std::vector<std::size_t>;

bool contains(const Columns& columns, std::size_t column) {
  return std::ranges::find(columns, column) != columns.end();
}

/// The columns that a name or a number from 1 may mean; a name comes first.
Columns look_up(const Grid& grid, std::string_view typed) {
  if (Columns named = grid.named(typed); !named.empty()) return named;
  std::size_t number = 0;
  const bool whole = std::from_chars(typed.begin(), typed.end(), number).ptr == typed.end();
  if (whole && number >= 1 && number <= grid.columns) return {number - 1};
  if (lower_case(typed) == "first") return {0};
  if (lower_case(typed) == "last") return {grid.columns - 1};
  return {};
}

InputError no_such_column(const Grid& grid, std::string_view key, std::string_view typed) {
  const auto some = std::span(grid.names).first(std::min<std::size_t>(grid.names.size(), 12));
  const std::string names = fmt::format(", or one of the names {}{}", fmt::join(some, ", "),
                                        some.size() < grid.names.size() ? ", ..." : "");
  return InputError(
      fmt::format("{}: {} = {} does not name one column; give first, last, a number "
                  "from 1 to {}{}",
                  grid.source, key, shown(typed), grid.columns, some.empty() ? "" : names));
}

/// A list with commas, in which "name*" stands for all names that begin so.
Columns look_up_list(const Grid& grid, std::string_view key, std::string_view list, bool strict) {
  Columns all;
  for (const std::string_view typed : split_words(list, ",")) {
    Columns found = look_up(grid, typed);
    for (std::size_t i = 0; typed.ends_with('*') && i < grid.names.size(); ++i) {
      const std::string start = lower_case(typed.substr(0, typed.size() - 1));
      if (lower_case(grid.names[i]).starts_with(start)) found.push_back(i);
    }
    if (found.empty() && strict) throw no_such_column(grid, key, typed);
    all.insert(all.end(), found.begin(), found.end());
  }
  return all;
}

std::size_t given_column(const Grid& grid, const Columns& kept, std::string_view key,
                         std::string_view typed) {
  if (grid.named(typed).empty() && !kept.empty()) {
    if (lower_case(typed) == "first") return kept.front();
    if (lower_case(typed) == "last") return kept.back();
  }
  const Columns found = look_up(grid, typed);
  if (found.size() != 1) throw no_such_column(grid, key, typed);
  return found.front();
}

std::size_t given_label(const Grid& grid, const Columns& kept, std::string_view typed) {
  return given_column(grid, kept, "data.label", typed);
}

/// The column that an encoder of texts is to read. Of two, the label is the one that recurs more.
std::size_t find_text_column(const Grid& grid, Columns columns, bool has_label) {
  const std::size_t named_labels = std::erase_if(columns, [&](std::size_t column) {
    return has_label && !grid.names.empty() && is_label_name(grid.names[column]);
  });
  const auto distinct = [&](std::size_t i) { return survey_column(grid, columns[i]).distinct; };
  if (columns.size() == 2 && has_label && named_labels == 0 && distinct(0) != distinct(1)) {
    return columns[distinct(0) > distinct(1) ? 0 : 1];
  }
  if (columns.size() > 1) {
    std::erase_if(columns, [&](std::size_t column) {
      return cell_kind(grid, column) != CellKind::words ||
             !survey_column(grid, column).holds_texts();
    });
  }
  if (columns.size() == 1) return columns.front();
  throw InputError(grid.source +
                   ": hdc.encoder is ngram, but no column is clearly the text; set data.text to "
                   "its name or number, or choose cosine or id-level for rows of features");
}

/// Whether the only column beside the label is one of words that cannot be categories.
bool has_lone_text(const Grid& grid, const Roles& roles) {
  if (roles.features.size() != 1 || contains(roles.categorical, roles.features.front()) ||
      cell_kind(grid, roles.features.front()) != CellKind::words) {
    return false;
  }
  const ColumnSurvey survey = survey_column(grid, roles.features.front());
  return survey.holds_texts() ||
         (survey.has_too_many_categories() && !survey.is_mostly_quantities());
}

void take_text(Roles& roles, std::size_t column) {
  roles.text = column;
  std::erase(roles.features, column);
}

void drop_indices(const Grid& grid, const Request& request, Roles& roles) {
  if (grid.lines.empty() && grid.names.empty()) return;  // Arrays have none.
  std::erase_if(roles.features, [&](std::size_t column) {
    if (contains(roles.categorical, column) ||
        !is_index_column(grid, column, request.options.window > 0))
      return false;
    roles.notes.push_back(fmt::format("{}: {} only tells the rows apart and was left out",
                                      grid.source, grid.describe(column)));
    return true;
  });
}

void assign_freely(const Grid& grid, const Request& request, Roles& roles) {
  const DataOptions& options = request.options;
  roles.categorical = look_up_list(grid, "data.categorical", options.categorical, true);
  roles.categorical.insert(roles.categorical.end(), grid.categorical.begin(),
                           grid.categorical.end());
  if (!options.text.empty()) {
    take_text(roles, given_column(grid, roles.features, "data.text", options.text));
  }
  const bool had_first = contains(roles.features, 0);
  drop_indices(grid, request, roles);
  if (had_first && !contains(roles.features, 0) && grid.names.empty() &&
      lower_case(options.label) == "first") {
    throw InputError(grid.source +
                     ": column 1 may be the label or an index; set data.label to 1 or 2");
  }
  const bool seeks_label = request.labels != LabelUse::elsewhere && options.label.empty();
  if (request.labels != LabelUse::elsewhere && !seeks_label) {
    roles.label = given_label(grid, roles.features, options.label);
    require(roles.label != roles.text, "data.label and data.text name the same column");
    std::erase(roles.features, *roles.label);
  }
  if (options.wants_texts && !roles.text) {
    take_text(roles, find_text_column(grid, roles.features, seeks_label));
  }
  if (seeks_label) {
    const std::size_t columns = roles.features.size() + (roles.text ? 1 : 0);
    check_shape(grid.rows, std::max<std::size_t>(columns, 1) - 1, grid.source);
    roles.label = find_label_column(grid, roles.features);
    roles.notes.push_back(
        fmt::format("{}: the label is {}", grid.source, grid.describe(*roles.label)));
    std::erase(roles.features, *roles.label);
  }
  if (!roles.text && has_lone_text(grid, roles)) take_text(roles, roles.features.front());
  if (roles.text && (options.text.empty() || !roles.features.empty())) {
    roles.notes.push_back(fmt::format(
        "{}: the texts are {}{}", grid.source, grid.describe(*roles.text),
        roles.features.empty()
            ? ""
            : fmt::format(", and {} other column(s) were left out", roles.features.size())));
  }
}

void match_names(const Grid& grid, const Request& request, Roles& roles) {
  const Schema& schema = *request.schema;
  std::multimap<std::string, std::size_t> unused;
  for (const std::size_t column : roles.features) {
    unused.emplace(lower_case(grid.names[column]), column);
  }
  const auto take = [&](const std::string& name) -> std::optional<std::size_t> {
    const auto [first, last] = unused.equal_range(lower_case(name));
    if (first == last) return std::nullopt;
    const auto exact =
        std::find_if(first, last, [&](const auto& at) { return grid.names[at.second] == name; });
    return unused.extract(exact == last ? first : exact).mapped();
  };
  const Columns kept = std::exchange(roles.features, {});
  for (const Column& column : schema.columns) {
    const std::optional<std::size_t> found = take(column.name);
    if (!found) {
      throw InputError(fmt::format("{} has no column {}, which the training data has", grid.source,
                                   shown(column.name)));
    }
    roles.features.push_back(*found);
  }
  if (request.labels == LabelUse::elsewhere) return;
  if (!schema.label_name.empty()) roles.label = take(schema.label_name);
  if (!roles.label && !request.options.label.empty() && !unused.empty() &&
      !look_up(grid, request.options.label).empty()) {
    const std::size_t column = given_label(grid, kept, request.options.label);
    if (!contains(roles.features, column)) roles.label = column;
  }
  if (!roles.label && request.labels == LabelUse::required) {
    throw InputError(
        fmt::format("{} has no label column {}; rename it, or set data.label to its number",
                    grid.source, shown(schema.label_name)));
  }
}

/// For a model of texts. False if neither data.text nor the model names one of the columns.
bool match_text(const Grid& grid, const Request& request, Roles& roles) {
  const Schema& schema = *request.schema;
  const DataOptions& options = request.options;
  const auto named = [&](const std::string& name) {
    return name.empty() ? Columns() : grid.named(name);
  };
  if (!options.text.empty() && !look_up(grid, options.text).empty()) {
    take_text(roles, given_column(grid, roles.features, "data.text", options.text));
  } else if (const Columns texts = named(schema.text_name); texts.size() == 1) {
    take_text(roles, texts.front());
  } else {
    return false;
  }
  if (request.labels == LabelUse::elsewhere) return true;
  if (const Columns labels = named(schema.label_name); labels.size() == 1) {
    roles.label = labels.front();
  } else if (!options.label.empty() && !look_up(grid, options.label).empty()) {
    roles.label = given_label(grid, roles.features, options.label);
  } else if (request.labels == LabelUse::required || grid.names.empty()) {
    drop_indices(grid, request, roles);
    if (roles.features.size() == 1) roles.label = roles.features.front();
  }
  if (roles.label == roles.text) roles.label.reset();
  require(roles.label || request.labels != LabelUse::required,
          grid.source + ": no column is clearly the label; set data.label to its name or number");
  return true;
}

void match_places(const Grid& grid, const Request& request, Roles& roles) {
  const Schema& schema = *request.schema;
  const std::size_t features = schema.kind == SampleKind::text ? 1 : schema.columns.size();
  Columns& kept = roles.features;
  const std::size_t due = features + (request.labels == LabelUse::required ? 1 : 0);
  if (kept.size() > due) drop_indices(grid, request, roles);
  if (kept.size() == features + 1 && request.labels != LabelUse::elsewhere) {
    const std::string& typed = request.options.label;
    roles.label = typed.empty() || look_up(grid, typed).empty()
                      ? kept[std::min(schema.label_column, features)]
                      : given_label(grid, kept, typed);
    if (!grid.names.empty() && std::ranges::count(schema.classes, grid.names[*roles.label]) > 0) {
      throw InputError(fmt::format("{}: the header has the class {} in it; set data.header to no",
                                   grid.source, shown(grid.names[*roles.label])));
    }
    std::erase(kept, *roles.label);
  }
  if (kept.size() != features || (!roles.label && request.labels == LabelUse::required)) {
    throw InputError(fmt::format(
        "{} has {} columns, but the training data has {} features and a label; give both files a "
        "header, or list spare columns in data.ignore",
        grid.source, grid.columns, features));
  }
}

}  // namespace

Roles assign_roles(const Grid& grid, const Request& request) {
  check_shape(grid.rows, grid.columns, grid.source);
  const Schema* schema = request.schema;
  const Columns ignored =
      look_up_list(grid, "data.ignore", request.options.ignore, schema == nullptr);
  const bool by_name =
      schema != nullptr && !grid.names.empty() &&
      std::ranges::any_of(schema->columns, [](auto& c) { return !c.name.empty(); });
  Roles roles;
  for (std::size_t column = 0; column < grid.columns; ++column) {
    if (by_name || !contains(ignored, column)) roles.features.push_back(column);
  }
  if (schema == nullptr) {
    assign_freely(grid, request, roles);
    return roles;
  }
  if (schema->kind == SampleKind::text && match_text(grid, request, roles)) return roles;
  (by_name ? match_names : match_places)(grid, request, roles);
  if (schema->kind == SampleKind::text) take_text(roles, roles.features.front());
  for (std::size_t i = 0; i < schema->columns.size(); ++i) {
    if (!schema->columns[i].categories.empty()) roles.categorical.push_back(roles.features[i]);
  }
  return roles;
}

}  // namespace hdxbar
