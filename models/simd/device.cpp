#include "models/simd/device.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "models/simd/device.cpp"
#include <hwy/foreach_target.h>

#include <hwy/highway.h>

#include "hdc/simd/math-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace hdxbar::HWY_NAMESPACE {

HWY_INLINE Floats load(std::span<const float> values, std::size_t i) {
  return hn::LoadU(FloatTag(), &values[i]);
}

HWY_INLINE void store(Floats value, std::span<float> values, std::size_t i) {
  hn::StoreU(value, FloatTag(), &values[i]);
}

HWY_INLINE Floats floored_log2(Floats x) { return log2(hn::Max(x, splat(Curve::least_x))); }

HWY_INLINE Floats evaluate(const FloatCurve& curve, Floats x, Floats log2_x) {
  const auto above = [&]() HWY_ATTR {
    return polynomial(x, curve.poly[0], curve.poly[1], curve.poly[2], curve.poly[3]);
  };
  if (curve.knee <= 0) return above();
  Floats below = hn::MulAdd(splat(curve.log2), log2_x, splat(curve.offset));
  if (curve.factor != 0) {
    below = hn::MulAdd(splat(curve.factor), exp2(splat(curve.power) * log2_x), below);
  }
  below = hn::Min(hn::Max(below, splat(curve.least)), splat(curve.most));
  return curve.knee > 1e3F ? below : hn::IfThenElse(x < splat(curve.knee), below, above());
}

HWY_INLINE Floats evaluate(const FloatCurve& curve, Floats x) {
  return evaluate(curve, x, curve.knee > 0 ? floored_log2(x) : x);
}

HWY_INLINE Floats warming_at(float log2_reset, float log2_set, Floats log2_target) {
  // From 0 at g_max to 1 at a hundredth of it, which is about where a reset device lies.
  const Floats amorphous = hn::Min(log2_target * splat(-0.150515F), splat(1));
  return polynomial(amorphous, log2_set, log2_reset - log2_set);
}

/// What follows from a device's target alone.
struct TargetParameters {
  Floats aim, programming_sd, drift_mean, drift_sd, log2_warming, read_sd;
};

HWY_INLINE TargetParameters parameters_at(const PcmParameters& law, Floats target, bool ages) {
  const Floats log2_target = ages ? floored_log2(target) : target;
  return {target + evaluate(law.programming_offset, target),
          evaluate(law.programming_sd, target),
          ages ? evaluate(law.drift_mean, target, log2_target) : target,
          ages ? evaluate(law.drift_sd, target, log2_target) : target,
          warming_at(law.log2_warming_reset, law.log2_warming_set, log2_target),
          evaluate(law.read_sd, target)};
}

/// g_prog = max(0, target + offset + sigma N)
HWY_INLINE Floats programmed(const TargetParameters& parameters, Floats draw) {
  return hn::Max(splat(0), hn::MulAdd(parameters.programming_sd, draw, parameters.aim));
}

/// log2 of (t / t0)^-nu, for nu = |mean + sd N|
HWY_INLINE Floats log2_drift(const PcmParameters& law, const TargetParameters& parameters,
                             Floats draw) {
  return hn::Abs(hn::MulAdd(parameters.drift_sd, draw, parameters.drift_mean)) *
         splat(-law.log2_time);
}

/// sigma = g Q(g_prog) sqrt(ln((t + t_read) / (2 t_read))), with the additive part in quadrature
HWY_INLINE Floats read_sd(const PcmParameters& law, const TargetParameters& parameters,
                          Floats g_prog, Floats g) {
  const Floats flicker = g * evaluate(law.flicker, g_prog) * splat(law.flicker_growth);
  if (hn::AllTrue(FloatTag(), parameters.read_sd == splat(0))) return hn::Abs(flicker);
  return hn::Sqrt(hn::MulAdd(flicker, flicker, parameters.read_sd * parameters.read_sd));
}

/// The mean and variance of max(0, mean + sd N), for a mean that is not negative.
HWY_INLINE void clip_moments(Floats& mean, Floats sd, Floats& variance) {
  const Floats z = hn::Min(mean / hn::Max(sd, splat(1e-20F)), splat(8));
  const Floats density =
      exp2(z * z * splat(-std::numbers::log2e_v<float> / 2)) * splat(0.39894228F);
  // The normal tail, by Abramowitz and Stegun 26.2.17.
  const Floats t = splat(1) / polynomial(z, 1.0F, 0.2316419F);
  const Floats tail =
      density * t * polynomial(t, 0.31938153F, -0.35656378F, 1.7814779F, -1.821256F, 1.3302744F);
  const Floats lift = hn::NegMulAdd(z, tail, density);
  mean = hn::MulAdd(sd, lift, mean);
  variance = sd * sd * hn::NegMulAdd(lift, z + lift, splat(1) - tail);
}

void realise(const PcmParameters& shared_law, std::span<const float> targets,
             const DeviceDraws& draws, std::span<float> conductances, std::span<float> variances) {
  const PcmParameters law = shared_law;  // A copy cannot be aliased by the stores.
  const bool drifts = !draws.drift.empty();
  const bool ages = drifts || law.log2_warming_reset != 0 || law.log2_warming_set != 0;
  // Half of the devices in differential pairs are left at zero.
  const TargetParameters reset = parameters_at(law, splat(0), ages);
  for (std::size_t i = 0; i < targets.size(); i += float_lanes) {
    const Floats target = load(targets, i);
    const TargetParameters parameters =
        hn::AllTrue(FloatTag(), target == splat(0)) ? reset : parameters_at(law, target, ages);
    const Floats g_prog =
        draws.programming.empty() ? target : programmed(parameters, load(draws.programming, i));
    Floats g = g_prog;
    if (ages) {
      const Floats drift = drifts ? log2_drift(law, parameters, load(draws.drift, i)) : splat(0);
      g = g * exp2(drift + parameters.log2_warming);
    }
    if (!draws.read.empty()) {
      g = hn::Max(splat(0),
                  hn::MulAdd(read_sd(law, parameters, g_prog, g), load(draws.read, i), g));
    } else if (!variances.empty()) {
      Floats variance = splat(0);
      clip_moments(g, read_sd(law, parameters, g_prog, g), variance);
      store(variance, variances, i);
    }
    store(g, conductances, i);
  }
}

void warm(float log2_reset, float log2_set, std::span<const float> targets,
          std::span<float> conductances) {
  for (std::size_t i = 0; i < targets.size(); i += float_lanes) {
    const Floats factor = exp2(warming_at(log2_reset, log2_set, floored_log2(load(targets, i))));
    store(load(conductances, i) * factor, conductances, i);
  }
}

void crystallise_devices(float log2_used, float log2_spread, std::span<const float> draws,
                         std::span<float> conductances, std::span<float> variances) {
  for (std::size_t i = 0; i < draws.size(); i += float_lanes) {
    const Floats log2_own = polynomial(load(draws, i), log2_used, log2_spread);
    const Floats amorphous = exp2(hn::Neg(exp2(log2_own * splat(3))));
    store(hn::MulAdd(load(conductances, i) - splat(1), amorphous, splat(1)), conductances, i);
    if (!variances.empty()) store(load(variances, i) * amorphous * amorphous, variances, i);
  }
}

}  // namespace hdxbar::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace hdxbar {

HWY_EXPORT(realise);
HWY_EXPORT(warm);
HWY_EXPORT(crystallise_devices);

FloatCurve::FloatCurve(const Curve& curve)
    : poly(),
      knee(static_cast<float>(curve.knee)),
      offset(static_cast<float>(curve.offset / curve.divisor)),
      log2(static_cast<float>(curve.log * std::numbers::ln2 / curve.divisor)),
      factor(static_cast<float>(curve.factor / curve.divisor)),
      power(static_cast<float>(curve.power)),
      least(static_cast<float>(curve.least / curve.divisor)),
      most(static_cast<float>(curve.most / curve.divisor)) {
  std::ranges::transform(curve.poly, poly.begin(),
                         [&](double term) { return static_cast<float>(term / curve.divisor); });
}

void realise_devices(const PcmParameters& law, std::span<const float> targets,
                     const DeviceDraws& draws, std::span<float> conductances,
                     std::span<float> variances) {
  HWY_DYNAMIC_DISPATCH(realise)(law, targets, draws, conductances, variances);
}

void warm_devices(float log2_warming_reset, float log2_warming_set, std::span<const float> targets,
                  std::span<float> conductances) {
  HWY_DYNAMIC_DISPATCH(warm)(log2_warming_reset, log2_warming_set, targets, conductances);
}

void crystallise(double used, double spread, std::span<const float> draws,
                 std::span<float> conductances, std::span<float> variances) {
  HWY_DYNAMIC_DISPATCH(crystallise_devices)(static_cast<float>(std::log2(used)),
                                            static_cast<float>(spread * std::numbers::log2e), draws,
                                            conductances, variances);
}

}  // namespace hdxbar
#endif
