// A fitted device as text, as JSON, as a page, and as a device file.
#pragma once

#include <string>

#include "sim/report/json.hpp"
#include "sim/study/device/fit.hpp"

namespace hdxbar {

std::string screen_text(const FitResult& result, bool with_device_file);
boost::json::value to_json(const FitResult& result);

/// An HTML page that draws the measurements beside the model.
std::string fit_page(const FitResult& result);

/// The faults of a poor fit stand at its top, as comments.
std::string device_file(const FitResult& result);

}  // namespace hdxbar
