// A device model that is fitted to a laboratory's table of measurements.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "models/device/fit.hpp"
#include "sim/study/input_files.hpp"

namespace hdxbar {

struct FitResult {
  DeviceFit fit;
  std::vector<std::string> notes;
};

/// The files that fit_study() reads.
std::vector<InputFile> fit_inputs(const Settings& settings, const std::filesystem::path& table);

/// `unit` is that of the conductances that have none in the table. It may be empty.
FitResult fit_study(const Settings& settings, const std::filesystem::path& table,
                    const std::string& unit);

}  // namespace hdxbar
