#include "sim/study/digital_twin.hpp"

#include <algorithm>
#include <array>

#include "sim/settings/hardware_settings.hpp"
#include "sim/study/chips.hpp"

namespace hdxbar {
namespace {

/// The settings that the twin may depend on, as text.
std::string twin_key(Settings settings) {
  const SettingTable table = table_of(settings);
  std::string key = "digital twin";
  for (const Setting& setting : table.settings()) {
    const auto starts = [&](std::string_view prefix) { return setting.key.starts_with(prefix); };
    if (!is_pcm_only(setting.key) &&
        std::ranges::none_of(
            std::array{"faults.", "hardening.", "environment.", "mission.", "run."}, starts)) {
      key += '\n' + exact_text(setting.value());
    }
  }
  return key;
}

}  // namespace

DigitalTwin digital_twin(const Subject& subject, const Settings& settings,
                         const Progress& progress) {
  Settings own = settings;
  own.hardware.design = DesignKind::digital;
  own.hardware.faults = {};
  own.hardware.hardening = {};
  own.blocks = nullptr;
  own.run.chips = 1;
  own.run.timing = Timing::transaction;
  return *subject.memo.get(twin_key(own), [&] {
    const Progress labelled = [&](std::string_view stage, std::size_t done, std::size_t total) {
      progress("digital chip: " + std::string(stage), done, total);
    };
    const HardwareSummary chip =
        run_chips(subject, own, plan_for(subject, own, labelled), labelled);
    return DigitalTwin{chip.accuracy.mean, chip.latency.mean_s, chip.costs,
                       chip.choices,       chip.learning,       chip.iterations};
  });
}

}  // namespace hdxbar
