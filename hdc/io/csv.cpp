#include "hdc/io/csv.hpp"

#include <charconv>
#include <cmath>

namespace hdxbar {
namespace {

bool is_formula(std::string_view text) {
  const std::size_t start = text.find_first_not_of(" \t\r\n");
  if (start == std::string_view::npos) return false;
  if (text[start] == '=' || text[start] == '@') return true;
  if (text[start] != '+' && text[start] != '-') return false;
  double number = 0;
  const auto [end, error] = std::from_chars(text.begin() + start + 1, text.end(), number);
  return error != std::errc() || end != text.end() || !std::isfinite(number);
}

}  // namespace

std::string csv_field(std::string_view text) {
  std::string field = is_formula(text) ? "'" : "";
  for (const char letter : text) field.append(letter == '"' ? 2 : 1, letter);
  // Spreadsheets in some languages split at semicolons or tabs.
  const bool plain = text.find_first_of(",;\t\"\r\n") == std::string_view::npos &&
                     !text.starts_with(' ') && !text.ends_with(' ');
  return plain ? field : '"' + field + '"';
}

}  // namespace hdxbar
