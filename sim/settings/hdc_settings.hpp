// The settings that say how a model is trained.
#pragma once

#include "hdc/options.hpp"
#include "sim/settings/table.hpp"

namespace hdxbar {

/// Declares the `hdc.*` keys of training. Which of them can act depends on `weight_levels` and
/// `weight_noise`, and is known exactly once `encoder` has been through resolve_encoder().
void declare_settings(SettingTable& table, ModelOptions& options);

}  // namespace hdxbar
