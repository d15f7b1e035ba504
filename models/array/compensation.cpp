#include "models/array/compensation.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace hdxbar {
namespace {

/// Far above the number of any query, so that calibration has noise of its own.
constexpr std::uint64_t first_calibration_read = std::uint64_t{1} << 40U;

std::uint16_t gain_code(double expected, double measured) {
  const double gain = expected > 0 && measured > 0 ? expected / measured : 1;
  return static_cast<std::uint16_t>(std::min(std::round(gain / gain_step), 65535.0));
}

Calibration measure(const Crossbar& crossbar, Compensation compensation) {
  const ArrayPlan& plan = crossbar.plan();
  const auto [totals, counts] = read_calibration_inputs(crossbar, first_calibration_read);
  Calibration calibration{.reads = totals.rows(), .counts = counts};

  std::vector<double> measured(plan.layout.columns);
  std::vector<double> expected = plan.unbiased_gains ? measured : plan.expected_magnitudes;
  for (std::size_t read = 0; read < totals.rows(); ++read) {
    for (std::size_t c = 0; c < measured.size(); ++c) {
      if (!plan.unbiased_gains) {
        measured[c] += std::abs(totals(read, c));
        continue;
      }
      const double flawless = plan.flawless_totals(read, c) / plan.level;
      expected[c] += flawless * flawless;
      measured[c] += flawless * totals(read, c);
    }
  }
  if (compensation == Compensation::global) {
    calibration.gains = {gain_code(std::accumulate(expected.begin(), expected.end(), 0.0),
                                   std::accumulate(measured.begin(), measured.end(), 0.0))};
  } else {
    calibration.gains.resize(measured.size());
    std::ranges::transform(expected, measured, calibration.gains.begin(), gain_code);
  }
  return calibration;
}

}  // namespace

CalibrationReads read_calibration_inputs(const Crossbar& crossbar, std::uint64_t first_number) {
  const ArrayPlan& plan = crossbar.plan();
  const Range all{0, plan.layout.columns};
  Matrix<float> totals(plan.calibration_inputs.rows(), plan.targets.panels() * panel_columns);
  std::vector<ArrayRead> reads(totals.rows());
  for (std::size_t read = 0; read < reads.size(); ++read) {
    reads[read] = {.number = first_number + read,
                   .inputs = plan.calibration_inputs.row(read).first(plan.layout.rows),
                   .columns = {&all, 1},
                   .totals = totals.row(read)};
  }
  const ReadCounts counts = crossbar.read(reads);
  return {std::move(totals), counts};
}

Calibration calibrate(const Crossbar& crossbar, const ArrayOptions& options,
                      const RandomStream& random) {
  if (options.compensation == Compensation::none) return {};
  const double age_s = crossbar.cells().age_s();
  const double device_age_s = age_since_writing(options, age_s);
  // Calibrations follow each writing at regular intervals.
  const double interval_s = options.calibration_interval_s;
  double stale_s = device_age_s - std::floor(device_age_s / interval_s * (1 + 1e-12)) * interval_s;
  for (const auto& [column, mark] : crossbar.plan().rewritten) {
    stale_s = std::min(stale_s, age_s - mark.time_s);
  }
  // Drift over a thousandth of the devices' age is less than one step of a gain.
  if (stale_s <= 1e-3 * (device_age_s + options.device.first_read_s)) {
    return measure(crossbar, options.compensation);
  }
  // A hair later, since a read at the very time of a refresh would come before it.
  const Crossbar earlier(crossbar.plan(), options, (age_s - stale_s) * (1 + 1e-11), random);
  return measure(earlier, options.compensation);
}

}  // namespace hdxbar
