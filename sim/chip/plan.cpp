#include "sim/chip/plan.hpp"

#include <algorithm>
#include <cmath>

#include "hdc/random.hpp"

namespace hdxbar {

double ChipPlan::clock_s() const { return std::round(options.clock_s * 1e12) / 1e12; }

Cycle ChipPlan::cycles_for(double time_s) const {
  // The allowance keeps 2.1 ns at three cycles of 0.7 ns.
  return std::max(Cycle{1}, static_cast<Cycle>(std::ceil(time_s / clock_s() * (1 - 1e-12))));
}

Cycle ChipPlan::bus_cycles(std::size_t bits) const {
  return static_cast<Cycle>(divide_up(bits, options.bus_bits));
}

std::size_t steps_of(const Model& model) {
  return kind_of(model.encoder) == EncoderKind::spatio_temporal ? model.schema.window : 1;
}

Samples calibration_samples(const Samples& train, const ModelOptions& options) {
  const auto choose = [](const Samples& all) {
    std::vector<std::size_t> chosen = RandomStream(0).fork("calibration").permutation(all.size());
    chosen.resize(std::min(chosen.size(), most_calibration_samples));
    return select(all, chosen);
  };
  return choose(training_samples(choose(train), options));
}

ChipPlan plan_chip(const Model& model, const Samples& samples, const HardwareOptions& options) {
  ChipPlan plan{.model = &model, .options = options};
  if (options.encoder == Placement::crossbar) {
    if (const auto* cosine = model.encoder.as<CosineEncoder>()) {
      plan.item_arrays.push_back(
          map_projection(*cosine, samples.features, options.input_bits, options.array));
    } else {
      const auto& binary = *model.encoder.as<BinaryEncoder>();
      plan.item_arrays.push_back(map_bits(binary.items, true, options.array));
      if (binary.binding == Binding::two_minterm) {
        plan.item_arrays.push_back(map_bits(binary.items, false, options.array));
      }
    }
  }
  if (options.search == Placement::crossbar) {
    plan.search_array =
        map_search(model.cascade, encode(model.encoder, samples), options.storage, options.array);
  }
  return plan;
}

}  // namespace hdxbar
