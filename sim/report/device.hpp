// Sampled and fitted devices as text, as JSON, and as a device file.
#pragma once

#include <string>

#include "sim/report/json.hpp"
#include "sim/study/device/fit.hpp"
#include "sim/study/device/sampling.hpp"

namespace hdxbar {

std::string screen_text(const DeviceSample& sample);
boost::json::value to_json(const DeviceSample& sample);

std::string screen_text(const FitResult& result, bool with_device_file);
boost::json::value to_json(const FitResult& result);

/// A config with every key that the shipped device files have, so that it replaces any of them.
std::string device_file(DeviceOptions device);

}  // namespace hdxbar
