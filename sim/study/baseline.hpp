// An all-CMOS accelerator for the same model, under the same accounting.
#pragma once

#include <cstddef>

#include "sim/chip/plan.hpp"
#include "sim/chip/record.hpp"
#include "sim/study/result.hpp"

namespace hdxbar {

/// The design with each PCM array replaced by SRAM and by `lanes` digital lanes that take one
/// weight in each cycle. Real weights have 8 bits and sums 16, and nothing is hardened. The buffers
/// and a binary encoder's logic are those of `record`, a chip that answered `queries` queries.
Baseline cmos_baseline(const ChipPlan& plan, const ChipRecord& record, std::size_t queries,
                       const Classification& reference, std::size_t lanes);

}  // namespace hdxbar
