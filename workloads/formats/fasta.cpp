// FASTA: a line that begins with >, then a sequence on any number of lines. The label is a part of
// the first line.
#include <fmt/format.h>

#include <algorithm>
#include <charconv>

#include "hdc/error.hpp"
#include "workloads/formats/formats.hpp"
#include "workloads/formats/tagged_text.hpp"
#include "workloads/schema.hpp"
#include "workloads/table/cell.hpp"

namespace hdxbar {
namespace {

constexpr std::string_view field_ends = " \t|";

/// The part of a header that `choice` names: a field by its number, first or last; all but the
/// first field; or the value of a field such as key=value. Empty if there is none.
std::string_view header_part(std::string_view header, std::string_view choice) {
  const std::vector<std::string_view> fields = split_words(header, field_ends);
  if (fields.empty()) return "";
  if (choice == "description") {
    return fields.size() < 2 ? "" : std::string_view(fields[1].begin(), header.end());
  }
  std::size_t number = choice == "last" ? fields.size() : 0;
  if (choice == "first") number = 1;
  std::from_chars(choice.begin(), choice.end(), number);
  if (number > 0) return number <= fields.size() ? fields[number - 1] : "";
  for (const std::string_view field : split_words(header, " \t|;[]")) {
    if (lower_case(field).starts_with(fmt::format("{}=", choice))) {
      return field.substr(choice.size() + 1);
    }
  }
  return "";
}

std::vector<std::string> header_labels(std::span<const std::string_view> headers,
                                       std::string_view choice) {
  std::vector<std::string> labels;
  for (const std::string_view header : headers) {
    labels.push_back(canonical_word(header_part(header, choice)));
  }
  return labels;
}

/// Every header has one, and they recur; or they are mostly the classes of the model.
bool could_be_classes(const std::vector<std::string>& labels, const Schema* schema) {
  if (schema != nullptr) {
    return 2 * std::ranges::count(places_in(schema->classes, labels), no_label) <
           std::ssize(labels);
  }
  const std::size_t distinct = sorted_distinct(labels).size();
  return std::ranges::count(labels, "") == 0 && distinct >= 2 && 2 * distinct <= labels.size();
}

/// The value of data.label that alone fits, or an empty string.
std::string find_label_part(std::span<const std::string_view> headers, const Schema* schema) {
  for (const char* key : {"label", "class", "target"}) {
    if (!header_part(headers.front(), key).empty()) return key;
  }
  constexpr int most_fields = 8;
  std::vector<std::string> found;
  for (int field = 1; field <= most_fields; ++field) {
    const std::string number = std::to_string(field);
    if (could_be_classes(header_labels(headers, number), schema)) found.push_back(number);
  }
  // A name of several words, such as Homo sapiens, is one label. Fields between bars are several.
  const bool is_one_name = !header_part(headers.front(), "description").contains('|');
  if (is_one_name && (found.empty() || found.front() != "1") &&
      could_be_classes(header_labels(headers, "description"), schema)) {
    return "description";
  }
  return found.size() == 1 ? found.front() : "";
}

void label_sequences(Records& records, std::span<const std::string_view> headers,
                     const Request& request) {
  std::string choice = lower_case(request.options.label);
  if (choice.empty()) choice = find_label_part(headers, request.schema);
  std::vector<std::string> labels = header_labels(headers, choice);
  if (choice.empty() || std::ranges::all_of(labels, &std::string::empty)) {
    if (request.labels == LabelUse::optional) return;
    throw InputError(fmt::format(
        "{}: no part of headers such as {} is clearly the label; set data.label to a field's "
        "number, first, last, description or the key of key=value, or name a file of labels in "
        "data.train_labels",
        records.source, shown(headers.front())));
  }
  records.notes.push_back(fmt::format("{}: the label of the header {} is {} (see data.label)",
                                      records.source, shown(headers.front()), shown(labels[0])));
  records.labels = std::move(labels);
}

void add_residues(const Line& line, Records& records) {
  for (const char letter : line.text) {
    if (letter == ' ' || letter == '\t') continue;
    const bool is_residue = (letter >= 'A' && letter <= 'Z') || (letter >= 'a' && letter <= 'z') ||
                            letter == '*' || letter == '-' || letter == '.';
    if (!is_residue || records.texts.empty()) {
      throw InputError(fmt::format("{}: {} is not a part of a sequence under a line with >",
                                   line_place(records.source, line), shown(line.text)));
    }
    records.texts.back() += letter;
  }
}

/// A table may begin with a class such as >50K, but its next line is not made of letters alone.
bool looks_like_fasta(const Source& source, const Request& /*request*/) {
  std::vector<Line> lines = split_lines(without_mark(source.bytes), 50);
  std::erase_if(lines, [](const Line& line) { return line.text.starts_with(';'); });
  if (lines.empty() || !trimmed(lines.front().text).starts_with('>')) return false;
  const auto sequence = std::ranges::find_if(
      lines, [](const Line& line) { return !trimmed(line.text).starts_with('>'); });
  return sequence != lines.end() &&
         trimmed(sequence->text).find_first_of(",;\t") == std::string_view::npos;
}

Contents read_fasta(Source source, const Request& request) {
  Records records{.source = source.name};
  std::vector<std::string_view> headers;
  for (Line line : split_lines(utf8_text(source.single_file(), source.name))) {
    line.text = trimmed(line.text);
    if (line.text.starts_with('>')) {
      headers.push_back(trimmed(line.text.substr(1)));
      records.lines.push_back(line.number);
      records.texts.emplace_back();
    } else if (!line.text.starts_with(';')) {
      add_residues(line, records);
    }
  }
  check_shape(records.size(), 1, source.name);
  if (const auto empty = std::ranges::find(records.texts, ""); empty != records.texts.end()) {
    throw InputError(fmt::format("{}, line {}: the header has no sequence after it", source.name,
                                 records.lines[empty - records.texts.begin()]));
  }
  if (request.labels != LabelUse::elsewhere) label_sequences(records, headers, request);
  return {std::move(records)};
}

}  // namespace

const Format fasta_format{"fasta", "label", looks_like_fasta, read_fasta};

}  // namespace hdxbar
