#include "workloads/table/heading.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <optional>

#include "hdc/error.hpp"
#include "workloads/table/cell.hpp"
#include "workloads/table/fields.hpp"

namespace hdxbar {
namespace {

using Fields = std::span<const std::string_view>;

bool is_number(std::string_view field) {
  return !std::isnan(parse_cell(unquoted(field)).value_or(NAN));
}
bool is_word(std::string_view field) { return !parse_cell(unquoted(field)); }
bool has_number(Fields fields) { return std::ranges::any_of(fields, is_number); }

std::size_t filled(Fields fields) {
  return std::ranges::count_if(fields, [](auto field) { return !unquoted(field).empty(); });
}

/// How a row compares with the columns below it.
struct Contrast {
  std::size_t rows_below = 0;
  std::size_t words_over_numbers = 0;
  std::size_t words_over_words = 0;
  std::vector<double> numbers;
  bool recurs = false;  ///< One of its words occurs again in the same column.
  bool names_label = false;
};

Contrast contrast(const Sample& sample, std::size_t row) {
  std::vector<Fields> below;
  for (const SampleRow& other : std::span(sample.rows).subspan(row + 1)) {
    if (sample.fits(other.fields)) below.emplace_back(other.fields);
  }
  Contrast found{.rows_below = below.size()};
  for (std::size_t column = 0; column < sample.width; ++column) {
    const std::string_view field = sample.rows[row].fields[column];
    if (is_number(field)) found.numbers.push_back(*parse_cell(unquoted(field)));
    if (!is_word(field)) continue;
    const auto count = [&](const auto& test) {
      return std::ranges::count_if(below, [&](Fields other) { return test(other[column]); });
    };
    ++(count(is_number) > count(is_word) ? found.words_over_numbers : found.words_over_words);
    found.recurs |= count([&](auto other) { return unquoted(other) == unquoted(field); }) > 0;
    found.names_label |= is_label_name(unquoted(field));
  }
  return found;
}

/// Whether a row with numbers above numbers is a header all the same: pandas names columns 0, 1, 2,
/// and spectra name theirs by wavelength.
Header judge_numbers(const Contrast& row, bool corner_is_empty) {
  const std::size_t count = row.numbers.size();
  if (std::ranges::adjacent_find(row.numbers, std::greater_equal()) != row.numbers.end()) {
    return Header::no;
  }
  const bool counts = row.numbers.front() == 0 && row.numbers.back() + 1 == count &&
                      std::ranges::all_of(row.numbers, [](double x) { return x == std::floor(x); });
  if (counts && (count >= 5 || (count >= 2 && corner_is_empty))) return Header::yes;
  const bool lone_word = row.words_over_words > 0 && row.rows_below >= 10;
  if (counts && count >= 2 && lone_word) return Header::yes;
  return count >= 3 && (counts || lone_word) ? Header::automatic : Header::no;
}

/// Automatic if it cannot be told.
Header judge(const Sample& sample, std::size_t index) {
  const Contrast row = contrast(sample, index);
  if (row.numbers.empty() && row.words_over_numbers >= 2) return Header::yes;
  if (row.recurs) return Header::no;
  if (row.names_label || row.words_over_numbers > row.numbers.size()) return Header::yes;
  if (row.words_over_numbers > 0) return Header::automatic;
  if (!row.numbers.empty())
    return judge_numbers(row, unquoted(sample.rows[index].fields[0]).empty());
  const bool all_words = row.words_over_words + 1 >= sample.width && row.words_over_words > 0;
  return all_words ? Header::yes : Header::no;
}

/// The first row that fills the table's width, as a title that is padded with separators does not.
std::size_t first_full_row(const Sample& sample) {
  const auto is_full = [&](const SampleRow& row) {
    return sample.fits(row.fields) && 2 * filled(row.fields) > sample.width;
  };
  const auto fits = [&](const SampleRow& row) { return sample.fits(row.fields); };
  auto top = std::ranges::find_if(sample.rows, is_full);
  if (top == sample.rows.end()) top = std::ranges::find_if(sample.rows, fits);
  // The corner above an index column is empty, even in a table of two columns.
  if (top != sample.rows.begin() && fits(top[-1]) && unquoted(top[-1].fields[0]).empty()) --top;
  // A title may have as many words as the table has columns. Then the header follows it.
  for (auto next = top + 1; next != sample.rows.end() && is_full(*next); top = next++) {
    const bool apart = next->line.number > top->line.number + 1 || sample.separator == any_spaces ||
                       filled(next->fields) > filled(top->fields);
    const Contrast row = contrast(sample, next - sample.rows.begin());
    if (!apart || !row.numbers.empty() || row.words_over_numbers == 0 || row.recurs ||
        std::ranges::none_of(top->fields, is_word) || has_number(top->fields)) {
      break;
    }
  }
  return top - sample.rows.begin();
}

std::vector<std::string> names_in(Fields fields) {
  std::vector<std::string> names;
  for (const auto field : fields.first(filled_width(fields))) names.push_back(field_text(field));
  return names;
}

/// R and pandas can leave out the name of the index column altogether.
bool lacks_index_name(const Sample& sample, std::size_t top) {
  if (top == 0 || top + 1 >= sample.rows.size()) return false;
  const Fields above = sample.rows[top - 1].fields;
  const auto index = [&](std::size_t row) {
    return parse_cell(unquoted(sample.rows[row].fields[0])).value_or(NAN);
  };
  return filled(above) + 1 == sample.width && above.size() + 1 == sample.width &&
         !has_number(above) &&
         (index(top) + 1 == index(top + 1) ||
          (std::ranges::all_of(above, is_quoted) && is_quoted(sample.rows[top].fields[0])));
}

/// numpy.savetxt() writes the header as a comment.
std::vector<std::string> names_in_comment(const Sample& sample, std::span<const Line> lines,
                                          std::size_t data_line) {
  const auto data = std::ranges::find(lines, data_line, &Line::number);
  if (data == lines.begin() || !is_comment(data[-1].text)) return {};
  std::vector<std::string_view> fields;
  split_fields(data[-1].text.substr(1), sample.separator, fields);
  if (filled_width(fields) != sample.width || has_number(fields)) return {};
  return names_in(fields);
}

/// Above data without a header, a line that may be a damaged row or header is not passed over.
bool is_surely_title(const Sample& sample, const SampleRow& row) {
  if (row.line.text.starts_with('#') && !sample.fits(row.fields)) return true;
  if (sample.separator == any_spaces) return is_word(row.fields[0]) && is_word(row.fields.back());
  return !has_number(row.fields) && filled(row.fields) < std::max<std::size_t>(3, sample.width - 1);
}

}  // namespace

Heading find_heading(const Sample& sample, std::span<const Line> lines, Header wanted,
                     std::string_view name) {
  std::size_t top = first_full_row(sample);
  const SampleRow& first = sample.rows[top];
  Heading heading;
  if (wanted != Header::no && lacks_index_name(sample, top) && judge(sample, top) != Header::yes) {
    heading.names = names_in(sample.rows[--top].fields);
    heading.names.insert(heading.names.begin(), "");
    heading.data_line = first.line.number;
  } else if (const Header verdict = wanted == Header::automatic ? judge(sample, top) : wanted;
             verdict == Header::yes) {
    heading.names = names_in(first.fields);
    heading.data_line = first.line.number + 1;
  } else if (verdict == Header::no) {
    const auto is_title = [&](const SampleRow& row) { return is_surely_title(sample, row); };
    const auto above = std::span(sample.rows).first(top);
    top = std::ranges::find_if_not(above, is_title) - above.begin();
    heading.data_line = sample.rows[top].line.number;
    if (wanted != Header::no) heading.names = names_in_comment(sample, lines, heading.data_line);
  } else {
    throw InputError(
        fmt::format("{}, line {}: {} may be a header or data; set data.header to yes or no", name,
                    first.line.number, shown(first.line.text)));
  }
  for (const SampleRow& row : std::span(sample.rows).first(top)) heading.titles.push_back(row.line);
  return heading;
}

std::string title_note(std::string_view name, std::span<const Line> titles) {
  return fmt::format("{}: {} line(s) from {} on were taken as a title", name, titles.size(),
                     shown(titles.front().text));
}

}  // namespace hdxbar
