// Samples as the engine takes them, and the description of the input that a model was made for.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "hdc/matrix.hpp"

namespace hdxbar {

/// An index into Schema::classes.
using Label = std::int32_t;

inline constexpr std::size_t most_classes = 10'000;

enum class SampleKind {
  features,  ///< A row of numbers.
  text,      ///< A UTF-8 string.
  signal,    ///< A window of time steps, oldest first, each with one number per column.
};

/// One input column of a table.
struct Column {
  std::string name;                     ///< Empty where the file has no header.
  std::vector<std::string> categories;  ///< If any, the column becomes one 0/1 feature for each.
  float fill = 0;                       ///< Stands in for a missing number, less the origin.
  /// Taken off each number before it becomes a float. It is 0 unless a large offset would cost the
  /// column its precision.
  double origin = 0;

  bool operator==(const Column&) const = default;
};

/// What training found out about the input. It is saved with a model, and new files are read by it.
struct Schema {
  SampleKind kind = SampleKind::features;
  std::vector<Column> columns;   ///< Without the label; none for text.
  std::string label_name;        ///< Empty where the file has no header.
  std::size_t label_column = 0;  ///< The label's place among the training file's columns, from 0.
  std::size_t window = 1;        ///< Time steps in a signal sample.
  std::size_t stride = 1;        ///< Rows of the file from one time step to the next.
  std::vector<std::string> classes;
  std::string text_name;  ///< Of the column that held the texts, if it had a name.

  bool operator==(const Schema&) const = default;
};

/// Features are held less their columns' origins; see hdc/origins.hpp.
struct Samples {
  Matrix<float> features;          ///< A row of finite numbers per sample, unless they are texts.
  std::vector<std::string> texts;  ///< A string per sample, if they are texts.
  std::vector<Label> labels;       ///< One per sample, or none where they are not known.

  std::size_t size() const { return texts.empty() ? features.rows() : texts.size(); }
  bool operator==(const Samples&) const = default;
};

/// The samples at `indices`, in that order.
Samples select(const Samples& samples, std::span<const std::size_t> indices);

class RandomStream;

struct Split {
  std::vector<std::size_t> kept;
  std::vector<std::size_t> held_out;
};

/// Holds out about `share` of each class, but never a class's last sample. Both lists ascend.
Split stratified_split(std::span<const Label> labels, double share, const RandomStream& random);

/// The share of places in which two lists of the same length agree.
double agreement(std::span<const Label> first, std::span<const Label> second);

}  // namespace hdxbar
