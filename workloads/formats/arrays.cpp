#include "workloads/formats/arrays.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "hdc/error.hpp"
#include "hdc/io/files.hpp"
#include "workloads/recordings.hpp"
#include "workloads/table/cell.hpp"
#include "workloads/table/grid_records.hpp"
#include "workloads/text.hpp"

namespace hdxbar {
namespace {

std::string word_at(const Array& array, std::size_t index, std::string_view source) {
  return std::visit(
      [&]<class T>(const std::vector<T>& values) {
        if constexpr (std::is_arithmetic_v<T>) {
          return canonical_word(fmt::format("{}", values[index]));
        } else {
          return canonical_word(trimmed(utf8_text(values[index], source)));
        }
      },
      array.values);
}

class ArrayGrid final : public Grid {
 public:
  ArrayGrid(const Array& array, const std::string& name, bool samples_last)
      : array_(array), strings_(array.get_if<std::string>()), samples_last_(samples_last) {
    source = name;
    if (array.shape.empty() || array.size() == 0) return;
    rows = samples_last ? array.shape.back() : array.shape.front();
    columns = array.size() / rows;
  }

  std::optional<double> number(std::size_t row, std::size_t column) const override {
    if (strings_ != nullptr) return parse_cell(trimmed((*strings_)[index(row, column)]));
    return array_.number(index(row, column));
  }
  std::string word(std::size_t row, std::size_t column) const override {
    return word_at(array_, index(row, column), source);
  }
  std::string text(std::size_t row, std::size_t column) const override {
    if (strings_ == nullptr) return word(row, column);
    return std::string(trimmed(utf8_text((*strings_)[index(row, column)], source)));
  }

 private:
  std::size_t index(std::size_t row, std::size_t column) const {
    return samples_last_ ? column * rows + row : row * columns + column;
  }

  const Array& array_;
  const std::vector<std::string>* strings_;
  bool samples_last_;
};

/// The place of the 1 in each row, as far as the rows are one-hot.
std::vector<std::string> hot_places(const ArrayGrid& grid) {
  std::vector<std::string> labels;
  for (std::size_t row = 0; row < grid.rows; ++row) {
    std::size_t zeros = 0;
    std::size_t hot = grid.columns;
    for (std::size_t column = 0; column < grid.columns; ++column) {
      if (grid.number(row, column) == 0) ++zeros;
      if (grid.number(row, column) == 1) hot = column;
    }
    if (zeros + 1 != grid.columns || hot == grid.columns) break;
    labels.push_back(std::to_string(hot));
  }
  return labels;
}

Records unlabelled_records(const Array& array, const std::string& source, const Request& request,
                           bool samples_last) {
  const std::vector<std::size_t>& shape = array.shape;
  if (shape.size() == 3 && wants_signal(request)) {
    return recording_records(array, source, request, samples_last);
  }
  Records records = grid_records(ArrayGrid(array, source, samples_last), request);
  // Square ones are images.
  if (shape.size() == 3 && request.schema == nullptr && shape[1] != shape[samples_last ? 0 : 2]) {
    records.notes.push_back(fmt::format(
        "{}: each sample of {} x {} is one row of features; if they are recordings of steps and "
        "channels, hdc.encoder = spatio-temporal takes them as such",
        source, shape[samples_last ? 0 : 1], shape[samples_last ? 1 : 2]));
  }
  return records;
}

}  // namespace

bool is_vector(const std::vector<std::size_t>& shape) {
  return !shape.empty() && std::ranges::count(shape, 1) + 1 >= std::ssize(shape);
}

std::size_t checked_count(const std::vector<std::size_t>& shape, std::size_t item_bytes,
                          std::string_view source) {
  double count = 1;  // A double cannot wrap around.
  for (const std::size_t length : shape)
    count = std::min(count * static_cast<double>(length), 0x1p53);
  check_size(static_cast<std::size_t>(std::min(count * static_cast<double>(item_bytes), 0x1p53)),
             source);
  return static_cast<std::size_t>(count);
}

std::vector<std::string> array_labels(const Array& array, std::string_view source) {
  std::vector<std::string> labels;
  if (array.size() <= 1 || is_vector(array.shape)) {
    for (std::size_t i = 0; i < array.size(); ++i) labels.push_back(word_at(array, i, source));
    return labels;
  }
  // Both ways can fit only a square matrix.
  const ArrayGrid by_row(array, std::string(source), false);
  labels = hot_places(by_row);
  if (labels.size() == by_row.rows) return labels;
  const std::size_t sound_rows = labels.size();
  labels = hot_places(ArrayGrid(array, std::string(source), true));
  if (labels.size() == array.shape.back()) return labels;
  throw InputError(
      fmt::format("{}: labels of shape ({}) are neither a vector nor one-hot rows or columns",
                  by_row.where(sound_rows), fmt::join(array.shape, ", ")));
}

void attach_labels(Records& records, std::vector<std::string> labels, std::string_view source) {
  if (labels.size() != records.size()) {
    throw InputError(fmt::format("{} has {} samples, but {} has {} labels", records.source,
                                 records.size(), source, labels.size()));
  }
  records.labels = std::move(labels);
}

Records array_records(const Array& array, const std::string& source, const Request& request) {
  if (array.shape.size() != 2 && request.labels == LabelUse::required) {
    throw InputError(fmt::format(
        "{} is an array of shape ({}) without labels; name their file in data.train_labels or "
        "data.test_labels",
        source, fmt::join(array.shape, ", ")));
  }
  return unlabelled_records(array, source, request, false);
}

Records labelled_records(const Array& array, std::vector<std::string> labels,
                         const std::string& source, const Request& request) {
  const bool samples_last = !array.shape.empty() && array.shape.front() != labels.size() &&
                            array.shape.back() == labels.size();
  Records records =
      unlabelled_records(array, source, request.with(LabelUse::elsewhere), samples_last);
  attach_labels(records, std::move(labels), "its label array");
  return records;
}

}  // namespace hdxbar
