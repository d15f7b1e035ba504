// Why a result is near chance. A cause is named only if a trial has shown it.
#pragma once

#include <optional>
#include <string>

#include "sim/study/result.hpp"
#include "sim/study/subject.hpp"

namespace hdxbar {

/// A note if the software is near chance, from models that are trained with one setting changed.
std::optional<std::string> diagnose_software(const Subject& subject, const Settings& settings,
                                             const Progress& progress = no_progress);

/// A note if the chips are near chance and the software is not, from trials of the first chip.
std::optional<std::string> diagnose_chips(const Subject& subject, const Settings& settings,
                                          const HardwareSummary& hardware,
                                          const Progress& progress = no_progress);

}  // namespace hdxbar
