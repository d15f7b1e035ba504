// Every setting with its value and its meaning, for the screen or as docs/settings.md.
#pragma once

#include <string>

#include "sim/settings/settings.hpp"

namespace hdxbar {

std::string settings_listing(Settings settings, bool markdown);

}  // namespace hdxbar
