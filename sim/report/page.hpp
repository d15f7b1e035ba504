// report.html: one file with the figures, the scripts that draw them, and the chart library.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "hdc/io/archive.hpp"
#include "sim/report/json.hpp"

namespace hdxbar {

/// A page for the command `kind`. The scripts in page/ draw `content`, which is only ever data.
std::string page_text(std::string_view kind, const boost::json::value& content);

/// Adds report.html and then result.json, which holds `whole`, to the files. The page also shows
/// the classes, confusions, latencies, tree and conductances of `shown`, a result with hardware.
std::vector<Member> with_report(std::vector<Member> files, std::string_view kind,
                                const boost::json::value& whole, const Result& shown);

}  // namespace hdxbar
