#include "workloads/formats/arrays.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "hdc/error.hpp"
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

}  // namespace

bool is_vector(const Array& array) {
  return !array.shape.empty() && std::ranges::max(array.shape) == array.size();
}

std::vector<std::string> array_labels(const Array& array, std::string_view source) {
  std::vector<std::string> labels;
  if (array.size() <= 1 || is_vector(array)) {
    for (std::size_t i = 0; i < array.size(); ++i) labels.push_back(word_at(array, i, source));
    return labels;
  }
  const ArrayGrid grid(array, std::string(source), false);
  for (std::size_t row = 0; row < grid.rows; ++row) {
    std::size_t zeros = 0;
    for (std::size_t column = 0; column < grid.columns; ++column) {
      if (grid.number(row, column) == 0) ++zeros;
      if (grid.number(row, column) == 1) labels.push_back(std::to_string(column));
    }
    if (zeros + 1 != grid.columns || labels.size() != row + 1) {
      throw InputError(fmt::format("{}: labels of shape ({}) are neither a vector nor one-hot rows",
                                   grid.where(row), fmt::join(array.shape, ", ")));
    }
  }
  return labels;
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
  return grid_records(ArrayGrid(array, source, false), request);
}

Records labelled_records(const Array& array, std::vector<std::string> labels,
                         const std::string& source, const Request& request) {
  const bool samples_last = !array.shape.empty() && array.shape.front() != labels.size() &&
                            array.shape.back() == labels.size();
  Records records =
      grid_records(ArrayGrid(array, source, samples_last), request.with(LabelUse::elsewhere));
  attach_labels(records, std::move(labels), "its label array");
  return records;
}

}  // namespace hdxbar
