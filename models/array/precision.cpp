#include "models/array/precision.hpp"

#include "models/array/compensation.hpp"

namespace hdxbar {
namespace {

/// Apart from the numbers of queries and of calibration, whose noise these reads must not share.
constexpr std::uint64_t first_probe_read = std::uint64_t{1} << 41U;

double squares_about_mean(std::span<const double> values) {
  double mean = 0;
  for (const double value : values) mean += value / static_cast<double>(values.size());
  double squares = 0;
  for (const double value : values) squares += (value - mean) * (value - mean);
  return squares;
}

}  // namespace

ProductError measure_error(const Crossbar& crossbar, std::span<const std::uint16_t> gains) {
  const ArrayPlan& plan = crossbar.plan();
  const Matrix<float> totals = read_calibration_inputs(crossbar, first_probe_read).totals;
  std::vector<double> signals(plan.layout.columns);
  std::vector<double> errors(signals.size());
  ProductError sums;
  for (std::size_t read = 0; read < totals.rows(); ++read) {
    for (std::size_t c = 0; c < signals.size(); ++c) {
      const double gain = gains.empty() ? 1 : gains[gains.size() == 1 ? 0 : c] * gain_step;
      signals[c] = plan.flawless_totals(read, c);
      errors[c] = gain * totals(read, c) * plan.level - signals[c];
    }
    sums.squared_signal += squares_about_mean(signals);
    sums.squared_error += squares_about_mean(errors);
  }
  return sums;
}

}  // namespace hdxbar
