// Finds the label among a table's columns, where the user has not named it.
#pragma once

#include <cstddef>
#include <span>

#include "workloads/table/grid.hpp"

namespace hdxbar {

/// The one of `columns` that holds the label. Throws an InputError if that is open to doubt.
std::size_t find_label_column(const Grid& grid, std::span<const std::size_t> columns);

}  // namespace hdxbar
