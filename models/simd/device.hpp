// The statistical PCM model (Nandakumar et al. 2019, Joshi et al. 2020) on vector instructions.
#pragma once

#include <array>
#include <span>

#include "models/device/curve.hpp"

namespace hdxbar {

/// A Curve with its divisor folded in and its logarithm in base 2.
struct FloatCurve {
  explicit FloatCurve(const Curve& curve);

  std::array<float, 4> poly;
  float knee, offset, log2, factor, power, least, most;
};

/// A device at one age and temperature.
struct PcmParameters {
  FloatCurve programming_offset, programming_sd, drift_mean, drift_sd, flicker, read_sd;
  float log2_time;       ///< log2(t / t0)
  float flicker_growth;  ///< sqrt(ln((t + t_read) / (2 t_read)))
  float log2_warming_reset, log2_warming_set;
};

/// A standard normal draw for each device. An effect without draws is off.
struct DeviceDraws {
  std::span<const float> programming, drift, read;
};

/// Conductances, as shares of g_max, of a multiple of 16 devices. If `variances` is not empty,
/// they are the mean and variance of a noisy read after it is clipped at zero.
/// Relative error below 1e-5.
void realise_devices(const PcmParameters& law, std::span<const float> targets,
                     const DeviceDraws& draws, std::span<float> conductances,
                     std::span<float> variances);

/// Multiplies conductances by the factor that realise_devices() gives their targets for warmth.
void warm_devices(float log2_warming_reset, float log2_warming_set, std::span<const float> targets,
                  std::span<float> conductances);

/// Moves each conductance toward g_max by its crystallised share, 1 - 2^-(r^3) after Avrami, where
/// r is `used` times exp(`spread` times its standard normal draw). Variances, if any, shrink with
/// it.
void crystallise(double used, double spread, std::span<const float> draws,
                 std::span<float> conductances, std::span<float> variances);

}  // namespace hdxbar
