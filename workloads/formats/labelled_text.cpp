// A label, a tab and a text on each line. Quotes in the text mean nothing.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "hdc/error.hpp"
#include "workloads/formats/formats.hpp"
#include "workloads/table/cell.hpp"
#include "workloads/table/fields.hpp"
#include "workloads/text.hpp"

namespace hdxbar {
namespace {

std::size_t count_words(std::string_view text) {
  return std::ranges::count_if(split_words(text, " "), [](auto word) { return !parse_cell(word); });
}

/// Whether the file has texts alone, one to a line, as a model of texts may be given to label.
/// A table with a header or with known labels in it is not that.
bool is_bare(const std::vector<Line>& lines, const Request& request) {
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
  const auto has_tab = [](const Line& line) { return line.text.find('\t') != std::string::npos; };
  return !std::ranges::all_of(lines, has_tab) &&
         2 * std::ranges::count_if(lines, has_label) < std::ssize(lines);
}

/// On most of the first lines, two fields of which the second has more words and the first
/// is no fraction.
bool recognises(const Source& source, const Request& request) {
  const std::vector<Line> lines = split_lines(without_mark(source.bytes), 50);
  const auto is_sample = [](const Line& line) {
    const auto fields = split_words(line.text, "\t");
    return fields.size() == 2 &&
           count_words(fields[1]) > std::max<std::size_t>(count_words(fields[0]), 1) &&
           std::fmod(parse_cell(fields[0]).value_or(0), 1) == 0;
  };
  return 2 * std::ranges::count_if(lines, is_sample) > std::ssize(lines) ||
         (!lines.empty() && is_bare(lines, request));
}

/// A header's text is a single word, and its label is no class.
bool has_header(const Records& records, const Request& request) {
  const Header wanted = request.options.table.header;
  if (wanted != Header::automatic || records.labels.empty()) return wanted == Header::yes;
  const std::string& label = records.labels.front();
  return count_words(records.texts.front()) == 1 && !parse_cell(label) &&
         std::ranges::count(records.labels, label) == 1 &&
         (request.schema == nullptr || std::ranges::count(request.schema->classes, label) == 0);
}

Contents read(Source source, const Request& request) {
  const TableOptions& form = request.options.table;
  std::vector<Line> lines = split_lines(utf8_text(source.single_file(), source.name));
  std::erase_if(lines, [&](const Line& line) { return line.number <= form.skip; });
  const bool bare = is_bare(lines, request);
  Records records{.source = source.name};
  for (const Line& line : lines) {
    const std::size_t tab = bare ? std::string_view::npos : line.text.find('\t');
    if (!bare && tab == std::string_view::npos) {
      throw InputError(
          fmt::format("{}, line {}: {} has no tab between a label and a text; mend it, or set "
                      "data.skip if it is a title",
                      source.name, line.number, shown(line.text)));
    }
    records.lines.push_back(line.number);
    records.texts.push_back(field_text(trimmed(line.text.substr(bare ? 0 : tab + 1))));
    if (!bare)
      records.labels.push_back(canonical_word(unquoted(trimmed(line.text.substr(0, tab)))));
  }
  if (!lines.empty() && has_header(records, request)) {
    records.lines.erase(records.lines.begin());
    records.texts.erase(records.texts.begin());
    if (!bare) records.labels.erase(records.labels.begin());
  }
  check_shape(records.size(), 1, source.name);
  return {std::move(records)};
}

}  // namespace

extern const Format labelled_text_format{"labelled-text", recognises, read};

}  // namespace hdxbar
