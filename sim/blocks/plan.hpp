// A model mapped onto a design: what all chips of that design have in common. This header is free
// of SystemC.
#pragma once

#include <cstddef>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "hdc/model.hpp"
#include "models/options.hpp"

namespace hdxbar {

struct LearningState;

namespace hw {
class BlockFactory;
class Design;
}  // namespace hw

/// The totals that a matrix unit gives, as the block after it must know them.
struct TotalsFormat {
  std::size_t columns = 0;
  std::size_t bits = 0;
  bool is_signed = true;
  bool exact = true;  ///< If not, totals are real numbers that `bits` only prices.
  Compensation gains = Compensation::none;
  double unit = 1;  ///< One step of a total, in the model's units of a projection or a score.
  /// If not 0, so many columns stream out at a time, and the next block must take them as they
  /// come.
  std::size_t streamed = 0;
};

/// One stage of a progressive search, or the whole of any other.
struct PassPlan {
  Range dimensions;  ///< That it adds to the query.
  // Of its banks.
  TotalsFormat projections;
  TotalsFormat scores;
};

struct ChipPlan {
  /// The model that the chip holds. It is the given one unless the design needs one of its own.
  const Model* model = nullptr;
  HardwareOptions options;
  TotalsFormat projections;      ///< Of the item memory, if that is a matrix.
  TotalsFormat scores;           ///< Of the associative memory.
  std::vector<PassPlan> passes;  ///< The two formats above hold the totals of all of them.
  float input_limit = 0;         ///< See ArrayPlan.
  bool stores_phases = true;     ///< If not, a counter gives the cosine encoder its phases.
  /// What the design has chosen for itself, by name.
  std::vector<std::pair<std::string, std::size_t>> choices;
  std::shared_ptr<const hw::Design> design;
  std::shared_ptr<const hw::BlockFactory> blocks;  ///< A user's own; may be null.
  /// If set, this is the plan of one chip that learns. Each simulation changes the state.
  std::shared_ptr<LearningState> learning;
  std::size_t factors = 0;  ///< Of a factorizer.

  QueryCode query_code() const { return model->encoder.shape().code; }
  std::size_t dimensions() const { return dimensions_of(model->encoder); }
  double clock_s() const { return clock_period_s(options); }
};

/// The time steps that a model's encoder keeps apart: those of a signal's window, or else 1.
inline std::size_t steps_of(const Model& model) {
  return model.encoder.shape().input == SampleKind::signal ? model.schema.window : 1;
}

}  // namespace hdxbar
