// From a model's weights to the targets of an array.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "hdc/cascade/cascade.hpp"
#include "hdc/encoders/cosine.hpp"
#include "hdc/matrix.hpp"
#include "models/array/plan.hpp"

namespace hdxbar {

enum class Cells { analog, binary, few_level, bit_sliced };

/// How the associative memory holds the stored vectors.
struct StorageOptions {
  Cells cells = Cells::analog;
  std::size_t levels = 4;  ///< Of a few-level device.
  std::size_t slices = 3;
  double clip = 3;           ///< In root-mean-square weights; 0 for none.
  bool differential = true;  ///< If not, a binary model and its complement are in single devices.
  std::size_t partitions = 1;
};

/// The number of values that a weight can take in such cells; 0 for any.
std::size_t weight_levels(const StorageOptions& storage);

/// Each throws an InputError if the cells cannot hold such weights: a base with codes up to `peak`,
/// or stored vectors with so many levels.
void check_projection(int peak, const ArrayOptions& options);
void check_search(std::size_t dimensions, std::size_t levels, const StorageOptions& storage,
                  const ArrayOptions& options);

/// Rounds standardised features to input codes, and returns the value of one step. `limit` is
/// ArrayPlan::input_limit, at which greater features clip.
float code_features(std::span<const float> standard, int full_input, float limit,
                    std::span<std::int16_t> codes);

/// The base hypervectors in differential pairs, a feature to a row. `features` are training
/// samples, on which the converters are calibrated.
ArrayPlan map_projection(const CosineEncoder& encoder, const Matrix<float>& features,
                         std::size_t input_bits, const ArrayOptions& options);

/// The stored vectors, one to a column. `queries` are encoded training samples.
/// Throws an InputError if the model was not trained for the cells.
ArrayPlan map_search(const Cascade& cascade, const BitMatrix& queries,
                     const StorageOptions& storage, const ArrayOptions& options);

/// A new stored vector for one column.
struct ColumnValues {
  std::size_t column = 0;
  std::span<const float> weights;  ///< In the model's units. They clip where its own would.
  WriteMark mark;
};

/// Changes a plan from map_search(), whose converters keep their range. Returns the devices of
/// those columns whose target is not zero.
std::size_t rewrite_columns(ArrayPlan& plan, std::span<const ColumnValues> columns);

/// The row inputs of a plan from map_search() for one query, which has a plane for each of `bits`.
void search_inputs(const ArrayPlan& plan, std::span<const Word> query, std::size_t bits,
                   std::size_t dimensions, std::span<std::int16_t> inputs);

}  // namespace hdxbar
