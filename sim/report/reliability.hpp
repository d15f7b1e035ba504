// A reliability study as text, as JSON, and as the log of its injections.
#pragma once

#include <filesystem>
#include <string>

#include "sim/report/json.hpp"
#include "sim/study/reliability/inject.hpp"

namespace hdxbar {

/// Empty for a query without an answer.
inline std::string class_name(const std::vector<std::string>& classes, Label label) {
  return label == no_answer ? "" : classes[label];
}

std::string screen_text(const Reliability& study);
boost::json::value to_json(const Reliability& study);
std::string latex_text(const Reliability& study);

std::string screen_text(const Replay& replay, const std::string& vcd);
boost::json::value to_json(const Replay& replay);

/// Writes injections.csv, the job_files(), table.tex, report.html and then result.json.
void write_result(const Reliability& study, const std::filesystem::path& folder);

}  // namespace hdxbar
