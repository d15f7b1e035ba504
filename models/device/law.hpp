// A device law: what a device conducts, given its target and its age.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>

#include "hdc/random.hpp"
#include "models/device/options.hpp"

namespace hdxbar {

inline constexpr std::size_t patch_devices = 1024;
using PatchValues = std::array<float, patch_devices>;

/// The devices of one writing, at the age and temperature of their options. A device's draws depend
/// on its patch and its place there, so laws of different ages describe the same devices.
class DeviceLaw {
 public:
  virtual ~DeviceLaw() = default;

  /// Whether each read has noise of its own, which draw() gives as a variance.
  virtual bool varies_per_read() const = 0;

  /// Targets and conductances are shares of g_max, and a multiple of 16 in number. `variances` is
  /// empty unless the law varies per read.
  virtual void draw(std::uint64_t patch, std::span<const float> targets,
                    std::span<float> conductances, std::span<float> variances) const = 0;
};

/// Gaussian programming error, power-law drift and 1/f noise, from the device's curves.
std::unique_ptr<const DeviceLaw> make_pcm_law(const DeviceOptions& device,
                                              const RandomStream& random, std::uint64_t writing);

/// The device's tabulated distribution, of which its read noise is a part.
std::unique_ptr<const DeviceLaw> make_measured_law(const DeviceOptions& device,
                                                   const RandomStream& random,
                                                   std::uint64_t writing);

/// log2 of the factor by which the device's temperature raises a conductance, by Arrhenius' law:
/// g(T) = g(T0) exp(Ea (1 / T0 - 1 / T) / k).
float log2_warming(const DeviceOptions& device, double activation_ev);

}  // namespace hdxbar
