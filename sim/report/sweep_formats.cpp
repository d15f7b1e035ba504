#include "sim/report/sweep_formats.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <boost/json.hpp>

#include "sim/report/captions.hpp"
#include "sim/report/columns.hpp"
#include "sim/report/latex.hpp"
#include "sim/report/page.hpp"
#include "sim/report/text.hpp"

namespace hdxbar {
namespace {

using Texts = std::vector<std::string>;

/// For the values of an axis that are numbers, or else with the values themselves as labels.
Caption axis_caption(const sweep::Axis& axis, std::vector<double>& numbers) {
  for (const SettingValue& value : axis.values) {
    if (const auto number = sweep::number_in(value)) numbers.push_back(*number);
  }
  // A setting may be a number or "auto".
  if (numbers.size() < axis.values.size()) numbers.clear();
  Caption caption = caption_of(axis.key, numbers);
  for (std::size_t place = numbers.size(); place < axis.values.size(); ++place)
    caption.labels.push_back(label_at(axis, place));
  return caption;
}

/// A column with its heading first, and `labels` by the place of each point on one axis.
Texts axis_column(const SweepTable& table, std::size_t axis, std::string heading,
                  const Texts& labels) {
  Texts column{std::move(heading)};
  for (std::size_t point = 0; point < table.rows.size(); ++point)
    column.push_back(labels[sweep::places_of(table.axes, point)[axis]]);
  return column;
}

Texts loss_column(const SweepTable& table, std::string heading) {
  const auto part = [&](const char* name) {
    return table.numbers(std::string("hardware.loss.") + name);
  };
  const std::array parts{part("mean"), part("low"), part("high")};
  Texts column{std::move(heading)};
  for (std::size_t i = 0; i < table.rows.size(); ++i)
    column.push_back(points_text({parts[0][i], parts[1][i], parts[2][i]}));
  return column;
}

struct ShownColumn {
  const char* field;
  const char* heading;
  Unit unit;
};

std::vector<ShownColumn> shown_columns(const SweepTable& table) {
  std::vector<ShownColumn> shown{{"reference.accuracy", "Software", Unit::fraction},
                                 {"hardware.accuracy.mean", "Hardware", Unit::fraction},
                                 {"hardware.energy_j.total", "Energy", Unit::joule},
                                 {"hardware.latency_s.mean", "Latency", Unit::second},
                                 {"hardware.area_m2", "Area", Unit::square_metre}};
  if (table.uneven) {
    shown.insert(shown.begin() + 2, {{"hardware.balanced_accuracy", "Balanced", Unit::fraction},
                                     {"hardware.least_recall", "Lowest recall", Unit::fraction}});
  }
  return shown;
}

std::vector<Texts> rows_of(const std::vector<Texts>& columns) {
  std::vector<Texts> rows(columns.front().size());
  for (const Texts& column : columns) {
    for (std::size_t row = 0; row < rows.size(); ++row) rows[row].push_back(column[row]);
  }
  return rows;
}

template <class As>
As cell_as(const SweepCell& cell, const auto& convert) {
  return std::visit(
      [&]<class T>(const T& value) -> As {
        if constexpr (std::is_same_v<T, std::monostate>) {
          return As();
        } else {
          return convert(value);
        }
      },
      cell);
}

}  // namespace

std::string csv_text(const SweepTable& table) {
  std::string text = csv_line(table.columns);
  for (const std::vector<SweepCell>& row : table.rows) {
    Texts cells;
    for (const SweepCell& cell : row) cells.push_back(cell_as<std::string>(cell, exact_text));
    text += csv_line(cells);
  }
  return text;
}

std::string screen_text(const SweepTable& table) {
  constexpr std::size_t most_rows = 60;
  std::vector<Texts> columns;
  for (const sweep::Axis& axis : table.axes) {
    Texts labels;
    for (std::size_t place = 0; place < axis.values.size(); ++place)
      labels.push_back(label_at(axis, place));
    columns.push_back(axis_column(table, columns.size(), axis.key, labels));
  }
  columns.push_back(loss_column(table, "Points lost (95%)"));
  for (const auto& [field, heading, unit] : shown_columns(table)) {
    Texts& column = columns.emplace_back(1, heading);
    for (const double value : table.numbers(field))
      column.push_back(unit == Unit::fraction ? percent_text(value) : format_quantity(value, unit));
  }
  std::vector<Texts> rows = rows_of(columns);
  rows.resize(std::min(rows.size(), most_rows + 1));
  const std::size_t hidden = table.rows.size() + 1 - rows.size();
  return columns_text(rows) + (hidden > 0 ? fmt::format("and {} more points\n", hidden) : "") +
         notes_text(table.notes);
}

std::string latex_text(const SweepTable& table) {
  std::vector<Texts> columns;
  for (const sweep::Axis& axis : table.axes) {
    std::vector<double> numbers;
    const Caption caption = axis_caption(axis, numbers);
    columns.push_back(axis_column(table, columns.size(), caption.title(), caption.labels));
  }
  columns.push_back(loss_column(table, "Points lost (95%)"));
  for (const auto& [field, heading, unit] : shown_columns(table)) {
    const std::vector<double> values = table.numbers(field);
    Texts& column = columns.emplace_back(figure_cells(field, values));
    column.front() = fmt::format("{} ({})", heading, caption_of(field, values).unit);
  }
  // With short headings, and their units below them, the table fits a page.
  for (Texts& column : columns) {
    const std::string title = column.front();
    const std::size_t unit = std::min(title.rfind(" ("), title.size());
    column.front() = title.substr(0, unit);
    column.insert(column.begin() + 1, title.substr(std::min(unit + 1, title.size())));
  }
  return latex_table(rows_of(columns), table.axes.size(), 2);
}

std::string page_text(const SweepTable& table, const Settings& settings) {
  namespace json = boost::json;
  json::value common = to_json(settings);
  json::array axes;
  for (const sweep::Axis& axis : table.axes) {
    std::vector<double> numbers;
    const Caption caption = axis_caption(axis, numbers);
    json::object own{{"key", axis.key},
                     {"title", caption.title()},
                     {"labels", json::value_from(caption.labels)}};
    if (!numbers.empty()) own["numbers"] = json::value_from(numbers);
    axes.push_back(std::move(own));
    common.as_object()[axis.key] = "(swept)";
  }
  json::array places;
  json::array rows;
  for (const std::vector<SweepCell>& row : table.rows) {
    places.push_back(json::value_from(sweep::places_of(table.axes, rows.size())));
    json::array cells;
    for (const SweepCell& cell : row)
      cells.push_back(
          cell_as<json::value>(cell, [](const auto& value) { return json::value(value); }));
    rows.push_back(std::move(cells));
  }
  json::object content = json_header();
  content.insert({{"axes", std::move(axes)},
                  {"places", std::move(places)},
                  {"columns", json::value_from(table.columns)},
                  {"rows", std::move(rows)},
                  {"uneven", table.uneven},
                  {"notes", json::value_from(table.notes)},
                  {"config", to_toml(settings, true)},
                  {"settings", std::move(common)}});
  return page_text("sweep", content);
}

}  // namespace hdxbar
