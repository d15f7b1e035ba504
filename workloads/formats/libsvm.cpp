// LIBSVM: a label, then index:value for each feature that is not zero.
#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <limits>

#include "hdc/error.hpp"
#include "workloads/formats/formats.hpp"
#include "workloads/narrowing.hpp"
#include "workloads/table/cell.hpp"
#include "workloads/text.hpp"

namespace hdxbar {
namespace {

struct Pair {
  std::size_t index = 0;
  double value = 0;
};

std::vector<std::string_view> items_of(const Line& line) {
  std::vector<std::string_view> items =
      split_words(line.text.substr(0, line.text.find('#')), " \t");
  std::erase_if(items, [](std::string_view item) { return item.starts_with("qid:"); });
  return items;
}

std::optional<Pair> parse_pair(std::string_view item) {
  std::uint32_t index = 0;
  const auto [colon, error] = std::from_chars(item.begin(), item.end(), index);
  if (error != std::errc() || colon + 1 >= item.end() || *colon != ':') return std::nullopt;
  const std::string_view text(colon + 1, item.end());
  const std::optional<double> value = parse_cell(text);
  if (!value || text.contains(',') || std::abs(*value) > std::numeric_limits<float>::max()) {
    return std::nullopt;
  }
  return Pair{index, *value};
}

/// Most of the first lines have a pair second and last, which a time of day in a table does not.
bool looks_like_libsvm(const Source& source, const Request& /*request*/) {
  int balance = 0;
  for (const Line& line : split_lines(without_mark(source.bytes), 20)) {
    const auto items = items_of(line);
    if (items.size() >= 2) balance += parse_pair(items[1]) && parse_pair(items.back()) ? 1 : -1;
  }
  return balance > 0;
}

/// Adds the lines and their labels to `records`, and returns each line's pairs.
std::vector<std::vector<Pair>> read_lines(std::string_view text, Records& records) {
  std::vector<std::vector<Pair>> rows;
  for (const Line& line : split_lines(text)) {
    const auto items = items_of(line);
    if (items.empty()) continue;
    const bool labelled = !items[0].contains(':');
    const auto fault = [&](std::string_view item, std::string_view what) {
      return InputError(
          fmt::format("{}, line {}: {} {}", records.source, line.number, shown(item), what));
    };
    if (labelled && items[0].contains(',')) {
      throw fault(items[0], "is several labels; a sample can have only one");
    }
    records.lines.push_back(line.number);
    records.labels.push_back(labelled ? canonical_word(items[0]) : "");
    std::vector<Pair>& row = rows.emplace_back();
    for (const std::string_view item : std::span(items).subspan(labelled ? 1 : 0)) {
      const std::optional<Pair> pair = parse_pair(item);
      if (!pair) throw fault(item, "is not index:value, as in 3:0.5");
      row.push_back(*pair);
    }
    std::ranges::sort(row, {}, &Pair::index);
    if (std::ranges::adjacent_find(row, {}, &Pair::index) != row.end()) {
      throw fault(line.text, "gives one index twice");
    }
  }
  return rows;
}

/// The indices that become columns. LIBSVM counts from 1 and scikit-learn from 0; the columns are
/// named by index, so that a test file is not shifted when it happens to lack index 0.
Range index_range(const std::vector<std::vector<Pair>>& rows, const Schema* schema) {
  Range range{1, 1};
  for (const std::vector<Pair>& row : rows) {
    if (row.empty()) continue;
    range = {std::min(range.begin, row.front().index), std::max(range.end, row.back().index + 1)};
  }
  if (schema == nullptr || schema->columns.empty()) return range;
  const std::string& first = schema->columns.front().name;
  if (first == "0" || first == "1") range.begin = first == "0" ? 0 : 1;
  return {range.begin, range.begin + schema->columns.size()};
}

Contents read_libsvm(Source source, const Request& request) {
  Records records{.source = source.name};
  const auto rows = read_lines(utf8_text(source.single_file(), source.name), records);
  const Range indices = index_range(rows, request.schema);
  check_shape(rows.size(), indices.size(), source.name);
  records.numbers = {rows.size(), indices.size()};
  records.label_column = indices.size();
  for (std::size_t i = indices.begin; i < indices.end; ++i)
    records.names.push_back(std::to_string(i));
  std::size_t unseen = 0;
  for (std::size_t row = 0; row < rows.size(); ++row) {
    for (const auto& [index, value] : rows[row]) {
      if (indices.contains(index)) {
        records.numbers(row, index - indices.begin) = to_float(value);
      } else {
        ++unseen;
      }
    }
  }
  const auto number = [&](std::size_t row, std::size_t column) {
    const auto pair = std::ranges::lower_bound(rows[row], indices.begin + column, {}, &Pair::index);
    return pair != rows[row].end() && pair->index == indices.begin + column ? pair->value : 0;
  };
  take_off_origins(records, number, request.schema);
  if (unseen > 0) {
    records.notes.push_back(
        fmt::format("{}: {} value(s) have an index that training did not use, and were left out",
                    source.name, unseen));
  }
  return {std::move(records)};
}

}  // namespace

const Format libsvm_format{"libsvm", "", looks_like_libsvm, read_libsvm};

}  // namespace hdxbar
