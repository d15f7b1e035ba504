#include "workloads/table/cell.hpp"

#include <fast_float/fast_float.h>
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "workloads/text.hpp"

namespace hdxbar {
namespace {

using namespace std::string_view_literals;

constexpr std::string_view digits = "0123456789";

/// Letter case counts, because Na and Nan can be the names of classes.
constexpr std::array missing_marks{""sv,     "?"sv,    "NA"sv,  "N/A"sv, "n/a"sv,
                                   "#N/A"sv, "<NA>"sv, "NaN"sv, "nan"sv, "NAN"sv,
                                   "-nan"sv, "NULL"sv, "null"sv};

std::optional<double> plain_number(std::string_view text, char point) {
  double value = 0;
  const auto [end, error] = fast_float::from_chars_advanced(
      text.begin(), text.end(), value,
      fast_float::parse_options(fast_float::chars_format::general, point));
  if (error != std::errc() || end != text.end() || !std::isfinite(value)) return std::nullopt;
  return value;
}

/// Takes `prefix` off the front of `text`, if it is there.
bool take(std::string_view& text, std::string_view prefix) {
  const bool found = text.starts_with(prefix);
  if (found) text.remove_prefix(prefix.size());
  return found;
}

std::size_t leading_digits(std::string_view text) {
  return std::min(text.find_first_not_of(digits), text.size());
}

/// A number whose thousands may be grouped, and whose sign may be a plus or a typeset minus.
std::optional<double> written_number(std::string_view text, char point) {
  std::string plain = take(text, "-") || take(text, "\u2212") ? "-" : "";
  if (plain.empty()) take(text, "+");
  if (text.starts_with('-')) return std::nullopt;
  const std::size_t lead = leading_digits(text);
  plain += text.substr(0, lead);
  const bool may_group = lead >= 1 && lead <= 3 && text[0] != '0';
  text.remove_prefix(lead);
  for (const auto group : {point == '.' ? ","sv : "."sv, " "sv, "'"sv, "\u00A0"sv, "\u202F"sv}) {
    if (!may_group || !text.starts_with(group)) continue;
    while (take(text, group)) {
      if (leading_digits(text) != 3) return std::nullopt;
      plain += text.substr(0, 3);
      text.remove_prefix(3);
    }
    break;
  }
  return plain_number(plain.append(text), point);
}

}  // namespace

std::optional<double> parse_cell(std::string_view cell, DecimalMark mark) {
  const char point = mark == DecimalMark::comma ? ',' : '.';
  if (const auto number = plain_number(cell, point)) return number;
  if (std::ranges::find(missing_marks, cell) != missing_marks.end()) return NAN;
  if (const auto number = written_number(cell, point)) return number;
  return written_number(cell, point == '.' ? ',' : '.');
}

std::string canonical_word(std::string_view cell, DecimalMark mark) {
  const std::optional<double> number = parse_cell(cell, mark);
  // Past 2^53, two whole numbers can round to the same double.
  if (!number || std::abs(*number) >= 0x1p53) return std::string(cell);
  return std::isnan(*number) ? "" : fmt::format("{}", *number + 0.0);  // Adding 0 makes -0 into 0.
}

bool is_quantity(std::string_view word) {
  const std::size_t first = word.find_first_of(digits);
  if (first == std::string_view::npos) return false;
  constexpr std::size_t most_unit_bytes = 12;
  const std::string before = lower_case(word.substr(0, first));
  const std::string_view number = word.substr(first, word.find_last_of(digits) + 1 - first);
  return before.find_first_of("abcdefghijklmnopqrstuvwxyz") == std::string::npos &&
         word.size() - number.size() <= most_unit_bytes && parse_cell(number).has_value();
}

bool is_label_name(std::string_view name) {
  constexpr std::array names{"label"sv, "labels"sv, "class"sv, "target"sv};
  return std::ranges::find(names, lower_case(name)) != names.end();
}

bool DecimalEvidence::add(std::string_view cell) {
  if (cell.find_first_of(".,") == std::string_view::npos || cell.ends_with('.')) return false;
  const bool by_point = written_number(cell, '.').has_value();
  const bool by_comma = written_number(cell, ',').has_value();
  const bool has_point = cell.contains('.');
  const bool has_comma = cell.contains(',');
  if (by_point && by_comma) {
    (has_point ? point_ : comma_).doubtful = true;
  } else if (by_point) {
    (has_comma ? point_.grouped : point_.decimal) = true;
  } else if (by_comma) {
    (has_point ? comma_.grouped : comma_.decimal) = true;
  }
  return by_point && by_comma;
}

DecimalMark DecimalEvidence::verdict(bool semicolons) const {
  const bool for_point = point_.decimal || point_.grouped;
  const bool for_comma = comma_.decimal || comma_.grouped;
  if (!point_.doubtful && !comma_.doubtful) {
    return for_comma ? DecimalMark::comma : DecimalMark::point;
  }
  if (!for_comma && (point_.grouped || !comma_.doubtful)) return DecimalMark::point;
  if (!for_point && (comma_.grouped || (!point_.doubtful && (for_comma || semicolons)))) {
    return DecimalMark::comma;
  }
  return DecimalMark::automatic;
}

}  // namespace hdxbar
