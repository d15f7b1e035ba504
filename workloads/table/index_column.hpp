// Recognises columns that only tell the rows apart.
#pragma once

#include <cstddef>

#include "workloads/table/grid.hpp"

namespace hdxbar {

/// Whether a column holds row numbers, identifiers or the clock. As a feature it would give away
/// the labels of a file that is sorted by class.
bool is_index_column(const Grid& grid, std::size_t column, bool is_signal);

}  // namespace hdxbar
