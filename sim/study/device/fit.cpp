#include "sim/study/device/fit.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "hdc/error.hpp"
#include "hdc/parallel.hpp"

namespace hdxbar {
namespace {

std::string in_siemens(double value) { return format_quantity(value, Unit::siemens); }

/// Also marks the device's source, so that every result from the device shows that its fit is poor.
void state_faults(FitResult& result) {
  const FitQuality& quality = result.fit.quality;
  std::vector<std::string> parts;
  const auto check = [&](const char* part, bool LevelQuality::* poor, double LevelQuality::* error,
                         const char* scale) {
    const auto count = std::ranges::count(quality.levels, true, poor);
    if (count == 0) return;
    const auto worst = std::ranges::max_element(quality.levels, {}, [&](const LevelQuality& level) {
      return level.*poor ? level.*error : 0;
    });
    parts.emplace_back(part);
    result.faults.push_back(fmt::format(
        "The fit is poor in its {}: the model misses it at {} of {} targets, and by {:.1f}% of {} "
        "at {}.",
        part, count, quality.levels.size(), 100 * (*worst).*error, scale,
        in_siemens(result.measured.levels[worst - quality.levels.begin()].target_s)));
  };
  check("mean", &LevelQuality::poor_mean, &LevelQuality::mean_error, "g_max");
  check("spread", &LevelQuality::poor_spread, &LevelQuality::sd_error, "the measured spread");
  if (quality.poor_tails) {
    parts.emplace_back("tails");
    result.faults.push_back(fmt::format(
        "The fit is poor in its tails: {:.2f}% of the readings lie beyond three of the model's "
        "standard deviations, where the model has {:.2f}%.",
        100 * quality.data_tail_share, 100 * quality.model_tail_share));
  }
  if (!parts.empty())
    result.fit.device.source += fmt::format(" (a poor fit in {})", fmt::join(parts, ", "));
  result.notes.insert(result.notes.begin(), result.faults.begin(), result.faults.end());
}

/// What the measurements cannot show.
void note_limits(FitResult& result, bool names_devices) {
  const Levels& measured = result.measured;
  const DeviceOptions& device = result.fit.device;
  std::vector<std::string>& notes = result.notes;
  if (const std::vector<double>& sparse = measured.sparse_targets_s; !sparse.empty()) {
    notes.push_back(fmt::format(
        "Targets from {} to {} ({} in all) were left out, since they have fewer than {} devices "
        "even with their close neighbours.",
        in_siemens(sparse.front()), in_siemens(sparse.back()), sparse.size(),
        Levels::least_devices));
  }
  if (measured.joined_targets > 0) {
    notes.push_back(
        fmt::format("{} targets were joined with close neighbours.", measured.joined_targets));
  }
  if (const std::size_t most =
          std::ranges::max_element(measured.levels, {}, &Level::devices)->devices;
      most < 100) {
    notes.push_back(fmt::format(
        "No target has more than {} devices, so each spread is uncertain by {:.0f}% or more, and "
        "the tails are not measured.",
        most, 100 / std::sqrt(2 * static_cast<double>(most - 1))));
  }
  if (device.g_min_s > 0) {
    notes.push_back(
        fmt::format("The least target, {}, became device.g_min: an on/off ratio of {:.3g}.",
                    in_siemens(device.g_min_s), device.g_max_s / device.g_min_s));
  } else if (measured.levels.front().target_s > 0) {
    notes.emplace_back(
        "There is only one target, so reset devices, which are half of all in pairs, are taken to "
        "stray from 0 as those do from it.");
  }
  if (measured.times_s.size() == 1) {
    notes.emplace_back("The devices were read at one time, so the model does not change with age.");
  } else if (!names_devices) {
    notes.emplace_back(device.distribution
                           ? "Without a device column, each device is taken to keep its rank among "
                             "the others as it ages."
                           : "Without a device column, read noise cannot be told from programming "
                             "error, and is counted as part of it.");
  }
}

}  // namespace

std::vector<InputFile> fit_inputs(const Settings& settings, const std::filesystem::path& table) {
  std::vector<InputFile> inputs = input_files(settings);
  inputs.push_back({"the measurements", table});
  return inputs;
}

LawKind law_named(const std::string& name) {
  require(name == "pcm" || name == "measured",
          "--law cannot be '" + name + "'; it takes pcm or measured");
  return name == "pcm" ? LawKind::pcm : LawKind::measured;
}

FitResult fit_study(const Settings& settings, const MeasurementFile& table,
                    std::optional<LawKind> law) {
  FitResult result;
  device::Measurements read = device::read_measurements(table, settings, result.notes);
  try {
    result.measured = arrange_levels(std::move(read.readings), read.origin_s);
    with_threads(settings.run.threads, [&] {
      result.fit = fit_device(result.measured, settings.hardware.array.device, law);
    });
  } catch (const InputError& error) {
    throw InputError(fmt::format("{}: {}", table.path.string(), error.what()));
  }
  // The default device's count of pulses is that of PCM.
  if (result.fit.device.distribution && !settings.assigned.contains("device.write_pulses"))
    result.fit.device.write_pulses = 1;
  result.fit.device.source = "fitted to " + table.path.filename().string();
  if (read.temperature_k) {
    const std::string temperature = format_quantity(*read.temperature_k, Unit::kelvin);
    result.fit.device.source += " at " + temperature;
    result.notes.push_back(fmt::format(
        "The device file describes the devices at {}. Use it without setting device.temperature.",
        temperature));
  }
  note_limits(result, read.names_devices);
  state_faults(result);
  return result;
}

}  // namespace hdxbar
