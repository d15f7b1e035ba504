// A device model that is fitted to a laboratory's table of measurements.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "models/device/fit.hpp"
#include "sim/study/device/measurements.hpp"
#include "sim/study/input_files.hpp"

namespace hdxbar {

struct FitResult {
  Levels measured;
  DeviceFit fit;
  /// A sentence for each of the mean, the spread and the tails that the model misses.
  std::vector<std::string> faults;
  std::vector<std::string> notes;  ///< The faults come first.
};

/// The files that fit_study() reads.
std::vector<InputFile> fit_inputs(const Settings& settings, const std::filesystem::path& table);

/// Throws an InputError unless the name is pcm or measured.
LawKind law_named(const std::string& name);

FitResult fit_study(const Settings& settings, const MeasurementFile& table,
                    std::optional<LawKind> law = {});

}  // namespace hdxbar
