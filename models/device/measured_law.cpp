#include <algorithm>
#include <optional>
#include <utility>
#include <vector>

#include "models/device/distribution.hpp"
#include "models/device/law.hpp"
#include "models/simd/device.hpp"
#include "models/simd/quantiles.hpp"

namespace hdxbar {
namespace {

/// Between two targets of the distribution, each quantile is linear in the target. Beyond the
/// last, a device lies as far from its target as it does there.
DeviationTable deviation_table(const std::vector<double>& targets, const AgedDistribution& aged) {
  std::vector<Quantiles> known;
  known.reserve(targets.size());
  for (std::size_t i = 0; i < targets.size(); ++i) known.push_back(aged.quantiles(i));
  const double step = (targets.back() - targets.front()) / (DeviationTable::rows - 1);
  DeviationTable table{static_cast<float>(targets.front()),
                       static_cast<float>(step > 1e-9 ? 1 / step : 0),
                       std::vector<float>(DeviationTable::rows * quantile_count)};
  for (std::size_t row = 0; row < DeviationTable::rows; ++row) {
    const double target = targets.front() + step * static_cast<double>(row);
    const Bracket place = bracket_of(targets, target);
    std::ranges::transform(blended(known[place.below], known[place.above], place.share),
                           &table.deviations[row * quantile_count],
                           [&](double quantile) { return static_cast<float>(quantile - target); });
  }
  return table;
}

/// The devices as a read at one age finds them.
class Snapshot {
 public:
  Snapshot(const DeviceOptions& device, double age_s, const RandomStream& history) {
    const AgedDistribution aged(*device.distribution, device.first_read_s, age_s);
    table_ = deviation_table(device.distribution->targets, aged);
    const std::vector<double> weights = aged.history_weights();
    for (std::size_t age = 0; age < weights.size(); ++age) {
      if (weights[age] > 1e-5) terms_.emplace_back(history.fork(age), weights[age]);
    }
  }

  void draw(std::uint64_t patch, std::span<const float> targets,
            std::span<float> conductances) const {
    alignas(64) PatchValues scores{};
    alignas(64) PatchValues buffer;
    const std::span<float> draws(buffer.data(), targets.size());
    for (const auto& [stream, weight] : terms_) {
      stream.normals(patch, draws);
      add_weighted(weight, draws, scores);
    }
    look_up_conductances(table_, targets, scores, conductances);
  }

 private:
  DeviationTable table_;
  std::vector<std::pair<RandomStream, float>> terms_;
};

class MeasuredLaw final : public DeviceLaw {
 public:
  MeasuredLaw(const DeviceOptions& device, const RandomStream& history)
      : log2_warming_reset_(log2_warming(device, device.activation_reset_ev)),
        log2_warming_set_(log2_warming(device, device.activation_set_ev)) {
    const double age_s = device.drift ? device.age_s : 0;
    if (device.programming_noise || age_s > 0) now_.emplace(device, age_s, history);
    if (!device.programming_noise && age_s > 0) at_first_.emplace(device, 0, history);
  }

  bool varies_per_read() const override { return false; }

  void draw(std::uint64_t patch, std::span<const float> targets, std::span<float> conductances,
            std::span<float> /*variances*/) const override {
    if (now_) {
      now_->draw(patch, targets, conductances);
    } else {
      std::ranges::copy(targets, conductances.begin());
    }
    if (at_first_) {
      // Without its programming error, a device starts at its target and changes as it would have.
      alignas(64) PatchValues first;
      at_first_->draw(patch, targets, first);
      for (std::size_t i = 0; i < targets.size(); ++i)
        conductances[i] = std::max(0.0F, targets[i] + (conductances[i] - first[i]));
    }
    if (log2_warming_reset_ != 0 || log2_warming_set_ != 0)
      warm_devices(log2_warming_reset_, log2_warming_set_, targets, conductances);
  }

 private:
  std::optional<Snapshot> now_;
  std::optional<Snapshot> at_first_;
  float log2_warming_reset_;
  float log2_warming_set_;
};

}  // namespace

std::unique_ptr<const DeviceLaw> make_measured_law(const DeviceOptions& device,
                                                   const RandomStream& random,
                                                   std::uint64_t writing) {
  return std::make_unique<MeasuredLaw>(device, random.fork("history").fork(writing));
}

}  // namespace hdxbar
