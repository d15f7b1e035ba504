#include "sim/chip/design.hpp"

#include <array>

#include "hdc/error.hpp"
#include "hdc/random.hpp"
#include "models/limits.hpp"

namespace hdxbar {
namespace {

struct DesignEntry {
  void (*validate)(const HardwareOptions&, const ModelOutline&);
  ChipPlan (*plan)(const Application&, const HardwareOptions&);
};

/// In the order of DesignKind.
constexpr std::array designs{
    DesignEntry{hw::validate_pcm, hw::plan_pcm},
    DesignEntry{hw::validate_digital, hw::plan_digital},
};
static_assert(designs.size() == design_names.size());

const DesignEntry& entry_for(const HardwareOptions& options) {
  return designs.at(static_cast<std::size_t>(options.design));
}

}  // namespace

ModelOutline outline_of(const Model& model) {
  const auto* cosine = model.encoder.as<CosineEncoder>();
  return {kind_of(model.encoder), dimensions_of(model.encoder), model.cascade.levels,
          cosine == nullptr ? 0 : cosine->base.peak()};
}

HardwareOptions for_encoder(HardwareOptions options, EncoderKind encoder) {
  if (encoder == EncoderKind::given) options.encoder = Placement::software;
  return options;
}

void validate_design(const HardwareOptions& options, const ModelOutline& model) {
  require(options.faults.upsets_per_query == 0 || !target_entries(options.faults.targets).empty(),
          "faults.targets names nothing to strike");
  check_clock(options);
  entry_for(options).validate(for_encoder(options, model.encoder), model);
}

ChipPlan plan_chip(const Application& application, const HardwareOptions& options) {
  validate_design(options, outline_of(application.model));
  return entry_for(options).plan(
      application, with_process(for_encoder(options, kind_of(application.model.encoder))));
}

Samples calibration_samples(const Samples& train, const ModelOptions& options) {
  const auto choose = [](const Samples& all) {
    std::vector<std::size_t> chosen = RandomStream(0).fork("calibration").permutation(all.size());
    chosen.resize(std::min(chosen.size(), most_calibration_samples));
    return select(all, chosen);
  };
  return choose(training_samples(choose(train), options));
}

}  // namespace hdxbar
