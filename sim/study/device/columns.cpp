#include "sim/study/device/columns.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cctype>
#include <cmath>
#include <map>

#include "hdc/error.hpp"

namespace hdxbar::device {
namespace {

using Words = std::vector<std::string>;

/// The runs of letters in a column's name: "Target (uS)" and "target_uS" give the same two.
Words words_of(const Table& table, std::size_t column) {
  Words words(1);
  for (const unsigned char letter : table.names.empty() ? "" : table.names[column]) {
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

std::string column_list(const Table& table) {
  return table.names.empty() ? fmt::format("{} columns without a header", table.columns)
                             : fmt::format("{}", fmt::join(table.names, ", "));
}

/// The columns of each role.
class Roles {
 public:
  explicit Roles(const Table& table) : table_(table) {}

  void give(const std::string& assignment) {
    static const Words known{"target",     "level",  "time",       "conductance",
                             "resistance", "device", "temperature"};
    const std::size_t mark = assignment.find('=');
    const std::string role = lower(std::string(trimmed(assignment.substr(0, mark))));
    require(mark != std::string::npos && std::ranges::count(known, role) > 0,
            fmt::format("--column cannot be '{}'; it takes ROLE=NAME, and the roles are {}",
                        assignment, fmt::join(known, ", ")));
    const std::size_t column = column_named(std::string(trimmed(assignment.substr(mark + 1))));
    require(!is_taken(column), fmt::format("--column names {} twice", table_.describe(column)));
    require(role == "device" || !has(role),
            fmt::format("--column gives the role '{}' twice; only device may be", role));
    columns_[role].push_back(column);
  }

  /// Gives a role that has no column yet the free one whose name has one of `words`.
  void find(const std::string& role, const Words& words) {
    if (has(role)) return;
    for (std::size_t column = 0; column < table_.columns; ++column) {
      if (is_taken(column) || !is_called(table_, column, words)) continue;
      if (has(role)) {
        throw InputError(fmt::format(
            "{}: {} and {} could both be the {}; choose with --column {}=NAME", table_.source,
            table_.describe(columns_[role].front()), table_.describe(column), role, role));
      }
      columns_[role].push_back(column);
    }
  }

  bool has(const std::string& role) const { return columns_.contains(role); }
  std::vector<std::size_t> all(const std::string& role) const {
    return has(role) ? columns_.at(role) : std::vector<std::size_t>();
  }
  std::optional<std::size_t> one(const std::string& role) const {
    return has(role) ? std::optional(columns_.at(role).front()) : std::nullopt;
  }

 private:
  bool is_taken(std::size_t column) const {
    return std::ranges::any_of(
        columns_, [&](const auto& role) { return std::ranges::count(role.second, column) > 0; });
  }

  std::size_t column_named(const std::string& name) const {
    const std::vector<std::size_t> named = table_.named(name);
    require(named.size() < 2, fmt::format("{} has {} columns '{}'; give --column a column's number",
                                          table_.source, named.size(), name));
    if (!named.empty()) return named.front();
    for (std::size_t column = 0; column < table_.columns; ++column) {
      if (name == std::to_string(column + 1)) return column;
    }
    throw InputError(
        fmt::format("{} has no column '{}', only {}", table_.source, name, column_list(table_)));
  }

  const Table& table_;
  std::map<std::string, std::vector<std::size_t>> columns_;
};

}  // namespace

bool is_called(const Table& table, std::size_t column, const Words& words) {
  return std::ranges::any_of(words_of(table, column), [&](const std::string& word) {
    return std::ranges::count(words, lower(word)) > 0;
  });
}

Columns find_columns(const Table& table, const Words& given) {
  if (table.names.empty() && given.empty() && (table.columns == 3 || table.columns == 4)) {
    return {.target = 0,
            .time = 1,
            .reading = 2,
            .device = std::vector<std::size_t>(table.columns - 3, 3)};
  }
  Roles roles(table);
  for (const std::string& assignment : given) roles.give(assignment);
  if (!roles.has("level")) roles.find("target", {"target"});
  roles.find("temperature", {"temperature", "temp"});
  roles.find("time", {"time", "age", "t"});
  if (!roles.has("resistance")) roles.find("conductance", {"conductance", "g"});
  if (!roles.has("conductance")) roles.find("resistance", {"resistance", "r"});
  if (!roles.has("target")) roles.find("level", {"level", "state"});
  roles.find("device", {"device", "cell", "id"});
  roles.find("device", {"address", "addr"});

  const auto one_of = [&](const std::string& usual, const std::string& other) {
    require(!roles.has(usual) || !roles.has(other),
            fmt::format("--column gives both a {} and a {}; give one", usual, other));
    require(roles.has(usual) || roles.has(other),
            fmt::format("{} has no column '{}', only {}; name one with --column {}=NAME or "
                        "--column {}=NAME",
                        table.source, usual, column_list(table), usual, other));
    return roles.all(roles.has(usual) ? usual : other).front();
  };
  one_of("target", "level");
  return {.target = roles.one("target"),
          .level = roles.one("level"),
          .time = roles.one("time"),
          .temperature = roles.one("temperature"),
          .reading = one_of("conductance", "resistance"),
          .reads_resistance = roles.has("resistance"),
          .device = roles.all("device")};
}

Quantities::Quantities(const Table& table, std::size_t column, Unit unit,
                       const std::string& given_unit)
    : table_(table), column_(column), unit_(unit) {
  const auto refuse_name = [&](const std::string& word) {
    throw InputError(fmt::format(
        "{}: {} has the unknown unit '{}'; write one such as (uS), (kOhm), (s), (min) or (C)",
        table.source, table.describe(column), word));
  };
  const Words words = words_of(table, column);
  for (std::size_t i = 1; i < words.size(); ++i) {
    const std::optional<Scale> scale = scale_of("1", words[i]);
    const bool fragment =
        !scale && words[i].size() == 1 && std::string_view("gtr").find(lower(words[i])) > 2;
    if (fragment || (scale && bare_)) refuse_name(words[i]);
    if (scale) bare_ = scale;
  }
  if (!bare_ && words.size() > 1 && table.names[column].find_first_of("([/") != std::string::npos)
    refuse_name(words.back());

  if (given_unit.empty()) return;
  // A unit may have a size, as the step of a converter does.
  const std::size_t letters =
      std::min(given_unit.find_first_not_of("0123456789.e+- "), given_unit.size());
  const std::optional<Scale> given =
      scale_of(letters == 0 ? "1" : given_unit.substr(0, letters), given_unit.substr(letters));
  require(
      given && given->factor > 0,
      fmt::format("--unit cannot be '{}'; it takes a unit such as uS, kOhm or 0.5uS", given_unit));
  if (bare_) return;
  require(unit != Unit::ohm || given->unit == Unit::ohm,
          fmt::format("{}: {} holds resistances, but --unit is '{}'; put a unit in its name",
                      table.source, table.describe(column), given_unit));
  bare_ = given;
}

std::optional<Quantities::Scale> Quantities::scale_of(const std::string& amount,
                                                      const std::string& word) const {
  const auto scale = [&](const std::string& symbol, Unit unit) -> std::optional<Scale> {
    const std::optional<double> value = parse_quantity(amount + symbol, unit);
    if (!value) return std::nullopt;
    const double zero = parse_quantity("0" + symbol, unit).value_or(0);
    return Scale{unit, *value - zero, zero};
  };
  std::string symbol = lower(word);
  if (unit_ == Unit::second) return scale(symbol, unit_);
  if (unit_ == Unit::kelvin) {
    if (symbol == "celsius" || symbol == "degc" || symbol == "c") return scale("C", unit_);
    return scale(symbol == "k" || symbol == "kelvin" ? "K" : word, unit_);
  }
  // No memory cell has milliohms, and beside a conductance "us" can only be microsiemens.
  if (symbol.starts_with('m') || symbol.starts_with('g')) {
    if (const auto large = scale((symbol[0] == 'm' ? "M" : "G") + symbol.substr(1), Unit::ohm))
      return large;
  }
  if (const auto ohms = scale(symbol, Unit::ohm); ohms && !symbol.empty()) return ohms;
  if (symbol.ends_with('s')) symbol.back() = 'S';
  return scale(symbol, Unit::siemens);
}

void Quantities::refuse_cell(std::size_t row, std::string_view fault) const {
  throw InputError(fmt::format("{}: '{}' in {} {}", table_.where(row), table_.text(row, column_),
                               table_.describe(column_), fault));
}

double Quantities::in_si_units(std::size_t row, double value, Unit unit) const {
  if (unit == Unit::ohm && value == 0) refuse_cell(row, "is a resistance of 0; remove the row");
  if (unit != Unit::ohm && std::isinf(value)) refuse_cell(row, "is not finite");
  return unit == Unit::ohm ? 1 / value : value;
}

double Quantities::operator()(std::size_t row) const {
  const bool electrical = unit_ == Unit::siemens || unit_ == Unit::ohm;
  if (const std::optional<double> number = table_.number(row, column_)) {
    if (std::isnan(*number)) return *number;
    if (bare_) return in_si_units(row, *number * bare_->factor + bare_->zero, bare_->unit);
    if (unit_ == Unit::kelvin) refuse_cell(row, "has no unit; put (C) or (K) in the column's name");
    // No device conducts more than this, so such a bare number cannot be in siemens or ohms.
    constexpr double most_siemens = 0.01;
    const double value = in_si_units(row, *number, unit_);
    if (electrical && std::abs(value) > most_siemens) {
      refuse_cell(row, fmt::format("has no unit; put one in the column's name, or give --unit {}",
                                   unit_ == Unit::ohm ? "kOhm" : "uS"));
    }
    return value;
  }
  std::string text = table_.text(row, column_);
  std::ranges::replace(text, ',', '.');
  for (const Unit unit : electrical ? std::vector{Unit::siemens, Unit::ohm} : std::vector{unit_}) {
    if (const std::optional<double> value = parse_quantity(text, unit))
      return in_si_units(row, *value, unit);
  }
  if (electrical) refuse_cell(row, "is not a conductance or a resistance");
  refuse_cell(row, unit_ == Unit::second ? "is not a time" : "is not a temperature");
}

}  // namespace hdxbar::device
