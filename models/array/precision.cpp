#include "models/array/precision.hpp"

#include "models/array/compensation.hpp"

namespace hdxbar {
namespace {

/// Apart from the numbers of queries and of calibration, whose noise these reads must not share.
constexpr std::uint64_t first_probe_read = std::uint64_t{1} << 41U;

struct Variance {
  double sum = 0;
  double squares = 0;

  void add(double value) {
    sum += value;
    squares += value * value;
  }

  double squares_about_mean(std::size_t count) const {
    return std::max(0.0, squares - sum * sum / static_cast<double>(count));
  }
};

}  // namespace

ProductError measure_error(const Crossbar& crossbar, std::span<const std::uint16_t> gains) {
  const ArrayPlan& plan = crossbar.plan();
  const Matrix<float> totals = read_calibration_inputs(crossbar, first_probe_read).totals;
  std::vector<double> factors(plan.layout.columns, plan.level);
  for (std::size_t c = 0; c < factors.size() && !gains.empty(); ++c)
    factors[c] *= gains[gains.size() == 1 ? 0 : c] * gain_step;
  ProductError sums;
  for (std::size_t read = 0; read < totals.rows(); ++read) {
    Variance signal;
    Variance error;
    for (std::size_t c = 0; c < factors.size(); ++c) {
      signal.add(plan.flawless_totals(read, c));
      error.add(factors[c] * totals(read, c) - plan.flawless_totals(read, c));
    }
    sums.squared_signal += signal.squares_about_mean(factors.size());
    sums.squared_error += error.squares_about_mean(factors.size());
  }
  return sums;
}

}  // namespace hdxbar
