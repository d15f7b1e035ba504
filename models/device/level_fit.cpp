#include "models/device/level_fit.hpp"

#include <Eigen/Cholesky>
#include <Eigen/Core>
#include <algorithm>
#include <array>
#include <cmath>
#include <vector>

#include "models/device/distribution.hpp"

namespace hdxbar {
namespace {

using Eigen::MatrixXd;
using Eigen::VectorXd;

/// The readings of one device.
struct Trace {
  VectorXd conductances;
  VectorXd log_times;
  VectorXd bands;
};

/// A long trace is thinned to readings that are evenly spaced in the logarithm of time.
Trace trace_of(std::span<const Measurement> readings, const DeviceOptions& device) {
  constexpr std::size_t most = 24;
  const double spacing = readings.size() <= most
                             ? 0
                             : std::log(readings.back().time_s / readings.front().time_s) / most;
  std::vector<const Measurement*> kept;
  for (const Measurement& reading : readings) {
    if (kept.empty() ||
        (kept.size() <= most && std::log(reading.time_s / kept.back()->time_s) >= spacing))
      kept.push_back(&reading);
  }
  const auto size = static_cast<Eigen::Index>(kept.size());
  Trace trace{VectorXd(size), VectorXd(size), VectorXd(size)};
  for (Eigen::Index i = 0; i < size; ++i) {
    trace.conductances[i] = kept[i]->conductance_s;
    trace.log_times[i] = std::log(kept[i]->time_s / device.first_read_s);
    trace.bands[i] = std::log((kept[i]->time_s + device.read_time_s) / (2 * device.read_time_s));
  }
  return trace;
}

struct Estimate {
  double mean_s = 0;  ///< At t0.
  double drift = 0.05;
  VectorXd variances;  ///< s^2, sigma^2 (1 + s^2) and Q^2.

  double drift_variance() const { return variances[1] / (1 + variances[0]); }
};

/// The least squares solution in which no variance is negative.
VectorXd solve_variances(MatrixXd information, VectorXd scores, bool repeated) {
  constexpr double least = 1e-10;
  VectorXd variances = information.ldlt().solve(scores);
  const auto hold_at_zero = [&](Eigen::Index held) {
    information.row(held).setZero();
    information.col(held).setZero();
    information(held, held) = 1;
    scores[held] = 0;
    variances = information.ldlt().solve(scores);
  };
  if (!repeated) hold_at_zero(2);
  for (Eigen::Index lowest = 0; variances.minCoeff(&lowest) < 0;) hold_at_zero(lowest);
  return variances.cwiseMax(least);
}

void score_once(const std::vector<Trace>& traces, Estimate& estimate) {
  MatrixXd mean_information = MatrixXd::Zero(2, 2);
  VectorXd mean_scores = VectorXd::Zero(2);
  MatrixXd information = MatrixXd::Zero(3, 3);
  VectorXd scores = VectorXd::Zero(3);
  for (const Trace& trace : traces) {
    const Eigen::ArrayXd times = trace.log_times;
    const Eigen::Index size = times.size();
    const VectorXd errors =
        trace.conductances.array() / estimate.mean_s *
            (estimate.drift * times - estimate.drift_variance() / 2 * times.square()).exp() -
        1;
    std::array<MatrixXd, 3> parts{MatrixXd::Ones(size, size),
                                  trace.log_times * trace.log_times.transpose(),
                                  trace.bands.asDiagonal()};
    const Eigen::LDLT<MatrixXd> covariance(estimate.variances[0] * parts[0] +
                                           estimate.variances[1] * parts[1] +
                                           estimate.variances[2] * parts[2]);
    const VectorXd weighted = covariance.solve(errors);
    MatrixXd slopes(size, 2);
    slopes << VectorXd::Ones(size), -trace.log_times;
    mean_information += slopes.transpose() * covariance.solve(slopes);
    mean_scores += slopes.transpose() * weighted;
    for (int a = 0; a < 3; ++a) {
      scores[a] += weighted.dot(parts[a] * weighted);
      parts[a] = covariance.solve(parts[a]).eval();
    }
    for (int a = 0; a < 9; ++a) {
      information(a / 3, a % 3) += parts[a / 3].cwiseProduct(parts[a % 3].transpose()).sum();
    }
  }
  const VectorXd step = mean_information.ldlt().solve(mean_scores);
  estimate.mean_s *= std::exp(std::clamp(step[0], -0.5, 0.5));
  estimate.drift += std::clamp(step[1], -0.05, 0.05);
  const bool repeated =
      std::ranges::any_of(traces, [](const Trace& trace) { return trace.bands.size() > 1; });
  // Half steps keep the iteration steady while the mean is still far off.
  estimate.variances = (estimate.variances + solve_variances(information, scores, repeated)) / 2;
}

/// The mu and sigma for which max(0, mu + sigma N) has the given moments. A mu below 0 cannot be
/// told from a greater sigma, so it is held at 0.
MeanAndSd unclipped(MeanAndSd seen) {
  MeanAndSd law = seen;
  for (int turn = 0; turn < 30 && law.mean < 6 * law.sd; ++turn) {
    const double z = law.mean / law.sd;
    const double mean = z * normal_share(z) + normal_density(z);
    const double square = (z * z + 1) * normal_share(z) + z * normal_density(z);
    law = {std::max(0.0, law.mean + seen.mean - law.sd * mean),
           seen.sd / std::sqrt(square - mean * mean)};
  }
  return law;
}

}  // namespace

LevelEstimate estimate_level(std::span<const Measurement> readings, const DeviceOptions& device) {
  LevelEstimate level{.target_s = readings.front().target_s};
  Estimate estimate{.variances = Eigen::Vector3d(1e-2, 1e-4, 1e-4)};
  std::vector<Trace> traces;
  for (auto first = readings.begin(); first != readings.end();) {
    const auto last = std::find_if(first, readings.end(), [&](const Measurement& other) {
      return other.device != first->device;
    });
    traces.push_back(trace_of({first, last}, device));
    first = last;
  }
  for (const Measurement& reading : readings) {
    estimate.mean_s += reading.conductance_s *
                       std::pow(reading.time_s / device.first_read_s, estimate.drift) /
                       static_cast<double>(readings.size());
  }
  if (estimate.mean_s <= 0) return level;

  constexpr int turns = 20;
  for (int turn = 0; turn < turns; ++turn) score_once(traces, estimate);
  const MeanAndSd programmed =
      unclipped({estimate.mean_s, estimate.mean_s * std::sqrt(estimate.variances[0])});
  // Readings that are nothing like the law can throw the iteration off.
  if (!std::isfinite(programmed.mean + programmed.sd + estimate.drift + estimate.variances.sum()))
    return level;
  level.programming_offset_s = programmed.mean - level.target_s;
  level.programming_sd_s = programmed.sd;
  level.drift_mean = std::max(0.0, estimate.drift);
  level.drift_sd = std::sqrt(estimate.drift_variance());
  if (traces.size() < readings.size())
    level.flicker = std::sqrt(estimate.variances[2] / (1 + estimate.variances[0]));
  return level;
}

}  // namespace hdxbar
