#include "workloads/schema.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <set>
#include <unordered_map>

#include "hdc/error.hpp"
#include "workloads/recordings.hpp"
#include "workloads/table/cell.hpp"

namespace hdxbar {
namespace {

void learn_means(const Records& records, std::span<const std::size_t> rows,
                 std::vector<Column>& columns) {
  std::vector<double> sums(columns.size());
  std::vector<double> counts(columns.size());
  for (const std::size_t row : rows) {
    for (std::size_t i = 0; i < columns.size(); ++i) {
      if (!records.is_ordinary(row, i)) continue;
      sums[i] += records.numbers(row, i);
      ++counts[i];
    }
  }
  for (std::size_t i = 0; i < columns.size(); ++i) {
    columns[i].fill = static_cast<float>(sums[i] / std::max(counts[i], 1.0));
  }
}

void learn_categories(const std::vector<std::string>& cells, std::span<const std::size_t> rows,
                      Column& column) {
  std::vector<std::string> words;
  words.reserve(rows.size());
  for (const std::size_t row : rows) words.push_back(cells[row]);
  column.origin = 0;
  column.categories = sorted_distinct(words);
  if (column.categories.empty()) column.categories = {"?"};  // Every cell is missing.
  std::vector<std::size_t> counts(column.categories.size());
  for (const Label place : places_in(column.categories, words)) {
    if (place != no_label) ++counts[place];
  }
  column.fill = static_cast<float>(std::ranges::max_element(counts) - counts.begin());
}

std::size_t fill_gaps(Records& records, const Schema& schema) {
  std::size_t filled = 0;
  for (std::size_t row = 0; row < records.numbers.rows(); ++row) {
    for (std::size_t i = 0; i < schema.columns.size(); ++i) {
      float& number = records.numbers(row, i);
      if (!std::isnan(number)) continue;
      number = schema.columns[i].fill;
      ++filled;
    }
  }
  return filled;
}

/// One 0/1 feature for each category. A category that training did not see sets none of them.
Matrix<float> expand_categories(Records& records, const Schema& schema) {
  std::size_t width = 0;
  for (const Column& column : schema.columns)
    width += std::max<std::size_t>(column.categories.size(), 1);
  check_shape(records.numbers.rows(), width, records.source);
  Matrix<float> features(records.numbers.rows(), width);
  std::size_t first = 0;
  std::size_t unseen = 0;
  for (std::size_t i = 0; i < schema.columns.size(); ++i) {
    const Column& column = schema.columns[i];
    if (column.categories.empty()) {
      for (std::size_t row = 0; row < features.rows(); ++row) {
        features(row, first) = records.numbers(row, i);
      }
      ++first;
      continue;
    }
    const std::vector<std::string>& words = records.words.at(i);
    const std::vector<Label> places = places_in(column.categories, words);
    for (std::size_t row = 0; row < features.rows(); ++row) {
      const float place = words[row].empty() ? column.fill : static_cast<float>(places[row]);
      if (place >= 0 && place < static_cast<float>(column.categories.size())) {
        features(row, first + static_cast<std::size_t>(place)) = 1;
      } else {
        ++unseen;
      }
    }
    first += column.categories.size();
  }
  if (unseen > 0) {
    records.notes.push_back(fmt::format("{}: {} cell(s) hold a category that training did not see",
                                        records.source, unseen));
  }
  return features;
}

}  // namespace

std::vector<std::size_t> all_rows(std::size_t begin, std::size_t end) {
  std::vector<std::size_t> rows(end - begin);
  std::ranges::iota(rows, begin);
  return rows;
}

std::vector<std::string> sorted_distinct(std::span<const std::string> words) {
  std::set<std::pair<double, std::string_view>> ordered;
  for (const std::string& word : words) {
    const double number = parse_cell(word).value_or(NAN);
    if (!word.empty()) ordered.emplace(std::isnan(number) ? INFINITY : number, word);
  }
  std::vector<std::string> distinct;
  distinct.reserve(ordered.size());
  for (const auto& [number, word] : ordered) distinct.emplace_back(word);
  return distinct;
}

std::vector<Label> places_in(std::span<const std::string> known,
                             std::span<const std::string> words) {
  std::unordered_map<std::string_view, Label> place_of;
  for (std::size_t i = 0; i < known.size(); ++i) place_of.emplace(known[i], static_cast<Label>(i));
  std::vector<Label> places;
  places.reserve(words.size());
  for (const std::string& word : words) {
    const auto found = place_of.find(word);
    places.push_back(found == place_of.end() ? no_label : found->second);
  }
  return places;
}

Schema learn_schema(const Records& records, std::span<const std::size_t> rows,
                    const DataOptions& options) {
  Schema schema{.label_name = records.label_name, .label_column = records.label_column};
  schema.classes = sorted_distinct(records.labels);
  if (!records.texts.empty()) {
    schema.kind = SampleKind::text;
    schema.text_name = records.text_name;
    return schema;
  }
  if (options.window > 0) {
    schema.kind = SampleKind::signal;
    schema.window = options.window;
    schema.stride = options.stride;
  }
  std::vector<std::size_t> steps;
  if (records.holds_recordings()) {
    schema.kind = SampleKind::signal;
    schema.window = sample_steps(records, rows, options);
    rows = steps = steps_of(records, rows);
  }
  schema.columns.resize(records.numbers.columns());
  for (std::size_t i = 0; i < records.names.size(); ++i) schema.columns[i].name = records.names[i];
  for (std::size_t i = 0; i < records.origins.size(); ++i) {
    schema.columns[i].origin = records.origins[i];
  }
  learn_means(records, rows, schema.columns);
  for (const auto& [i, cells] : records.words) learn_categories(cells, rows, schema.columns[i]);
  return schema;
}

Schema schema_for_test(const Records& train, const Request& request) {
  if (request.schema != nullptr) return *request.schema;
  return learn_schema(train, all_rows(0, train.size()), request.options);
}

EncodedRecords encode_records(Records& records, const Schema& schema) {
  if (records.texts.empty() == (schema.kind == SampleKind::text)) {
    throw InputError(fmt::format("{} holds {}, but the training data does not", records.source,
                                 records.texts.empty() ? "numbers" : "texts"));
  }
  if (records.numbers.columns() != schema.columns.size()) {
    throw InputError(fmt::format("{} has {} features, but the training data has {}", records.source,
                                 records.numbers.columns(), schema.columns.size()));
  }
  EncodedRecords encoded{.missing_filled = fill_gaps(records, schema)};
  encoded.samples.labels = places_in(schema.classes, records.labels);
  encoded.samples.features =
      records.words.empty() ? std::move(records.numbers) : expand_categories(records, schema);
  encoded.samples.texts = std::move(records.texts);
  return encoded;
}

}  // namespace hdxbar
