// Results as JSON. docs/results.md lists the fields.
#pragma once

#include <string>

#include "sim/study/result.hpp"

namespace boost::json {
class object;
class value;
}  // namespace boost::json

namespace hdxbar {

inline constexpr int result_format_version = 1;

/// An object with the program's version and commit, the format's version, and nothing else yet.
boost::json::object json_header();

boost::json::value to_json(const Interval& interval);
boost::json::value to_json(const Bill& bill);
boost::json::value to_json(const Costs& costs);
/// Every setting, by key, in SI units.
boost::json::value to_json(const Settings& settings);
boost::json::value to_json(const Result& result);

/// Indented text, with numbers in their shortest exact form and a final newline.
std::string json_text(const boost::json::value& value);
std::string json_text(const Result& result);

}  // namespace hdxbar
