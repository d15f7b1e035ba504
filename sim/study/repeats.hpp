// The mean of a run over several seeds, each with its own split, model and chips.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "sim/study/result.hpp"

namespace hdxbar {

/// The settings of repeat number `index`, from 0.
Settings repeat_settings(Settings settings, std::size_t index);

/// The share of one seed's queries that another is expected to have too.
double query_overlap(std::span<const Result> seeds);

/// The means of the results of the repeat_settings(). What cannot be averaged, such as the answers
/// and the cascade, is the first seed's. A single result is returned as it is.
Result mean_result(std::vector<Result> seeds);

}  // namespace hdxbar
