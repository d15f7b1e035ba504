// Where a chip's loss of accuracy comes from.
#pragma once

#include <string>
#include <vector>

#include "sim/study/result.hpp"
#include "sim/study/subject.hpp"

namespace hdxbar {

/// A way in which a chip differs from software, and the assignments that switch it off.
struct Effect {
  std::string name;
  std::vector<Assignment> off;
};

/// The effects that are on, and can act, under the settings.
std::vector<Effect> active_effects(const Settings& settings);

/// The settings with all of `effects` off but `kept`, which points among them or is null.
Settings with_only(const Settings& settings, const std::vector<Effect>& effects,
                   const Effect* kept);

/// Runs the chips again with each effect alone, and with each left out. `full` is their run with
/// all effects.
Explanation explain_loss(const Subject& subject, const Settings& settings,
                         const HardwareSummary& full, const Progress& progress = no_progress);

}  // namespace hdxbar
