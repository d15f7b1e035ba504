#include "workloads/table/table.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "hdc/error.hpp"
#include "hdc/parallel.hpp"
#include "workloads/source.hpp"
#include "workloads/table/cell.hpp"
#include "workloads/table/fields.hpp"
#include "workloads/table/heading.hpp"

namespace hdxbar {

Table::Table(std::string name, std::string bytes, const TableOptions& options)
    : bytes_(std::move(bytes)) {
  source = std::move(name);
  check_size(bytes_.size(), source);  // Which also keeps every offset within a Span.
  std::vector<Line> all = split_lines(utf8_text(bytes_, source));
  std::erase_if(all, [&](const Line& line) { return line.number <= options.skip; });
  const Sample sample = sample_table(all, options.separator);
  if (sample.rows.empty()) throw InputError(fmt::format("{} has no rows of data", source));

  Heading heading = find_heading(sample, all, options.header, source);
  names = std::move(heading.names);
  if (!heading.titles.empty()) notes.push_back(title_note(source, heading.titles));
  std::erase_if(all, [](const Line& line) { return is_comment(line.text); });
  std::vector<Line> records = join_records(all, sample.separator);
  std::erase_if(records, [&](const Line& line) { return line.number < heading.data_line; });
  read_rows(records, sample);
  check_rows(sample);
  if (!names.empty()) names.resize(columns);
  mark_ = options.decimal;
  if (mark_ == DecimalMark::automatic) mark_ = find_decimal_mark(sample.separator);
}

void Table::read_rows(const std::vector<Line>& records, const Sample& sample) {
  std::vector<Row> read(records.size());
  parallel_blocks(records.size(), 128, [&](Range block) {
    std::vector<std::string_view> fields;
    for (std::size_t i = block.begin; i < block.end; ++i) {
      split_fields(records[i].text, sample.separator, fields);
      if (records[i].text.starts_with('#') && fields.size() == 1 && sample.width > 1) continue;
      read[i] = {std::vector<Span>(filled_width(fields)), fields.size()};
      for (std::size_t j = 0; j < read[i].cells.size(); ++j) {
        read[i].cells[j] = {static_cast<std::uint32_t>(fields[j].data() - bytes_.data()),
                            static_cast<std::uint32_t>(fields[j].size())};
      }
    }
  });
  for (std::size_t i = 0; i < read.size(); ++i) {
    if (!read[i].cells.empty()) lines.push_back(records[i].number);
  }
  std::erase_if(read, [](const Row& row) { return row.cells.empty(); });
  rows_ = std::move(read);
  rows = rows_.size();
  if (rows == 0) {
    throw InputError(fmt::format(
        "{} has no rows of data below its header; if that is a row, set data.header to no",
        source));
  }
}

void Table::check_rows(const Sample& sample) {
  columns = names.size();
  for (const Row& row : rows_) {
    if (names.empty() && row.fields == sample.fields) columns = std::max(columns, row.cells.size());
  }
  columns = std::max(columns, sample.width);
  const bool has_quotes = bytes_.contains('"');
  for (std::size_t row = 0; row < rows; ++row) {
    const auto& [cells, fields] = rows_[row];
    for (std::size_t column = 0; has_quotes && column < cells.size(); ++column) {
      if (const std::string_view cell = field(row, column); cell.rfind('"') == 0) {
        throw InputError(fmt::format("{}: the quote in {} is not closed", where(row), shown(cell)));
      }
    }
    if (cells.size() == columns || (cells.size() < columns && fields == sample.fields)) continue;
    throw InputError(fmt::format(
        "{}: found {} field(s) where the table has {}; mend the line{}", where(row),
        cells.size() > columns || fields == columns ? cells.size() : fields, columns,
        row < 20 ? ", or set data.skip if it is above the table, or data.separator" : ""));
  }
}

DecimalMark Table::find_decimal_mark(char separator) const {
  const bool commas_in_cells = bytes_.contains(separator == ',' ? '"' : ',');
  if (!commas_in_cells && separator != ';') return DecimalMark::point;
  DecimalEvidence evidence;
  std::string doubt;
  for (std::size_t row = 0; row < rows; ++row) {
    for (std::size_t column = 0; column < rows_[row].cells.size(); ++column) {
      const std::string_view cell = unquoted(field(row, column));
      if (evidence.add(cell) && doubt.empty()) doubt = where(row) + ": " + shown(cell);
    }
  }
  const DecimalMark mark = evidence.verdict(separator == ';');
  if (mark != DecimalMark::automatic) return mark;
  throw InputError(doubt + " may have decimals or thousands; set data.decimal to point or comma");
}

std::string_view Table::field(std::size_t row, std::size_t column) const {
  const std::vector<Span>& cells = rows_[row].cells;
  if (column >= cells.size()) return "";
  return {bytes_.data() + cells[column].begin, cells[column].size};
}

std::optional<double> Table::number(std::size_t row, std::size_t column) const {
  return parse_cell(unquoted(field(row, column)), mark_);
}

std::string Table::word(std::size_t row, std::size_t column) const {
  return canonical_word(text(row, column), mark_);
}

std::string Table::text(std::size_t row, std::size_t column) const {
  return field_text(field(row, column));
}

Table read_table(const std::filesystem::path& path, const TableOptions& options) {
  Source source = open_source(path);
  return {source.name, std::move(source.single_file()), options};
}

}  // namespace hdxbar
