// The roles of the columns in a table of device measurements, and the units of their cells.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "sim/settings/quantity.hpp"
#include "workloads/table/table.hpp"

namespace hdxbar::device {

struct Columns {
  std::optional<std::size_t> target;
  std::optional<std::size_t> level;  ///< Only if there is no target.
  std::optional<std::size_t> time;
  std::optional<std::size_t> temperature;
  std::size_t reading = 0;
  bool reads_resistance = false;    ///< Unless the column's unit says otherwise.
  std::vector<std::size_t> device;  ///< Together they name it.
};

/// Each of `given` is ROLE=NAME, with a column's name or its number from 1. The other roles are
/// found by name. Without a header, the order is target, time, conductance, device.
Columns find_columns(const Table& table, const std::vector<std::string>& given);

/// Whether one of the words in the column's name is among `words`, which are in lower case.
bool is_called(const Table& table, std::size_t column, const std::vector<std::string>& words);

/// The cells of one column, in SI units. Resistances are given as conductances.
class Quantities {
 public:
  /// A unit comes from the cell, or else from the column's name, or else from `given_unit`.
  /// `unit` is seconds, kelvins, siemens or ohms. Either of the last two accepts the other.
  Quantities(const Table& table, std::size_t column, Unit unit, const std::string& given_unit = "");

  bool has_unit() const { return bare_.has_value(); }

  /// NaN for a missing value.
  double operator()(std::size_t row) const;

 private:
  struct Scale {
    Unit unit;
    double factor;
    double zero = 0;
  };

  std::optional<Scale> scale_of(const std::string& amount, const std::string& word) const;
  double in_si_units(std::size_t row, double value, Unit unit) const;
  [[noreturn]] void refuse_cell(std::size_t row, std::string_view fault) const;

  const Table& table_;
  std::size_t column_;
  Unit unit_;
  std::optional<Scale> bare_;  ///< Of a number without a unit.
};

}  // namespace hdxbar::device
