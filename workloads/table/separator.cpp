#include "workloads/table/separator.hpp"

#include <algorithm>
#include <array>
#include <map>

#include "workloads/table/cell.hpp"
#include "workloads/table/fields.hpp"

namespace hdxbar {
namespace {

struct Candidate {
  Separator name;
  char separator;
  std::string_view stronger;  ///< Separators that are less likely than this one to occur in a word.
};

/// A tie goes to the earlier.
constexpr std::array candidates{
    Candidate{Separator::tab, '\t', ""},
    Candidate{Separator::semicolon, ';', "\t"},
    Candidate{Separator::bar, '|', "\t;"},
    Candidate{Separator::comma, ',', "\t;|"},
    Candidate{Separator::space, any_spaces, "\t;|,"},
    Candidate{Separator::space, two_or_more_spaces, "\t;|,"},
};

std::span<const Line> top_of(std::span<const Line> lines) {
  std::size_t count = 0;
  for (std::size_t rows = 0, bytes = 0;
       count < lines.size() && (rows < 30 || (rows < 500 && bytes < 100'000)); ++count) {
    if (is_comment(lines[count].text)) continue;
    ++rows;
    bytes += lines[count].text.size();
  }
  return lines.first(count);
}

Sample cut(std::span<const Line> lines, char separator) {
  Sample sample{.separator = separator};
  std::map<std::size_t, std::size_t> rows_with;
  for (const Line& line : join_records(lines, separator)) {
    SampleRow row{line};
    split_fields(line.text, separator, row.fields);
    if (is_comment(line.text) || filled_width(row.fields) == 0) continue;
    ++rows_with[row.fields.size()];
    sample.rows.push_back(std::move(row));
  }
  // Titles have one field, so that count wins only if few rows have more.
  if (3 * rows_with[1] <= 2 * sample.rows.size()) rows_with[1] = 0;
  for (const auto& [fields, rows] : rows_with) {
    if (rows >= rows_with[sample.fields]) sample.fields = fields;
  }
  for (const SampleRow& row : sample.rows) {
    if (row.fields.size() != sample.fields) continue;
    sample.width = std::max(sample.width, filled_width(row.fields));
  }
  return sample;
}

/// Each even row earns its share of numbers, and 1 more unless a stronger separator is left over,
/// which is what a comma makes of "a;b;1,5". Spaces are so common in words, as in "1 day,red", that
/// they then earn nothing more.
double score(const Sample& sample, const Candidate& candidate) {
  if (sample.fields == 1) return 0;
  const bool by_spaces = candidate.name == Separator::space;
  double total = 0;
  for (const SampleRow& row : sample.rows) {
    if (!sample.fits(row.fields)) continue;
    double numbers = 0;
    double bonus = by_spaces && row.line.text.contains('\t') ? 0.6 : 1;
    for (const std::string_view field : std::span(row.fields).first(sample.width)) {
      if (parse_cell(unquoted(field))) {
        ++numbers;
      } else if (!is_quoted(field) && field.find_first_of(candidate.stronger) < field.size()) {
        bonus = by_spaces ? 0 : 0.6;
      }
    }
    total += bonus + numbers / static_cast<double>(sample.width);
  }
  return total;
}

}  // namespace

bool Sample::fits(std::span<const std::string_view> row) const {
  return row.size() == fields || filled_width(row) == width;
}

bool is_comment(std::string_view line) {
  return line == "#" || line.starts_with("# ") || line.starts_with("##");
}

Sample sample_table(std::span<const Line> lines, Separator wanted) {
  Sample best;
  double best_score = -1;
  for (const Candidate& candidate : candidates) {
    if (wanted != Separator::automatic && wanted != candidate.name) continue;
    Sample sample = cut(top_of(lines), candidate.separator);
    if (const double earned = score(sample, candidate); earned > best_score) {
      best_score = earned;
      best = std::move(sample);
    }
  }
  return best;
}

}  // namespace hdxbar
