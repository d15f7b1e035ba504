// report.html: one file with the figures, the scripts that draw them, and the chart library.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "sim/report/json.hpp"

namespace hdxbar {

/// A page for the command `kind`. The scripts in page/ draw `content`, which is only ever data.
std::string page_text(std::string_view kind, const boost::json::value& content);

/// Writes report.html and then result.json, which holds `whole`. The page also shows the classes,
/// confusions, latencies, tree and conductances of `shown`, a result with hardware.
void write_report(std::string_view kind, const boost::json::value& whole, const Result& shown,
                  const std::filesystem::path& folder);

}  // namespace hdxbar
