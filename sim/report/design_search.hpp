// A design search as text, as JSON, and as files.
#pragma once

#include <filesystem>
#include <string>

#include "sim/report/json.hpp"
#include "sim/study/search/search.hpp"

namespace hdxbar {

std::string screen_text(const DesignSearch& search);
boost::json::value to_json(const DesignSearch& search);
std::string latex_text(const DesignSearch& search);

/// Writes best.toml, trials.csv, front.csv, fronts.csv, report.html and then result.json.
void write_result(const DesignSearch& search, const std::filesystem::path& folder);

}  // namespace hdxbar
