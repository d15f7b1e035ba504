// Sampled devices as text and as JSON.
#pragma once

#include <string>

#include "sim/report/json.hpp"
#include "sim/study/device/sampling.hpp"

namespace hdxbar {

std::string screen_text(const DeviceSample& sample);
boost::json::value to_json(const DeviceSample& sample);

}  // namespace hdxbar
