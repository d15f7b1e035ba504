// The files that `--out` writes.
#pragma once

#include <filesystem>

#include "sim/study/result.hpp"

namespace hdxbar {

/// Writes predictions.csv, report.html and then result.json, each whole or not at all.
void write_result(const Result& result, const std::filesystem::path& folder);

}  // namespace hdxbar
