// An all-CMOS accelerator for the same model, under the same accounting.
#pragma once

#include <cstddef>

#include "sim/chip/plan.hpp"
#include "sim/chip/record.hpp"
#include "sim/study/result.hpp"

namespace hdxbar {

/// The chip of `record`, which answered `queries` queries, with each PCM array replaced by SRAM and
/// by `lanes` digital lanes that take one weight in each cycle. Its other blocks stay as they are.
/// Real weights take 8 bits.
Baseline cmos_baseline(const ChipPlan& plan, const ChipRecord& record, std::size_t queries,
                       const Classification& reference, std::size_t lanes);

}  // namespace hdxbar
