// A label, a tab and a text on each line. Quotes in the text mean nothing.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include "hdc/error.hpp"
#include "workloads/formats/formats.hpp"
#include "workloads/table/cell.hpp"
#include "workloads/table/fields.hpp"
#include "workloads/table/heading.hpp"
#include "workloads/text.hpp"

namespace hdxbar {
namespace {

std::size_t count_words(std::string_view text) {
  return std::ranges::count_if(split_words(text, " "), [](auto word) { return !parse_cell(word); });
}

/// Whether the first lines are mostly words, which no separator parts into even columns.
bool is_prose(std::span<const Line> lines) {
  lines = lines.first(std::min<std::size_t>(lines.size(), 50));
  for (const char separator : {'\t', ';', '|', ',', any_spaces}) {
    std::map<std::size_t, std::size_t> lines_of_width;
    std::vector<std::string_view> fields;
    for (const Line& line : lines) {
      split_fields(line.text, separator, fields);
      const bool counts = fields.size() > 1 || separator == any_spaces;
      if (counts && 10 * ++lines_of_width[fields.size()] > 8 * lines.size()) return false;
    }
  }
  const auto is_wordy = [](const Line& line) {
    return 2 * count_words(line.text) > split_words(line.text, " ").size();
  };
  return 2 * std::ranges::count_if(lines, is_wordy) > std::ssize(lines);
}

/// Whether the file has texts alone, one to a line, as a model of texts may be given to label, or
/// as lie beside a file of labels. A table with a header or with known labels in it is not that.
bool is_bare(const std::vector<Line>& lines, const Request& request) {
  const auto has_tab = [](const Line& line) { return line.text.contains('\t'); };
  if (request.schema == nullptr && request.labels == LabelUse::elsewhere) {
    return request.options.format == "labelled-text"
               ? !std::ranges::all_of(lines, has_tab)
               : request.options.table.separator == Separator::automatic && is_prose(lines);
  }
  if (request.schema == nullptr || request.schema->kind != SampleKind::text ||
      request.labels == LabelUse::required) {
    return false;
  }
  const Schema& schema = *request.schema;
  const auto has_label = [&](const Line& line) {
    const auto parts = split_words(line.text, ",;\t");
    const auto is_class = [&](std::string_view part) {
      return std::ranges::count(schema.classes, canonical_word(unquoted(part))) > 0;
    };
    return parts.size() > 1 && (is_class(parts.front()) || is_class(parts.back()));
  };
  const auto names = split_words(lines.empty() ? "" : lines.front().text, ",;\t");
  const auto names_column = [&](std::string_view name) {
    return unquoted(name) == schema.label_name ||
           (names.size() > 1 && unquoted(name) == schema.text_name);
  };
  return std::ranges::none_of(names, names_column) && !std::ranges::all_of(lines, has_tab) &&
         2 * std::ranges::count_if(lines, has_label) < std::ssize(lines);
}

/// On most of the first lines, two fields of which the second has more words and the first is no
/// fraction; and the first recurs at least as much. Any other pair of columns is left to the table
/// reader, as is a file for which the settings name other columns.
bool looks_like_labelled_text(const Source& source, const Request& request) {
  const std::string label = lower_case(request.options.label);
  const std::vector<Line> lines = split_lines(without_mark(source.bytes), 50);
  if (lines.empty() || !request.options.text.empty()) return false;
  std::set<std::string_view> labels;
  std::set<std::string_view> texts;
  std::size_t samples = 0;
  for (const Line& line : lines) {
    const auto fields = split_words(line.text, "\t");
    if (fields.size() != 2) continue;
    labels.insert(fields[0]);
    texts.insert(fields[1]);
    if (count_words(fields[1]) > std::max<std::size_t>(count_words(fields[0]), 1) &&
        std::fmod(parse_cell(fields[0]).value_or(0), 1) == 0) {
      ++samples;
    }
  }
  const bool label_first = label.empty() || label == "first" || label == "1";
  return (2 * samples > lines.size() && labels.size() <= texts.size() && label_first) ||
         is_bare(lines, request);
}

std::string label_of(const Line& line, std::string_view ends = "\t") {
  return canonical_word(unquoted(trimmed(line.text.substr(0, line.text.find_first_of(ends)))));
}

std::string text_of(const Line& line) {
  return field_text(trimmed(line.text.substr(line.text.find('\t') + 1)));
}

/// Whether a line at the top is a title or a header: it begins with no class, and has no real text.
bool is_heading(const Line& line, const std::vector<Line>& lines, const Request& request) {
  const bool has_tab = line.text.contains('\t');
  const std::string label = label_of(line, has_tab ? "\t" : " ");
  if (has_tab && count_words(text_of(line)) > 1 && !is_label_name(label)) return false;
  const auto shares_it = [&](const Line& other) {
    return &other != &line && label_of(other) == label;
  };
  return std::ranges::none_of(lines, shares_it) &&
         (request.schema == nullptr || std::ranges::count(request.schema->classes, label) == 0);
}

Contents read_labelled_text(Source source, const Request& request) {
  const TableOptions& form = request.options.table;
  std::vector<Line> lines = split_lines(utf8_text(source.single_file(), source.name));
  std::erase_if(lines, [&](const Line& line) { return line.number <= form.skip; });
  const bool bare = is_bare(lines, request);
  std::size_t top = form.header == Header::yes && !lines.empty() ? 1 : 0;
  while (form.header == Header::automatic && !bare &&
         top < std::min<std::size_t>(lines.size(), 20) && is_heading(lines[top], lines, request)) {
    ++top;
  }
  // A table of one column has a header, and may have quotes.
  const std::string heading = request.schema == nullptr ? "text" : request.schema->text_name;
  const bool is_column = bare && !lines.empty() && !heading.empty() &&
                         unquoted(trimmed(lines.front().text)) == heading;
  if (is_column) {
    lines = join_records(lines, '\t');
    top = 1;
  }
  Records records{.source = source.name, .text_name = is_column ? heading : ""};
  if (top > 0 && !is_column)
    records.notes.push_back(title_note(source.name, std::span(lines).first(top)));
  for (const Line& line : std::span(lines).subspan(top)) {
    if (!bare && !line.text.contains('\t')) {
      throw InputError(
          fmt::format("{}, line {}: {} has no tab between a label and a text; mend the line",
                      source.name, line.number, shown(line.text)));
    }
    records.lines.push_back(line.number);
    records.texts.push_back(bare && !is_column ? std::string(trimmed(line.text)) : text_of(line));
    if (!bare) records.labels.push_back(label_of(line));
  }
  check_shape(records.size(), 1, source.name);
  return {std::move(records)};
}

}  // namespace

const Format labelled_text_format{"labelled-text", "header skip", looks_like_labelled_text,
                                  read_labelled_text};

}  // namespace hdxbar
