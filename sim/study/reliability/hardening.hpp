// Finds, simulates and prices the hardening that cuts wrong answers by a given factor.
#pragma once

#include <vector>

#include "sim/study/reliability/inject.hpp"

namespace hdxbar::reliability {

/// Leaves unguarded as many bits as the goal allows, and tries each kind of guard on the rest.
/// `settings` are those of study.result. Gives nothing if no wrong answer was seen.
std::vector<HardeningPlan> plan_hardening(const Subject& subject, const Settings& settings,
                                          const Reliability& study, const Progress& progress);

}  // namespace hdxbar::reliability
