// The devices of one array of one chip, drawn in patches that are addressed by number.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>

#include "hdc/random.hpp"
#include "models/device/law.hpp"
#include "models/device/options.hpp"

namespace hdxbar {

struct StuckCounts {
  std::uint64_t high = 0;
  std::uint64_t low = 0;

  StuckCounts& operator+=(const StuckCounts& other) {
    high += other.high;
    low += other.low;
    return *this;
  }
};

/// All conductances are shares of g_max. Each effect has its own random stream, so switching one
/// leaves the draws of the others as they were.
class DevicePopulation {
 public:
  /// `writing` counts how often the devices were programmed before. Stuck devices stay stuck.
  DevicePopulation(const DeviceOptions& options, const RandomStream& random,
                   std::uint64_t writing = 0);

  bool varies_per_read() const { return law_->varies_per_read(); }

  /// From their making or from wear.
  bool any_stuck() const { return options_.stuck_high + options_.stuck_low > 0; }

  /// The conductances of the first devices of a patch, a multiple of 16 in number. A target of 0
  /// asks for g_min, and one of 1 for g_max. With per-read noise they are means, and `variances`
  /// gets the variance of a read. Stuck devices are marked in `stuck` with 1 (high) or -1 (low), if
  /// it is not empty.
  void draw(std::uint64_t patch, std::span<const float> targets, std::span<float> conductances,
            std::span<float> variances, std::span<std::int8_t> stuck = {}) const;

 private:
  DeviceOptions options_;
  std::shared_ptr<const DeviceLaw> law_;
  RandomStream stuck_;
  RandomStream retention_;
  double retention_used_ = 0;
};

struct ConductanceStatistics {
  double mean_s = 0;
  double sd_s = 0;
};

/// The target that is nearest to a conductance. States are evenly spaced from g_min to g_max.
double nearest_target_s(const DeviceFigures& device, double wanted_s);

/// Of one read of each of about `devices` devices, all programmed to the target nearest `target_s`.
ConductanceStatistics sample_conductance(DeviceOptions options, double target_s,
                                         std::size_t devices, const RandomStream& random);

}  // namespace hdxbar
