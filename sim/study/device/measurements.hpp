// A table of device measurements, as a laboratory keeps it.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "models/device/fit_levels.hpp"
#include "sim/settings/settings.hpp"

namespace hdxbar {

struct MeasurementFile {
  std::filesystem::path path;
  std::string unit;                  ///< Of the conductances that have none. It may be empty.
  std::vector<std::string> columns;  ///< Each is ROLE=NAME.
};

namespace device {

struct Measurements {
  std::vector<Measurement> readings;
  /// What was added to the table's times, if they count from the first read.
  double origin_s = 0;
  std::optional<double> temperature_k;  ///< If the table gives one that is not room temperature.
  bool names_devices = false;
};

/// A level's target is the mean of its first readings. A column `age`, or a time of 0, means that
/// times count from the first read, which is device.first_read after programming. Of several
/// temperatures, only device.temperature is read. Remarks are added to `notes`.
Measurements read_measurements(const MeasurementFile& file, const Settings& settings,
                               std::vector<std::string>& notes);

}  // namespace device
}  // namespace hdxbar
