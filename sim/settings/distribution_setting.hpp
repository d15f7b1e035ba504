// device.distribution, the table of the measured law, as text.
#pragma once

#include <memory>
#include <string>

#include "models/device/distribution.hpp"
#include "sim/settings/table.hpp"

namespace hdxbar {

Setting& declare_distribution(SettingTable& table, std::shared_ptr<const Distribution>& field);

/// As a section of a device file, with a line for each target and age.
std::string distribution_section(const Distribution& distribution);

}  // namespace hdxbar
