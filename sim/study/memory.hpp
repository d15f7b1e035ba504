// Refuses a job that cannot fit in memory, before any time is spent on it.
#pragma once

#include <vector>

#include "hdc/memory.hpp"
#include "hdc/model.hpp"
#include "sim/settings/settings.hpp"
#include "workloads/dataset.hpp"

namespace hdxbar {

/// What the job holds at its peak, on the threads that are in use here. Without `model` it trains.
std::vector<MemoryPart> job_memory(const Dataset& data, const Settings& settings,
                                   const Model* model = nullptr);

/// The same from the settings alone, if they ask for the synthetic set, with the making of it.
/// Otherwise nothing.
std::vector<MemoryPart> synthetic_job_memory(const Settings& settings,
                                             const Model* model = nullptr);

}  // namespace hdxbar
