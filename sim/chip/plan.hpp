// A model mapped onto a design: what all chips of that design have in common.
#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "hdc/model.hpp"
#include "models/array/plan.hpp"
#include "models/faults/state.hpp"
#include "models/options.hpp"

namespace hdxbar {

struct ChipPlan {
  const Model* model = nullptr;
  HardwareOptions options;
  /// None if encoding is done in software; two for an item memory and its complement.
  std::vector<ArrayPlan> item_arrays;
  std::optional<ArrayPlan> search_array;

  std::size_t dimensions() const { return dimensions_of(model->encoder); }
  /// The clock period, rounded to whole picoseconds.
  double clock_s() const;
  /// The whole cycles that cover a time; at least one.
  Cycle cycles_for(double time_s) const;
  /// The cycles that the host's bus takes for so many bits.
  Cycle bus_cycles(std::size_t bits) const;
};

/// The time steps that a model's encoder keeps apart: those of a signal's window, or else 1.
std::size_t steps_of(const Model& model);

/// Maps the model, and calibrates the converters' ranges on `samples`, from calibration_samples().
/// The model must outlive the plan. Throws an InputError if it does not fit the design.
ChipPlan plan_chip(const Model& model, const Samples& samples, const HardwareOptions& options);

inline constexpr std::size_t most_calibration_samples = 256;

/// A fixed random choice of training samples, with long texts cut to the size of a query.
Samples calibration_samples(const Samples& train, const ModelOptions& options);

}  // namespace hdxbar
