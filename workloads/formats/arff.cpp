// ARFF, the format of Weka and OpenML. The UEA archive keeps recordings in a relational attribute.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "hdc/error.hpp"
#include "workloads/formats/arff_syntax.hpp"
#include "workloads/formats/arrays.hpp"
#include "workloads/formats/formats.hpp"
#include "workloads/formats/tagged_text.hpp"
#include "workloads/recordings.hpp"
#include "workloads/table/cell.hpp"
#include "workloads/table/grid_records.hpp"

namespace hdxbar {
namespace {

class ArffGrid final : public Grid {
 public:
  ArffGrid(const TaggedText& text, const std::string& name)
      : attributes(arff::parse_attributes(text.header, name)) {
    source = name;
    rows = text.data.size();
    columns = attributes.size();
    is_typed = true;
    values_.reserve(checked_count({rows, columns}, sizeof(double), source));
    bool weighted = false;
    for (const Line& line : text.data) {
      lines.push_back(line.number);
      weighted |= arff::parse_row(line.text, attributes, line_place(source, line), values_);
    }
    if (weighted) notes.push_back(source + ": the weights of its rows were left out");
    for (std::size_t column = 0; column < columns; ++column) {
      names.push_back(attributes[column].name);
      if (attributes[column].type == arff::Type::nominal) categorical.push_back(column);
    }
  }

  std::optional<double> number(std::size_t row, std::size_t column) const override {
    const double value = values_[row * columns + column];
    if (attributes[column].type == arff::Type::numeric || std::isnan(value)) return value;
    return std::nullopt;
  }
  /// Only ? marks a missing value, so a category may be called NA.
  std::string word(std::size_t row, std::size_t column) const override {
    const std::string written = text(row, column);
    const std::string canonical = canonical_word(written);
    return canonical.empty() ? written : canonical;
  }
  std::string text(std::size_t row, std::size_t column) const override {
    const double value = values_[row * columns + column];
    if (std::isnan(value)) return "";
    if (attributes[column].type == arff::Type::numeric) return fmt::format("{}", value);
    return std::string(trimmed(attributes[column].words[static_cast<std::size_t>(value)]));
  }

  std::vector<arff::Attribute> attributes;

 private:
  std::vector<double> values_;
};

/// Each row of the relation is a channel. Missing values at the end only fill a short recording up.
Records arff_recordings(ArffGrid& grid, const Request& request) {
  std::vector<arff::Attribute>& steps = grid.attributes.front().parts;
  const auto is_numeric = [](const auto& step) { return step.type == arff::Type::numeric; };
  require(grid.columns <= 2 && !steps.empty() && std::ranges::all_of(steps, is_numeric),
          grid.source +
              " has a relational attribute, which is read only as a recording: the first "
              "attribute, of numbers, with nothing but the class after it");
  require(grid.columns == 2 || request.labels != LabelUse::required,
          grid.source + " has no labels; name their file in data.train_labels or data.test_labels");
  Recordings recordings;
  for (std::size_t row = 0; row < grid.rows; ++row) {
    const std::string relation = grid.text(row, 0);
    std::vector<std::vector<double>> channels;
    for (const Line& line : split_lines(relation)) {
      checked_count({recordings.values.size() / steps.size() + channels.size() + 1, steps.size()},
                    sizeof(double), grid.source);
      arff::parse_row(line.text, steps, grid.where(row), channels.emplace_back());
    }
    const auto is_padded = [](const auto& values) {
      return values.size() > 1 && std::isnan(values.back());
    };
    while (!channels.empty() && std::ranges::all_of(channels, is_padded)) {
      for (std::vector<double>& values : channels) values.pop_back();
    }
    recordings.add(channels, grid.where(row));
  }
  Records records = recording_records(std::move(recordings), grid.source, request);
  records.lines = grid.lines;
  for (std::size_t row = 0; grid.columns == 2 && row < grid.rows; ++row) {
    records.labels.push_back(grid.word(row, 1));
  }
  return records;
}

bool looks_like_arff(const Source& source, const Request& /*request*/) {
  const std::string tag = first_tag(source.bytes);
  return tag == "@relation" || tag == "@attribute";
}

Contents read_arff(Source source, const Request& request) {
  ArffGrid grid(split_tagged(source.single_file(), source.name, "%"), source.name);
  if (std::ranges::count(grid.attributes, arff::Type::relational, &arff::Attribute::type) > 0) {
    return {arff_recordings(grid, request)};
  }
  // By Weka's custom, the last attribute is the class.
  DataOptions options = request.options;
  if (options.label.empty() && request.schema == nullptr && request.labels != LabelUse::elsewhere &&
      grid.attributes.back().type == arff::Type::nominal &&
      std::ranges::none_of(grid.names, is_label_name) && options.ignore.empty()) {
    options.label = "last";
    grid.notes.push_back(
        fmt::format("{}: the label is {}", grid.source, grid.describe(grid.columns - 1)));
  }
  return {grid_records(grid, {options, request.schema, request.labels})};
}

}  // namespace

const Format arff_format{"arff", "label text ignore categorical", looks_like_arff, read_arff};

}  // namespace hdxbar
