#include "sim/study/device/measurements.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <set>
#include <tuple>

#include "hdc/error.hpp"
#include "hdc/nearest.hpp"
#include "models/device/distribution_fit.hpp"
#include "sim/study/device/columns.hpp"

namespace hdxbar::device {
namespace {

using Notes = std::vector<std::string>;

struct TableRow {
  std::size_t index = 0;
  std::string level;  ///< As the table names it, or its target.
  double temperature_k = room_temperature_k;
  Measurement reading;
};

/// Empty if the row names no device.
std::string device_name(const Table& table, const Columns& columns, std::size_t row) {
  std::string name;
  for (const std::size_t column : columns.device) name += table.word(row, column) + '\n';
  return name.size() > columns.device.size() ? name : "";
}

void note_gaps(const Table& table, std::size_t whole_rows, Notes& notes) {
  if (whole_rows < table.rows) {
    notes.push_back(
        fmt::format("{} rows with a missing value were left out.", table.rows - whole_rows));
  }
  if (whole_rows > 0) return;
  std::vector<std::string> empty;
  for (std::size_t column = 0; column < table.columns; ++column) {
    if (table.word(0, column).empty()) empty.push_back(table.describe(column));
  }
  throw InputError(fmt::format("{} has no value in {}, and every other row lacks one too",
                               table.where(0), fmt::join(empty, " or ")));
}

std::vector<TableRow> read_rows(const Table& table, const Columns& columns, const std::string& unit,
                                Notes& notes) {
  const auto quantities = [&](std::optional<std::size_t> column, Unit kind,
                              const std::string& given) {
    return column ? std::optional(Quantities(table, *column, kind, given)) : std::nullopt;
  };
  const Unit kind = columns.reads_resistance ? Unit::ohm : Unit::siemens;
  const Quantities conductances(table, columns.reading, kind, unit);
  const auto targets = quantities(columns.target, kind, unit);
  const auto times = quantities(columns.time, Unit::second, "");
  const auto temperatures = quantities(columns.temperature, Unit::kelvin, "");

  std::vector<TableRow> rows;
  rows.reserve(table.rows);
  std::map<std::string, std::size_t> devices;
  for (std::size_t index = 0; index < table.rows; ++index) {
    TableRow row{index,
                 columns.level ? folded(table.word(index, *columns.level)) : "",
                 temperatures ? (*temperatures)(index) : room_temperature_k,
                 {targets ? (*targets)(index) : 0, times ? (*times)(index) : 0, conductances(index),
                  table.rows + index}};
    Measurement& reading = row.reading;
    if (targets) row.level = fmt::format("{}", reading.target_s);
    if (row.level.empty() ||
        std::isnan(reading.target_s + reading.time_s + reading.conductance_s + row.temperature_k))
      continue;
    if (reading.target_s < 0 || reading.time_s < 0)
      throw InputError(table.where(index) + ": a target or a time cannot be negative");
    if (const std::string name = device_name(table, columns, index); !name.empty()) {
      reading.device = devices.try_emplace(row.level + '\n' + name, devices.size()).first->second;
    }
    rows.push_back(std::move(row));
  }
  note_gaps(table, rows.size(), notes);
  if (times && columns.time && !times->has_unit() && table.number(0, *columns.time))
    notes.emplace_back("Times have no unit, and were taken as seconds.");
  return rows;
}

/// Keeps the rows of one temperature, and returns it unless it is that of a room.
std::optional<double> keep_one_temperature(std::vector<TableRow>& rows, const Table& table,
                                           double wanted_k, Notes& notes) {
  constexpr double tolerance_k = 8;
  const auto [coldest, hottest] = std::ranges::minmax(rows, {}, &TableRow::temperature_k);
  if (hottest.temperature_k - coldest.temperature_k > tolerance_k) {
    std::set<long> found;
    for (const TableRow& row : rows) found.insert(std::lround(row.temperature_k - 273.15));
    const std::size_t others = std::erase_if(rows, [&](const TableRow& row) {
      return std::abs(row.temperature_k - wanted_k) > tolerance_k;
    });
    require(!rows.empty(),
            fmt::format("{} has readings at {} C, and a fit takes one temperature; choose it, as "
                        "in --set device.temperature={}C",
                        table.source, fmt::join(found, ", "), *found.begin()));
    notes.push_back(fmt::format("{} rows at other temperatures than {} were left out.", others,
                                format_quantity(wanted_k, Unit::kelvin)));
  }
  const double kept_k = rows.front().temperature_k;
  return std::abs(kept_k - room_temperature_k) > tolerance_k ? std::optional(kept_k) : std::nullopt;
}

/// Instruments mark a failed reading by a number such as -9999 or 9.9e37.
void drop_failed_readings(std::vector<TableRow>& rows, const Table& table, Notes& notes) {
  std::map<std::string, std::vector<double>> levels;
  std::size_t negative = 0;
  double top_s = 0;
  for (const TableRow& row : rows) {
    levels[row.level].push_back(row.reading.conductance_s);
    top_s = std::max(top_s, row.reading.target_s);
    if (row.reading.conductance_s < 0) ++negative;
  }
  require(2 * negative <= rows.size(),
          fmt::format("{}: {} of {} readings are negative; check their sign", table.source,
                      negative, rows.size()));
  const double greatest_target_s = top_s;
  double greatest_median_s = -HUGE_VAL;
  for (auto& [level, values] : levels) {
    if (values.size() < 3) continue;
    std::ranges::sort(values);
    greatest_median_s = std::max(greatest_median_s, sample_quantile(values, 0.5));
  }
  top_s = std::max(top_s, greatest_median_s);
  const auto failed = [&](const TableRow& row) {
    return row.reading.conductance_s < -top_s || row.reading.conductance_s > 100 * top_s;
  };
  require(greatest_target_s == 0 || greatest_median_s == -HUGE_VAL ||
              std::abs(std::log10(greatest_median_s / greatest_target_s)) < 1.5,
          fmt::format("{}: the targets reach {}, but the readings {}; check their units",
                      table.source, format_quantity(greatest_target_s, Unit::siemens),
                      format_quantity(greatest_median_s, Unit::siemens)));
  if (const auto first = std::ranges::find_if(rows, failed); top_s > 0 && first != rows.end()) {
    const std::string place = table.where(first->index);
    notes.push_back(fmt::format(
        "Readings far outside the device's range ({} in all) were left out as failed; the first is "
        "in {}.",
        std::erase_if(rows, failed), place));
  }
  const auto kept = std::ranges::count_if(
      rows, [](const TableRow& row) { return row.reading.conductance_s < 0; });
  if (kept > 0) {
    notes.push_back(fmt::format(
        "Some readings are below 0 ({} in all), as noise can make them. The model reads 0 there.",
        kept));
  }
}

/// A level with one row, among levels with many, is most likely a slip of the pen. Its reading
/// would become a target.
void drop_stray_levels(std::vector<TableRow>& rows, const Table& table, Notes& notes) {
  std::map<std::string, std::size_t> counts;
  for (const TableRow& row : rows) ++counts[row.level];
  const auto stray = [&](const TableRow& row) { return counts[row.level] == 1; };
  const auto first = std::ranges::find_if(rows, stray);
  if (first == rows.end()) return;
  const std::string example = fmt::format("'{}' in {}", first->level, table.where(first->index));
  const std::size_t dropped = std::erase_if(rows, stray);
  require(dropped < rows.size(),
          fmt::format("most rows have a level of their own, such as {}; if these are targets, give "
                      "--column target=NAME",
                      example));
  notes.push_back(fmt::format(
      "Rows with a level of their own ({} in all) were left out, such as {}.", dropped, example));
}

/// The moments of each level's readings at its earliest time, or within a fifth more.
std::map<std::string, MeanAndSd> first_readings(const std::vector<TableRow>& rows) {
  std::map<std::string, double> earliest_s;
  for (const TableRow& row : rows) {
    double& time_s = earliest_s.try_emplace(row.level, row.reading.time_s).first->second;
    time_s = std::min(time_s, row.reading.time_s);
  }
  std::map<std::string, std::vector<double>> values;
  for (const TableRow& row : rows) {
    if (row.reading.time_s <= 1.2 * earliest_s[row.level])
      values[row.level].push_back(row.reading.conductance_s);
  }
  std::map<std::string, MeanAndSd> moments;
  for (const auto& [level, own] : values) moments[level] = mean_and_sd(own);
  return moments;
}

void set_targets(std::vector<TableRow>& rows, bool from_levels, Notes& notes) {
  if (from_levels) {
    const std::map<std::string, MeanAndSd> first = first_readings(rows);
    for (TableRow& row : rows)
      row.reading.target_s = rounded_to(4, std::max(0.0, first.at(row.level).mean));
    notes.emplace_back("Each level's target was taken to be the mean of its first readings.");
    return;
  }
  // A target of 0 asks for the least that the device can do. If that is well above 0, it is g_min.
  double next_s = HUGE_VAL;
  for (const TableRow& row : rows) {
    if (row.reading.target_s > 0) next_s = std::min(next_s, row.reading.target_s);
  }
  const auto reset =
      std::ranges::find(rows, 0, [](const TableRow& row) { return row.reading.target_s; });
  if (reset == rows.end() || next_s == HUGE_VAL) return;
  const auto [mean, sd] = first_readings(rows).at(reset->level);
  if (mean <= 2 * sd || mean >= 0.9 * next_s) return;
  const double least_s = rounded_to(4, mean);
  for (TableRow& row : rows) {
    if (row.reading.target_s == 0) row.reading.target_s = least_s;
  }
  notes.push_back(fmt::format("Devices with the target 0 read {}, which was taken as their target.",
                              format_quantity(least_s, Unit::siemens)));
}

void note_repeats(const std::vector<Measurement>& readings, Notes& notes) {
  std::vector<std::pair<std::size_t, double>> reads;
  reads.reserve(readings.size());
  for (const Measurement& reading : readings) reads.emplace_back(reading.device, reading.time_s);
  std::ranges::sort(reads);
  const std::size_t repeats = std::ranges::unique(reads).size();
  if (repeats == 0) return;
  notes.push_back(fmt::format(
      "{} rows repeat a device and a time, and were taken as further reads of it. If it takes "
      "several columns to name a device, give --column device=NAME for each.",
      repeats));
}

}  // namespace

Measurements read_measurements(const MeasurementFile& file, const Settings& settings,
                               Notes& notes) {
  const Table table = read_table(file.path, settings.data.table);
  notes.insert(notes.end(), table.notes.begin(), table.notes.end());
  const Columns columns = find_columns(table, file.columns);
  const DeviceOptions& device = settings.hardware.array.device;
  std::vector<TableRow> rows = read_rows(table, columns, file.unit, notes);

  Measurements found{
      .temperature_k = keep_one_temperature(rows, table, device.temperature_k, notes),
      .names_devices = std::ranges::any_of(
          rows, [&](const TableRow& row) { return row.reading.device < table.rows; })};
  drop_failed_readings(rows, table, notes);
  if (columns.level) drop_stray_levels(rows, table, notes);
  set_targets(rows, columns.level.has_value(), notes);
  found.readings.reserve(rows.size());
  for (const TableRow& row : rows) found.readings.push_back(row.reading);
  if (!columns.time) {
    // Times that went unseen would be pooled into one wide distribution.
    std::set<std::size_t> devices;
    for (const Measurement& reading : found.readings) devices.insert(reading.device);
    require(devices.size() == rows.size(),
            fmt::format("{} reads devices more than once, but has no column 'time'; name it with "
                        "--column time=NAME",
                        table.source));
    notes.emplace_back(
        "No column gives a time, so all rows count as first readings. Name one with --column "
        "time=NAME.");
  }
  note_repeats(found.readings, notes);

  if ((columns.time && is_called(table, *columns.time, {"age"})) ||
      std::ranges::count(found.readings, 0, &Measurement::time_s) > 0) {
    found.origin_s = device.first_read_s;
    for (Measurement& reading : found.readings) reading.time_s += found.origin_s;
    notes.push_back(fmt::format(
        "Times were taken to count from a first read {} after programming (device.first_read).",
        format_quantity(found.origin_s, Unit::second)));
  }
  return found;
}

}  // namespace hdxbar::device
