// Refuses a job that cannot fit in memory, before any time is spent on it.
#pragma once

#include <cstddef>

#include "sim/settings/settings.hpp"
#include "workloads/dataset.hpp"

namespace hdxbar {

/// Throws an InputError if the large arrays of training and of one chip alone exceed what the
/// machine, its control group or the process's limit allows.
void check_memory(const Dataset& data, std::size_t dimensions, const Settings& settings);

}  // namespace hdxbar
