#include <algorithm>
#include <bit>
#include <cmath>
#include <numbers>

#include "models/device/ageing.hpp"
#include "models/device/law.hpp"
#include "models/simd/device.hpp"

namespace hdxbar {
namespace {

PcmParameters pcm_parameters(const DeviceOptions& device) {
  const double time_s = device.age_s + device.first_read_s;
  const double flicker_band = (time_s + device.read_time_s) / (2 * device.read_time_s);
  return {
      .programming_offset = FloatCurve(device.programming_offset),
      .programming_sd = FloatCurve(device.programming_sd),
      .drift_mean = FloatCurve(device.drift_mean),
      .drift_sd = FloatCurve(device.drift_sd),
      .flicker = FloatCurve(device.flicker),
      .read_sd = FloatCurve(device.read_sd),
      .log2_time = static_cast<float>(std::log2(time_s / device.first_read_s)),
      .flicker_growth = static_cast<float>(std::sqrt(std::max(0.0, std::log(flicker_band)))),
      .log2_warming_reset = log2_warming(device, device.activation_reset_ev),
      .log2_warming_set = log2_warming(device, device.activation_set_ev),
  };
}

class PcmLaw final : public DeviceLaw {
 public:
  PcmLaw(const DeviceOptions& device, const RandomStream& random, std::uint64_t writing)
      : parameters_(pcm_parameters(device)),
        misses_(device.programming_noise),
        drifts_(device.drift && device.age_s > 0),
        read_noise_(device.read_noise),
        programming_(random.fork("programming").fork(writing)),
        drift_(random.fork("drift").fork(writing)),
        read_(random.fork("read").fork(writing).fork(std::bit_cast<std::uint64_t>(device.age_s))) {}

  bool varies_per_read() const override { return read_noise_ == ReadNoise::per_read; }

  void draw(std::uint64_t patch, std::span<const float> targets, std::span<float> conductances,
            std::span<float> variances) const override {
    alignas(64) std::array<PatchValues, 3> buffers;
    const auto normals = [&](bool wanted, const RandomStream& stream, PatchValues& buffer) {
      const std::span<float> draws(buffer.data(), wanted ? targets.size() : 0);
      stream.normals(patch, draws);
      return draws;
    };
    const DeviceDraws draws{.programming = normals(misses_, programming_, buffers[0]),
                            .drift = normals(drifts_, drift_, buffers[1]),
                            .read = normals(read_noise_ == ReadNoise::frozen, read_, buffers[2])};
    realise_devices(parameters_, targets, draws, conductances, variances);
  }

 private:
  PcmParameters parameters_;
  bool misses_;
  bool drifts_;
  ReadNoise read_noise_;
  RandomStream programming_;
  RandomStream drift_;
  RandomStream read_;
};

}  // namespace

float log2_warming(const DeviceOptions& device, double activation_ev) {
  const double doublings_per_ev = (1 / room_temperature_k - 1 / device.temperature_k) /
                                  boltzmann_ev_per_k * std::numbers::log2e;
  return static_cast<float>(activation_ev * doublings_per_ev);
}

std::unique_ptr<const DeviceLaw> make_pcm_law(const DeviceOptions& device,
                                              const RandomStream& random, std::uint64_t writing) {
  return std::make_unique<PcmLaw>(device, random, writing);
}

}  // namespace hdxbar
