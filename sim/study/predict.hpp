// Saved models at work: labels for new samples, and memory images for a test bench.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "hdc/cascade/cascade.hpp"
#include "sim/settings/settings.hpp"

namespace hdxbar {

struct Predictions {
  std::vector<std::string> classes;
  Classification answers;
  std::vector<Label> labels;  ///< Those of the file, or none.
  std::optional<double> accuracy;
  std::vector<std::string> notes;
};

/// Runs settings.model_file in software on every sample of `file`.
Predictions predict_study(const Settings& settings, const std::filesystem::path& file);

/// Writes settings.model_file as $readmemh images. The golden queries are settings.run.queries of
/// the test samples, or 100 if that is 0. Returns their number.
std::size_t readmemh_study(Settings settings, const std::filesystem::path& folder);

}  // namespace hdxbar
