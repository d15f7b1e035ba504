// Runs a subject's queries on many chips of one design.
#pragma once

#include <cstddef>
#include <functional>

#include "sim/chip/simulate.hpp"
#include "sim/study/result.hpp"
#include "sim/study/subject.hpp"

namespace hdxbar {

/// The random stream of chip number `chip`. It does not depend on the design, so that two designs
/// are compared on the same chips.
RandomStream chip_stream(const Settings& settings, std::size_t chip);

/// The subject's model, mapped onto the design in the settings.
ChipPlan plan_for(const Subject& subject, const Settings& settings,
                  const Progress& progress = no_progress);

/// Runs settings.run.chips chips, from number `first_chip`. `plan` is that of plan_for().
HardwareSummary run_chips(const Subject& subject, const Settings& settings, const ChipPlan& plan,
                          const Progress& progress = no_progress, std::size_t first_chip = 0);

/// Writes settings.run.vcd: the first queries on the first chip.
void trace_chip(const Subject& subject, const Settings& settings, const ChipPlan& plan);

}  // namespace hdxbar
