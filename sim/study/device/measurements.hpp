// A table of device measurements, as a laboratory keeps it.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "models/device/fit.hpp"
#include "sim/settings/settings.hpp"

namespace hdxbar::device {

/// Reads the columns target, time, conductance and, if there is one, device. They are found by
/// name, or else taken in that order. A unit comes from the cell, from the column's name, or for
/// conductances from `unit`. A column `age`, or a time of 0, means that times count from the first
/// read, which is device.first_read after programming. Remarks are added to `notes`.
std::vector<Measurement> read_measurements(const std::filesystem::path& path,
                                           const std::string& unit, const Settings& settings,
                                           std::vector<std::string>& notes);

}  // namespace hdxbar::device
