// A comparison of two designs as text, as JSON, as a LaTeX table and as files.
#pragma once

#include <filesystem>
#include <string>

#include "sim/report/json.hpp"
#include "sim/study/compare/compare.hpp"

namespace hdxbar {

std::string screen_text(const DesignComparison& comparison);
boost::json::value to_json(const DesignComparison& comparison);
std::string latex_text(const DesignComparison& comparison);

/// Throws an InputError if write_result() would refuse the folder.
void check_comparison_folder(const Settings& first, const Settings& second,
                             const std::filesystem::path& folder);

/// Writes differences.csv, table.tex, the configs of both designs, report.html and then
/// result.json.
void write_result(const DesignComparison& comparison, const std::filesystem::path& folder);

}  // namespace hdxbar
