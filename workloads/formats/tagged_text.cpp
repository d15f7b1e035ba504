#include "workloads/formats/tagged_text.hpp"

#include <fmt/format.h>

#include <cmath>

#include "hdc/error.hpp"
#include "workloads/narrowing.hpp"
#include "workloads/table/cell.hpp"

namespace hdxbar {

TaggedText split_tagged(std::string_view bytes, const std::string& source, std::string_view marks) {
  TaggedText text;
  bool in_data = false;
  for (Line line : split_lines(utf8_text(bytes, source))) {
    line.text = trimmed(line.text);
    if ((in_data ? marks : "%#").contains(line.text.front())) continue;
    if (in_data) {
      text.data.push_back(line);
    } else if (tag_of(line) == "@data") {
      in_data = true;
    } else if (line.text.starts_with('@')) {
      text.header.push_back(line);
    } else if (!text.header.empty() && !text.header.back().text.ends_with('}') &&
               text.header.back().text.contains('{')) {
      // A list of categories may run over several lines.
      text.header.back().text = {text.header.back().text.begin(), line.text.end()};
    } else {
      throw InputError(fmt::format("{}: {} is no part of a header; is the line @data missing?",
                                   line_place(source, line), shown(line.text)));
    }
  }
  require(in_data, source + " has no line @data");
  return text;
}

std::string tag_of(const Line& line) {
  return lower_case(line.text.substr(0, line.text.find_first_of(" \t")));
}

std::string_view after_tag(const Line& line) {
  return trimmed(line.text.substr(tag_of(line).size()));
}

std::string first_tag(std::string_view bytes) {
  for (bytes = trimmed(without_mark(bytes)); bytes.starts_with('%') || bytes.starts_with('#');) {
    bytes = trimmed(bytes.substr(std::min(bytes.find_first_of("\r\n"), bytes.size())));
  }
  bytes = bytes.substr(0, 20);
  return lower_case(bytes.substr(0, bytes.find_first_of(" \t\r\n")));
}

std::string line_place(const std::string& source, const Line& line) {
  return fmt::format("{}, line {}", source, line.number);
}

double tagged_number(std::string_view cell, const std::string& place) {
  const std::optional<double> number = parse_cell(cell);
  // These formats have one decimal mark, and no grouped thousands.
  if (number && !std::isinf(to_float(*number)) && !cell.empty() &&
      cell.find_first_of(", ") == std::string_view::npos) {
    return *number;
  }
  throw InputError(fmt::format("{}: {} is not a finite number; write ? for a missing value", place,
                               shown(cell)));
}

}  // namespace hdxbar
