// Runs a subject's queries on many chips of one design.
#pragma once

#include <cstddef>
#include <functional>
#include <optional>

#include "sim/chip/observe.hpp"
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

/// What run_chips() can hand on, so that a further study of its first chip need not repeat it.
struct FirstChip {
  ChipPlan plan;
  std::optional<ChipRun> clean;  ///< Its run and its queries, unless that met random upsets.
};

/// Runs settings.run.chips chips, from number `first_chip`. `plan` is that of plan_for().
HardwareSummary run_chips(const Subject& subject, const Settings& settings, const ChipPlan& plan,
                          const Progress& progress = no_progress, std::size_t first_chip = 0,
                          FirstChip* kept = nullptr);

/// The scores that chip number `chip` gives the subject's queries.
ClassScores scores_on_chip(const Subject& subject, const Settings& settings, std::size_t chip,
                           const Progress& progress = no_progress);

/// The hypervectors that it makes of them.
BitMatrix queries_on_chip(const Subject& subject, const Settings& settings, std::size_t chip,
                          const Progress& progress = no_progress);

std::vector<ArrayConductances> conductances_on_chip(const Subject& subject,
                                                    const Settings& settings, std::size_t chip);

/// Writes settings.run.vcd: the first queries on the first chip.
void trace_chip(const Subject& subject, const Settings& settings, const ChipPlan& plan);

}  // namespace hdxbar
