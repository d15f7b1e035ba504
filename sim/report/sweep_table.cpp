#include "sim/report/sweep_table.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <boost/json.hpp>
#include <cmath>
#include <map>

#include "sim/report/json.hpp"
#include "sim/study/notes.hpp"

namespace hdxbar {
namespace {

namespace json = boost::json;

/// The fields of a result that become columns. One that is an object gives a column for each entry.
/// None depends on the computer.
constexpr std::array tabulated{"data.train_samples",
                               "data.test_samples",
                               "data.classes",
                               "data.queries",
                               "reference.accuracy",
                               "reference.comparisons_per_query",
                               "hardware.accuracy.mean",
                               "hardware.accuracy.low",
                               "hardware.accuracy.high",
                               "hardware.agreement",
                               "hardware.yield",
                               "hardware.comparisons_per_query",
                               "hardware.age_extrapolated",
                               "hardware.latency_s.mean",
                               "hardware.latency_s.p99",
                               "hardware.throughput_hz",
                               "hardware.area_m2",
                               "cmos.latency_s",
                               "cmos.area_m2",
                               "cmos.energy_j.total",
                               "cmos.accuracy",
                               "hardware.energy_j.total",
                               "hardware.energy_j.unverified_share",
                               "hardware.loss.mean",
                               "hardware.loss.low",
                               "hardware.loss.high",
                               "hardware.energy_j.low",
                               "hardware.energy_j.high",
                               "hardware.power_w",
                               "hardware.operations_per_j",
                               "cmos.power_w",
                               "reference.balanced_accuracy",
                               "reference.f1",
                               "hardware.balanced_accuracy",
                               "hardware.f1",
                               "hardware.least_recall",
                               "hardware.balanced_loss",
                               "hardware.f1_loss",
                               "reference.iterations.mean",
                               "hardware.iterations",
                               "cmos.iterations.mean",
                               "hardware.learning.energy_j.total",
                               "hardware.learning.time_s",
                               "hardware.learning.column_writes",
                               "hardware.learning.most_writes",
                               "cmos.learning.energy_j.total",
                               "hardware.recall",
                               "hardware.energy_j.parts"};
constexpr std::size_t most_tabulated_classes = 30;

/// A real number is saved as text, since the reader of JSON may round it.
void add_cells(json::object& cells, const std::string& name, const json::value& value) {
  if (value.is_object()) {
    for (const auto& entry : value.get_object())
      add_cells(cells, name + '.' + std::string(entry.key()), entry.value());
  } else if (value.is_double()) {
    const double number = value.get_double();
    cells[name] = std::isfinite(number) ? json::value(exact_text(number)) : json::value();
  } else {
    cells[name] = value;
  }
}

SweepCell saved_cell(const json::value& saved) {
  if (saved.is_null()) return {};
  if (saved.is_bool()) return saved.get_bool();
  if (saved.is_number()) return saved.to_number<std::uint64_t>();
  return parse_quantity(saved.as_string(), Unit::none).value();
}

/// The points as few blocks, each with the conditions on the axes that give it.
std::vector<std::string> point_blocks(std::span<const sweep::Axis> axes,
                                      std::span<const std::size_t> points) {
  if (axes.empty()) return {""};
  const sweep::Axis& axis = axes.front();
  const std::size_t stride = sweep::count_points(axes.subspan(1));
  std::map<std::size_t, std::vector<std::size_t>> rests;  // By the place on the first axis.
  for (const std::size_t point : points) rests[point / stride].push_back(point % stride);
  std::map<std::vector<std::size_t>, std::vector<std::string>> labels;
  for (const auto& [place, rest] : rests) labels[rest].push_back(label_at(axis, place));

  std::vector<std::string> blocks;
  for (const auto& [place, rest] : rests) {
    const std::vector<std::string> own = std::exchange(labels[rest], {});
    if (own.empty()) continue;
    const std::string condition =
        own.size() == axis.values.size() ? "" : axis.key + " = " + listed(own, "or");
    for (const std::string& inner : point_blocks(axes.subspan(1), rest))
      blocks.push_back(fmt::format("{}{}{}", condition,
                                   condition.empty() || inner.empty() ? "" : " with ", inner));
  }
  return blocks;
}

/// "At device.age = 1 d or 1 y".
std::string name_points(std::span<const sweep::Axis> axes, std::span<const std::size_t> points) {
  std::vector<std::string> blocks = point_blocks(axes, points);
  if (blocks.size() == 1) return "At " + blocks.front();
  for (std::string& block : blocks) block = fmt::format("({})", block);
  return "At " + listed(blocks);
}

}  // namespace

std::string point_text(std::string_view digest, const Result& result) {
  json::value whole = to_json(result);
  json::object cells;
  for (const std::string name : tabulated) {
    if (name == "hardware.recall" && result.data.classes.size() > most_tabulated_classes) continue;
    std::string pointer = '/' + name;
    std::ranges::replace(pointer, '.', '/');
    boost::system::error_code absent;
    if (const json::value* field = whole.find_pointer(pointer, absent))
      add_cells(cells, name, *field);
  }
  return json_text(json::object{{"digest", digest},
                                {"cells", std::move(cells)},
                                {"uneven", has_uneven_classes(result)},
                                {"result", std::move(whole)}});
}

std::optional<SavedPoint> parse_point(std::string_view text, std::string_view digest) {
  try {
    json::parse_options lenient;
    lenient.allow_invalid_utf8 = true;  // A file's name may be in any encoding.
    const json::value saved = json::parse(text, {}, lenient);
    if (saved.at("digest").as_string() != digest) return std::nullopt;
    SavedPoint point{
        .notes = json::value_to<std::vector<std::string>>(saved.at("result").at("notes")),
        .uneven = saved.at("uneven").as_bool()};
    for (const auto& cell : saved.at("cells").as_object())
      point.cells.emplace_back(cell.key(), saved_cell(cell.value()));
    return point;
  } catch (const std::exception&) {
    return std::nullopt;
  }
}

std::vector<double> SweepTable::numbers(std::string_view column) const {
  const std::size_t place = std::ranges::find(columns, column) - columns.begin();
  std::vector<double> values;
  for (const std::vector<SweepCell>& row : rows) {
    const auto* number = std::get_if<double>(&row.at(place));
    values.push_back(number == nullptr ? NAN : *number);
  }
  return values;
}

SweepTable tabulate(std::span<const sweep::Axis> axes, std::span<const SavedPoint> points) {
  SweepTable table{.axes = {axes.begin(), axes.end()},
                   .uneven = std::ranges::any_of(points, &SavedPoint::uneven)};
  std::vector<std::vector<std::string>> notes;
  for (const sweep::Axis& axis : axes) table.columns.push_back(axis.key);
  for (std::size_t point = 0; point < points.size(); ++point) {
    notes.push_back(points[point].notes);
    std::vector<SweepCell>& row = table.rows.emplace_back();
    for (const std::size_t place : sweep::places_of(axes, point))
      std::visit([&](const auto& value) { row.emplace_back(value); },
                 axes[row.size()].values[place]);
    for (const auto& [name, cell] : points[point].cells) {
      const std::size_t column = std::ranges::find(table.columns, name) - table.columns.begin();
      if (column == table.columns.size()) table.columns.push_back(name);
      row.resize(table.columns.size());
      row[column] = cell;
    }
  }
  for (std::vector<SweepCell>& row : table.rows) {
    row.resize(table.columns.size());
    for (std::size_t column = 0; column < row.size(); ++column) {
      // A part that a design lacks takes no energy.
      if (row[column] == SweepCell() &&
          table.columns[column].starts_with("hardware.energy_j.parts."))
        row[column] = 0.0;
    }
  }
  table.notes =
      join_notes(notes, [&](std::span<const std::size_t> some) { return name_points(axes, some); });
  return table;
}

std::string label_at(const sweep::Axis& axis, std::size_t place) {
  const auto* real = std::get_if<double>(&axis.values[place]);
  return real != nullptr ? format_quantity(*real, axis.unit) : exact_text(axis.values[place]);
}

}  // namespace hdxbar
