// What a reader makes of a file, before classes are numbered, gaps filled and categories encoded.
#pragma once

#include <cstddef>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "hdc/outliers.hpp"
#include "hdc/samples.hpp"
#include "workloads/options.hpp"

namespace hdxbar {

inline constexpr std::size_t most_samples = 100'000'000;
inline constexpr std::size_t most_features = 1'000'000;
inline constexpr std::size_t most_values = 1'000'000'000;  ///< Samples times features.

/// Throws an InputError that names `source` if a matrix of this shape is past the limits.
void check_shape(std::size_t rows, std::size_t features, std::string_view source);

struct Records {
  std::string source;
  std::vector<std::size_t> lines;  ///< One per record, or none if the source has no lines.

  Matrix<float> numbers;           ///< Less the `origins`; NaN where a value is missing.
  std::vector<double> origins;     ///< One per column of `numbers`, or none.
  std::vector<Fence> fences;       ///< Likewise. Beyond them, values are wild.
  std::vector<std::string> names;  ///< One per column of `numbers`, or none.
  /// The cells of the categorical columns, by their place in `numbers`. Empty where missing.
  std::map<std::size_t, std::vector<std::string>> words;
  /// If the records are recordings, a row of `numbers` is a time step. These are then the first row
  /// of each, and the number of all.
  std::vector<std::size_t> starts;
  std::vector<std::string> texts;  ///< Instead of `numbers`.
  std::string text_name;

  std::vector<std::string> labels;  ///< One per record, empty where missing; or none.
  std::string label_name;
  std::size_t label_column = 0;

  std::vector<std::string> notes;

  std::size_t size() const {
    if (holds_recordings()) return starts.size() - 1;
    return texts.empty() ? numbers.rows() : texts.size();
  }
  bool holds_recordings() const { return !starts.empty(); }
  /// Whether a cell of `numbers` is there, and is not wild.
  bool is_ordinary(std::size_t row, std::size_t column) const {
    const float value = numbers(row, column);
    const Fence fence = fences.empty() ? Fence() : fences[column];
    return value >= fence.low && value <= fence.high;
  }
  /// "feature 3" or "feature 'width'", for a message.
  std::string describe(std::size_t column) const;
};

/// All that a file or a named set holds.
struct Contents {
  Records records;
  std::optional<Records> test;  ///< If it keeps its test samples apart,
  std::optional<Split> split;   ///< or if it says which of `records` they are.
};

enum class LabelUse {
  required,
  optional,   ///< Read if they are there.
  elsewhere,  ///< They come from another file or array, so every column is a feature.
};

/// What a reader is asked for.
struct Request {
  const DataOptions& options;
  const Schema* schema = nullptr;  ///< If there is one, the columns are brought into its order.
  LabelUse labels = LabelUse::required;

  Request with(LabelUse use) const { return {options, schema, use}; }
};

}  // namespace hdxbar
