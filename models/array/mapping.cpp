#include "models/array/mapping.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <vector>

#include "hdc/algebra/packed.hpp"
#include "hdc/error.hpp"
#include "hdc/parallel.hpp"

namespace hdxbar {
namespace {

constexpr int analog_full_target = 8192;
constexpr std::size_t search_contenders = 4;

/// The magnitude at which real weights reach g_max. Vectors of zeros, which wait for a class to be
/// learnt, have no part in it.
float full_weight(const Matrix<float>& weights, double clip) {
  double square = 0;
  float greatest = 0;
  std::size_t used = 0;
  for (std::size_t row = 0; row < weights.rows(); ++row) {
    const double before = square;
    for (const float weight : weights.row(row)) {
      square += static_cast<double>(weight) * weight;
      greatest = std::max(greatest, std::abs(weight));
    }
    used += square > before ? weights.columns() : 0;
  }
  if (greatest == 0) return 1;
  const double rms = std::sqrt(square / static_cast<double>(used));
  return clip == 0 ? greatest : std::min(greatest, static_cast<float>(clip * rms));
}

/// Refuses `steps` of conductance above 0 if the device cannot be programmed to so many.
void check_states(std::size_t steps, const DeviceOptions& device, std::string_view remedy) {
  if (device.states != 0 && steps >= device.states) {
    throw InputError(
        fmt::format("the device has only {} states (device.states); {}", device.states, remedy));
  }
}

/// The target that asks for g_max in the associative memory.
int full_search_target(std::size_t levels, const StorageOptions& storage) {
  if (levels == 0) return analog_full_target;
  if (storage.cells == Cells::bit_sliced) return 1;
  const int gaps = static_cast<int>(levels) - 1;
  return gaps % 2 == 0 ? gaps / 2 : gaps;
}

/// Puts the targets for one stored vector into a column of a panel.
template <class Target>
void put_targets(std::span<const float> weights, const Target& target_of, Matrix<float>& panel,
                 std::size_t column) {
  for (std::size_t row = 0, copy = 0; row < panel.rows(); ++copy) {
    for (const float weight : weights) panel(row++, column) = target_of(copy, weight);
  }
}

/// Fills the plan's targets with `target_of(copy, weight)` for each copy of the weights.
template <class Target>
void write_targets(ArrayPlan& plan, const Matrix<float>& weights, const Target& target_of) {
  const ArrayLayout& layout = plan.layout;
  PanelMatrix all(layout.rows, layout.columns);
  parallel_for(all.panels(), [&](std::size_t panel) {
    const Range columns = block_of(panel, panel_columns, layout.columns);
    Matrix<float> targets(layout.rows, panel_columns);
    for (std::size_t column = columns.begin; column < columns.end; ++column) {
      put_targets(weights.row(column), target_of, targets, column - columns.begin);
    }
    all.write(panel, 0, targets.values(), 1);
  });
  set_targets(plan, std::move(all));
  plan.target_for = target_of;
}

}  // namespace

std::size_t weight_levels(const StorageOptions& storage) {
  switch (storage.cells) {
    case Cells::binary:
      return 2;
    case Cells::few_level:
      return 2 * storage.levels - 1;
    case Cells::bit_sliced:
      return (std::size_t{2} << storage.slices) - 1;
    default:
      return 0;
  }
}

void check_projection(int peak, const ArrayOptions& options) {
  check_states(peak, options.device,
               "the cosine encoder needs analog cells, so set hdc.encoder = id-level or "
               "chip.encoder = software");
}

void check_search(std::size_t dimensions, std::size_t levels, const StorageOptions& storage,
                  const ArrayOptions& options) {
  const std::size_t wanted = weight_levels(storage);
  if (wanted != 0 && wanted != levels) {
    throw InputError(fmt::format(
        "chip.weights asks for weights with {} levels, but the model has {}; train it with the "
        "same chip.weights",
        wanted, levels == 0 ? "real ones" : std::to_string(levels)));
  }
  if (!storage.differential && levels != 2) {
    throw InputError("chip.differential = false needs chip.weights = binary");
  }
  const std::size_t tiles = divide_up(dimensions, options.tile_rows);
  if (storage.partitions > tiles) {
    throw InputError(fmt::format(
        "chip.partitions is {}, but a stored vector spans only {} tiles; lower it, or array.rows",
        storage.partitions, tiles));
  }
  check_states(full_search_target(levels, storage), options.device,
               "set chip.weights = binary or bit-sliced");
}

float code_features(std::span<const float> standard, int full_input, float limit,
                    std::span<std::int16_t> codes) {
  if (limit == 0) return quantise(standard, full_input, codes);
  const float step = limit / static_cast<float>(full_input);
  std::ranges::transform(standard, codes.begin(), [&](float value) {
    return static_cast<std::int16_t>(std::lrint(std::clamp(value, -limit, limit) / step));
  });
  return step;
}

ArrayPlan map_projection(const CosineEncoder& encoder, const Matrix<float>& features,
                         std::size_t input_bits, const ArrayOptions& options) {
  const PanelMatrix& base = encoder.base;
  ArrayPlan plan{
      .layout = lay_out(base.rows(), base.columns(), std::vector{1.0F}, true, 1, options),
      .full_input = full_code(input_bits),
      .model_unit = encoder.gain};
  set_targets(plan, base);
  plan.full_target = std::max(1, base.peak());
  check_projection(plan.full_target, options);

  Matrix<std::int16_t> inputs(features.rows(), round_up(base.rows(), 2));
  Matrix<float> standard(features.rows(), base.rows());
  for (std::size_t sample = 0; sample < features.rows(); ++sample)
    standardise(encoder, features.row(sample), standard.row(sample));
  if (options.input_range > 0) {
    const std::span<const float> all = standard.values();
    const double squares = std::inner_product(all.begin(), all.end(), all.begin(), 0.0);
    plan.input_limit = static_cast<float>(options.input_range *
                                          std::sqrt(squares / static_cast<double>(all.size())));
  }
  for (std::size_t sample = 0; sample < features.rows(); ++sample)
    code_features(standard.row(sample), plan.full_input, plan.input_limit, inputs.row(sample));
  calibrate_plan(plan, inputs, 0, options);
  return plan;
}

ArrayPlan map_search(const Cascade& cascade, const BitMatrix& queries,
                     const StorageOptions& storage, const ArrayOptions& options) {
  check_search(cascade.weights.columns(), cascade.levels, storage, options);
  const Matrix<float>& weights = cascade.weights;
  const QueryCode& code = queries.code();
  require(code.bits == 1 || storage.differential,
          "single devices take queries of one bit; set chip.differential = true or "
          "chip.query_bits = 1");
  ArrayPlan plan{.full_input = code.full(), .binary_inputs = code.bits == 1};
  const auto lay_out_copies = [&](const std::vector<float>& significances, bool differential) {
    plan.layout = lay_out(weights.columns(), weights.rows(), significances, differential,
                          storage.partitions, options);
  };

  if (cascade.unipolar) {
    lay_out_copies({1}, false);
    write_targets(plan, weights,
                  [](std::size_t /*copy*/, float weight) { return weight > 0 ? 1.0F : 0.0F; });
  } else if (!storage.differential) {
    // The two copies count the bits that agree, and each of those is worth 2 in a dot product.
    lay_out_copies({1, 1}, false);
    plan.model_unit = 2;
    write_targets(plan, weights, [](std::size_t copy, float weight) {
      return (weight > 0) == (copy == 0) ? 1.0F : 0.0F;
    });
  } else if (storage.cells == Cells::bit_sliced) {
    std::vector<float> significances(storage.slices);
    std::ranges::generate(significances, [next = 0.5F]() mutable { return next *= 2; });
    lay_out_copies(significances, true);
    const float steps = 2 * significances.back() - 1;
    plan.model_unit = 1 / steps;
    write_targets(plan, weights, [steps](std::size_t slice, float weight) {
      const long magnitude = std::lrint(std::min(std::abs(weight), 1.0F) * steps);
      return std::copysign(static_cast<float>((magnitude >> slice) & 1), weight);
    });
  } else {
    lay_out_copies({1}, true);
    const float full = cascade.levels == 0 ? full_weight(weights, storage.clip) : 1;
    plan.full_target = full_search_target(cascade.levels, storage);
    plan.model_unit = full / static_cast<double>(plan.full_target);
    const auto top = static_cast<float>(plan.full_target);
    write_targets(plan, weights, [full, top](std::size_t /*copy*/, float weight) {
      return std::clamp(weight / full, -1.0F, 1.0F) * top;
    });
  }
  plan.model_unit *= code.step;

  Matrix<std::int16_t> inputs(queries.rows(), round_up(plan.layout.rows, 2));
  for (std::size_t sample = 0; sample < queries.rows(); ++sample) {
    search_inputs(plan, queries.row(sample), code.bits, weights.columns(), inputs.row(sample));
  }
  calibrate_plan(plan, inputs, search_contenders, options);
  return plan;
}

std::size_t rewrite_columns(ArrayPlan& plan, std::span<const ColumnValues> columns) {
  std::size_t set = 0;
  Matrix<float> targets(plan.layout.rows, panel_columns);
  for (std::size_t next = 0; next < columns.size();) {
    const std::size_t panel = columns[next].column / panel_columns;
    plan.targets.read(panel, 0, targets.values(), 1);
    for (; next < columns.size() && columns[next].column / panel_columns == panel; ++next) {
      const auto& [column, weights, mark] = columns[next];
      put_targets(weights, plan.target_for, targets, column % panel_columns);
      for (std::size_t row = 0; row < targets.rows(); ++row) {
        set += std::abs(targets(row, column % panel_columns)) > 0.5F ? 1 : 0;
      }
      plan.rewritten[column] = mark;
    }
    plan.targets.write(panel, 0, targets.values(), 1);
  }
  expect_calibration(plan);
  return set;
}

void search_inputs(const ArrayPlan& plan, std::span<const Word> query, std::size_t bits,
                   std::size_t dimensions, std::span<std::int16_t> inputs) {
  const bool differential = plan.layout.differential;
  const std::span<std::int16_t> first = inputs.first(dimensions);
  unpack_codes(query, bits, differential ? -1 : 0, first);
  for (std::size_t row = dimensions; row < plan.layout.rows; row += dimensions) {
    // Further copies are slices, or in single devices the complement.
    std::ranges::transform(first, &inputs[row], [&](std::int16_t input) {
      return static_cast<std::int16_t>(differential ? input : 1 - input);
    });
  }
}

}  // namespace hdxbar
