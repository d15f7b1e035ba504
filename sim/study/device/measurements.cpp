#include "sim/study/device/measurements.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cctype>
#include <cmath>
#include <map>

#include "hdc/error.hpp"
#include "workloads/table/table.hpp"

namespace hdxbar::device {
namespace {

/// The runs of letters in a column's name: "Target (uS)" and "target_uS" give the same two.
std::vector<std::string> words_of(std::string_view name) {
  std::vector<std::string> words(1);
  for (const unsigned char letter : name) {
    if (std::isalpha(letter) != 0 || letter >= 0x80) {
      words.back() += static_cast<char>(letter);
    } else if (!words.back().empty()) {
      words.emplace_back();
    }
  }
  std::erase(words, "");
  return words;
}

std::string lower(std::string word) {
  std::ranges::transform(word, word.begin(), [](unsigned char c) { return std::tolower(c); });
  return word;
}

bool has_word(std::string_view name, const std::vector<std::string>& wanted) {
  return std::ranges::any_of(words_of(name), [&](const std::string& word) {
    return std::ranges::count(wanted, lower(word)) > 0;
  });
}

struct Columns {
  std::size_t target = 0;
  std::size_t time = 1;
  std::size_t conductance = 2;
  std::optional<std::size_t> device;
};

Columns find_columns(const Table& table) {
  if (table.names.empty()) {
    if (table.columns == 3 || table.columns == 4)
      return {.device = table.columns == 4 ? std::optional<std::size_t>(3) : std::nullopt};
    throw InputError(fmt::format(
        "{} has {} columns and no header; name them target, time, conductance and device",
        table.source, table.columns));
  }
  std::vector<bool> taken(table.names.size());
  const auto find = [&](const std::vector<std::string>& words, bool needed) {
    std::optional<std::size_t> found;
    for (std::size_t column = 0; column < taken.size(); ++column) {
      if (taken[column] || !has_word(table.names[column], words)) continue;
      if (found) {
        throw InputError(fmt::format("{}: {} and {} could both be the {}; rename one", table.source,
                                     table.describe(*found), table.describe(column),
                                     words.front()));
      }
      found = column;
      taken[column] = true;
    }
    if (needed && !found) {
      throw InputError(fmt::format("{} has no column '{}', only {}", table.source, words.front(),
                                   fmt::join(table.names, ", ")));
    }
    return found;
  };
  return {*find({"target"}, true), *find({"time", "age", "t"}, true),
          *find({"conductance", "g"}, true), find({"device", "cell", "id"}, false)};
}

/// The cells of one column, in SI units.
class Quantities {
 public:
  Quantities(const Table& table, std::size_t column, Unit unit, const std::string& given_unit)
      : table_(table), column_(column), unit_(unit), bare_(parse_quantity("1" + given_unit, unit)) {
    if (!bare_)
      throw InputError(
          fmt::format("--unit cannot be '{}'; it takes a unit such as uS", given_unit));
    if (given_unit.empty() && unit == Unit::siemens) bare_.reset();
    const std::vector<std::string> words = words_of(table.names.empty() ? "" : table.names[column]);
    for (std::size_t i = 1; i < words.size(); ++i) {
      std::string word = lower(words[i]);
      // Beside a conductance, "us" can only be microsiemens.
      if (unit == Unit::siemens && word.ends_with('s')) word.back() = 'S';
      const std::optional<double> factor = parse_quantity("1" + word, unit);
      const bool fragment = !factor && word.size() == 1 && word != "g" && word != "t";
      if (fragment || (factor && named_)) refuse_name(words[i]);
      if (factor) bare_ = factor;
      named_ = named_ || factor;
    }
    if (!named_ && words.size() > 1 &&
        table.names[column].find_first_of("([/") != std::string::npos)
      refuse_name(words.back());
  }

  bool has_named_unit() const { return named_; }

  /// NaN for a missing value.
  double operator()(std::size_t row) const {
    // No device conducts this much, so a greater bare number cannot be in siemens.
    constexpr double most_siemens = 0.01;
    const std::optional<double> number = table_.number(row, column_);
    if (number && (bare_ || !(std::abs(*number) > most_siemens)))
      return *number * bare_.value_or(1);
    std::string text = table_.text(row, column_);
    const std::string place =
        fmt::format("{}: '{}' in {}", table_.where(row), text, table_.describe(column_));
    if (number)
      throw InputError(place + " has no unit; put one in the column's name, or give --unit uS");
    std::ranges::replace(text, ',', '.');
    if (const std::optional<double> value = parse_quantity(text, unit_)) return *value;
    throw InputError(place + (unit_ == Unit::second ? " is not a time" : " is not a conductance"));
  }

 private:
  [[noreturn]] void refuse_name(const std::string& word) const {
    throw InputError(
        fmt::format("{}: {} has the unknown unit '{}'; write one such as (uS), (s) or (min)",
                    table_.source, table_.describe(column_), word));
  }

  const Table& table_;
  std::size_t column_;
  bool named_ = false;
  Unit unit_;
  std::optional<double> bare_;  ///< The value of a bare 1, if that is known.
};

}  // namespace

std::vector<Measurement> read_measurements(const std::filesystem::path& path,
                                           const std::string& unit, const Settings& settings,
                                           std::vector<std::string>& notes) {
  const Table table = read_table(path, settings.data.table);
  notes.insert(notes.end(), table.notes.begin(), table.notes.end());
  const Columns columns = find_columns(table);
  const Quantities targets(table, columns.target, Unit::siemens, unit);
  const Quantities times(table, columns.time, Unit::second, "");
  const Quantities conductances(table, columns.conductance, Unit::siemens, unit);

  std::vector<Measurement> measurements;
  std::map<std::string, std::size_t> devices;
  for (std::size_t row = 0; row < table.rows; ++row) {
    Measurement reading{targets(row), times(row), conductances(row), table.rows + row};
    if (std::isnan(reading.target_s + reading.time_s + reading.conductance_s)) continue;
    if (reading.target_s < 0 || reading.time_s < 0) {
      throw InputError(table.where(row) + ": a target or a time cannot be negative");
    }
    if (const std::string name = columns.device ? table.word(row, *columns.device) : "";
        !name.empty()) {
      reading.device = devices.try_emplace(name, devices.size()).first->second;
    }
    measurements.push_back(reading);
  }
  if (measurements.size() < table.rows) {
    notes.push_back(fmt::format("{} rows with a missing value were left out.",
                                table.rows - measurements.size()));
  }
  if (!times.has_named_unit() && table.number(0, columns.time))
    notes.emplace_back("Times have no unit, and were taken as seconds.");
  if (!columns.device) {
    notes.emplace_back(
        "Without a device column, read noise cannot be told from programming error, and is counted "
        "as part of it.");
  }

  const bool ages = (!table.names.empty() && has_word(table.names[columns.time], {"age"})) ||
                    std::ranges::count(measurements, 0, &Measurement::time_s) > 0;
  if (ages) {
    const double first_read_s = settings.hardware.array.device.first_read_s;
    for (Measurement& reading : measurements) reading.time_s += first_read_s;
    notes.push_back(fmt::format(
        "Times were taken to count from a first read {} after programming (device.first_read).",
        format_quantity(first_read_s, Unit::second)));
  }
  return measurements;
}

}  // namespace hdxbar::device
