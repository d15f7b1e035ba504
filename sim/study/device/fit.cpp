#include "sim/study/device/fit.hpp"

#include <algorithm>

#include "hdc/parallel.hpp"
#include "sim/study/device/measurements.hpp"

namespace hdxbar {

std::vector<InputFile> fit_inputs(const Settings& settings, const std::filesystem::path& table) {
  std::vector<InputFile> inputs = input_files(settings);
  inputs.push_back({"the measurements", table});
  return inputs;
}

FitResult fit_study(const Settings& settings, const std::filesystem::path& table,
                    const std::string& unit) {
  std::vector<std::string> notes;
  DeviceFit found;
  with_threads(settings.run.threads, [&] {
    found = fit_device(device::read_measurements(table, unit, settings, notes),
                       settings.hardware.array.device);
  });
  found.device.source = "fitted to " + table.filename().string();
  if (found.levels.front().target_s > 0) {
    notes.emplace_back(
        "No target is 0, so reset devices, which are half of all in pairs, are taken to behave as "
        "the lowest target does.");
  }
  if (std::ranges::any_of(found.levels,
                          [](const LevelEstimate& level) { return level.mean_error > 0.03; })) {
    notes.emplace_back(
        "The fit is poor: the model's mean misses the readings by over 3% of g_max. It has no "
        "systematic offset from the target.");
  }
  return {std::move(found), std::move(notes)};
}

}  // namespace hdxbar
