// The data.* settings.
#pragma once

#include "sim/settings/table.hpp"
#include "workloads/options.hpp"

namespace hdxbar {

void declare_settings(SettingTable& table, DataOptions& options);

}  // namespace hdxbar
