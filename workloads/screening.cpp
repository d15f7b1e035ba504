#include "workloads/screening.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "hdc/parallel.hpp"
#include "hdc/random.hpp"
#include "workloads/schema.hpp"

namespace hdxbar {
namespace {

/// The first few, as in "3, 9, 12 and 40 more".
template <class Item>
std::string first_few(const std::vector<Item>& items) {
  const auto some = std::span(items).first(std::min<std::size_t>(items.size(), 8));
  const std::size_t more = items.size() - some.size();
  return fmt::format("{}{}", fmt::join(some, ", "),
                     more == 0 ? "" : fmt::format(" and {} more", more));
}

std::vector<std::string> words_at(const std::vector<std::string>& words,
                                  std::span<const std::size_t> rows) {
  std::vector<std::string> chosen;
  chosen.reserve(rows.size());
  for (const std::size_t row : rows) chosen.push_back(words[row]);
  return chosen;
}

/// Each row's value of a column, numbered from 0 and no_label where it is missing. Empty unless
/// the column holds what could be classes: words, or a few whole numbers.
std::vector<Label> class_codes(const Records& records, std::size_t column,
                               std::span<const std::size_t> rows) {
  constexpr std::size_t most_values_seen = 50;
  if (const auto found = records.words.find(column); found != records.words.end()) {
    const std::vector<std::string> words = words_at(found->second, rows);
    return places_in(sorted_distinct(words), words);
  }
  std::vector<float> seen;
  std::vector<Label> codes;
  for (const std::size_t row : rows) {
    const float value = records.numbers(row, column);
    if (std::isnan(value)) {
      codes.push_back(no_label);
      continue;
    }
    if (value != std::floor(value) || seen.size() > most_values_seen) return {};
    codes.push_back(static_cast<Label>(std::ranges::find(seen, value) - seen.begin()));
    if (codes.back() == std::ssize(seen)) seen.push_back(value);
  }
  return seen.size() < 2 ? std::vector<Label>() : codes;
}

/// Whether knowing `given` saves nine in ten of the errors of always guessing the commonest
/// `sought` (Goodman and Kruskal's lambda), on enough rows that it is not by chance.
bool settles(std::span<const Label> given, std::span<const Label> sought) {
  const auto count_of = [](std::span<const Label> codes) { return std::ranges::max(codes) + 1; };
  Matrix<int> counts(count_of(given), count_of(sought));
  std::vector<int> totals(counts.columns());
  for (std::size_t i = 0; i < given.size(); ++i) {
    if (given[i] == no_label || sought[i] == no_label) continue;
    ++counts(given[i], sought[i]);
    ++totals[sought[i]];
  }
  const int rows = std::reduce(totals.begin(), totals.end());
  if (rows == 0 || static_cast<std::size_t>(rows) < 5 * counts.rows()) return false;
  const int blind_errors = rows - std::ranges::max(totals);
  int errors = rows;
  for (std::size_t i = 0; i < counts.rows(); ++i) errors -= std::ranges::max(counts.row(i));
  return blind_errors >= 10 && 10 * errors <= blind_errors;
}

}  // namespace

void mark_wild_values(Records& records) {
  const Matrix<float>& numbers = records.numbers;
  if (numbers.rows() == 0) return;
  records.fences = find_fences(numbers.values(), numbers.columns());
  for (const auto& [column, words] : records.words) records.fences[column] = {};
  std::vector<std::size_t> places = wild_rows(numbers, records.fences);
  if (places.empty()) return;
  const std::span<const float> first = numbers.row(places.front());
  std::size_t column = 0;
  while (!std::isfinite(first[column]) || records.is_ordinary(places.front(), column)) ++column;
  for (std::size_t& place : places) {
    if (records.holds_recordings()) {
      place = std::ranges::upper_bound(records.starts, place) - records.starts.begin() - 1;
    }
    place = records.lines.empty() ? place + 1 : records.lines[place];
  }
  places.erase(std::ranges::unique(places).begin(), places.end());
  const char* const unit = records.holds_recordings() ? "recording" : "row";
  records.notes.push_back(fmt::format(
      "{}, {}{} {}: values lie far beyond all others of their column, first in {}. If they stand "
      "for missing values, mark them as missing",
      records.source, records.lines.empty() ? unit : "line", places.size() == 1 ? "" : "s",
      first_few(places), records.describe(column)));
}

void note_likely_leaks(Records& records) {
  constexpr std::size_t most_rows_seen = 1000;
  if (records.numbers.rows() == 0 || records.holds_recordings()) return;
  std::vector<std::size_t> rows = RandomStream(0).fork("leaks").permutation(records.size());
  rows.resize(std::min(rows.size(), most_rows_seen));
  std::ranges::sort(rows);
  const std::vector<std::string> names = words_at(records.labels, rows);
  const std::vector<Label> labels = places_in(sorted_distinct(names), names);

  std::vector<std::string> leaks(records.numbers.columns());
  parallel_blocks(leaks.size(), 16, [&](Range block) {
    for (std::size_t column = block.begin; column < block.end; ++column) {
      const std::vector<Label> codes = class_codes(records, column, rows);
      if (!codes.empty() && (settles(codes, labels) || settles(labels, codes))) {
        leaks[column] = records.describe(column);
      }
    }
  });
  std::erase(leaks, "");
  if (leaks.empty()) return;
  records.notes.push_back(fmt::format(
      "{}: the label goes hand in hand with {}, which is a likely leak. If that is a second target "
      "and no measurement, list it in data.ignore",
      records.source, first_few(leaks)));
}

}  // namespace hdxbar
