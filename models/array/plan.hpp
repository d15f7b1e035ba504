// What all chips of a design share for one array: the targets, and the converters' range.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <vector>

#include "hdc/matrix.hpp"
#include "hdc/simd/product.hpp"
#include "models/array/layout.hpp"
#include "models/array/periphery.hpp"

namespace hdxbar {

/// The greatest conductance that the grid holds, as a multiple of g_max.
inline constexpr int most_conductance = 4;

/// The latest write of a column.
struct WriteMark {
  double time_s = 0;         ///< The chip's age.
  std::size_t occasion = 0;  ///< Counts from 1, and addresses the programming errors.
  std::size_t writes = 0;    ///< Of this column since the first programming, with this one.
};

struct ArrayPlan {
  ArrayLayout layout;
  PanelMatrix targets;  ///< Signed; a magnitude of `full_target` asks for g_max.
  int full_target = 1;
  int full_input = 1;  ///< The input code that drives a row for the whole read time.
  bool binary_inputs = false;
  float input_limit = 0;  ///< The feature that makes that code; 0 for each sample's greatest.
  /// The model's own units, in which it states scores and projections, per input code and target.
  double model_unit = 1;

  /// What g_min adds to each target of a single device. A pair cancels it.
  double pedestal = 0;
  /// Whether gains come from the totals' products with the flawless ones, and not from magnitudes.
  /// The devices' errors raise magnitudes too, which matters where totals meet a threshold.
  bool unbiased_gains = false;

  std::size_t set_devices = 0;  ///< Whose target is not zero.

  /// The target for a weight of the model, in each copy of the stored vectors. Only of
  /// map_search().
  std::function<float(std::size_t copy, float weight)> target_for;
  /// The columns of one chip's own plan that have been written since its first programming.
  std::map<std::size_t, WriteMark> rewritten;

  // The rest is set by calibrate_plan().

  /// The sum of input codes times targets that makes one level of a converter.
  double level = 1;
  float zero_code = 0;  ///< The code of no current: the middle of the range if it is signed.
  float top_code = 0;
  /// The inputs that a chip reads to calibrate itself, and for each the sums of input codes times
  /// targets that flawless devices would give.
  Matrix<std::int16_t> calibration_inputs;
  Matrix<float> flawless_totals;
  /// For each column, the sum of the magnitudes that the converters should give for those totals.
  std::vector<double> expected_magnitudes;
  ReadCircuit circuit;

  /// Conductances are held as integers, of which this many make g_max. The step is far below the
  /// device noise, and sums on this grid are exact.
  int grid() const {
    constexpr int finest = 8192;
    return full_target > finest ? finest : finest / full_target * full_target;
  }
};

/// Sets the targets, whose shape is the layout's.
void set_targets(ArrayPlan& plan, PanelMatrix targets);

/// Chooses the converters' range with the least squared error, from rounding and clipping, on the
/// tile sums of `inputs`, which come from training data and have rows of even length.
/// If `contenders` is not 0, only that many columns count for each input, those with the greatest
/// totals: a search is decided among them, and their sums are the ones that would clip.
/// Then sizes the circuits of a read.
void calibrate_plan(ArrayPlan& plan, const Matrix<std::int16_t>& inputs, std::size_t contenders,
                    const ArrayOptions& options);

/// Brings what a calibration expects up to date with the targets.
void expect_calibration(ArrayPlan& plan);

}  // namespace hdxbar
