// Turns a table's cells into features and labels.
#pragma once

#include "workloads/records.hpp"
#include "workloads/table/grid.hpp"

namespace hdxbar {

/// Columns of words become categorical, and a lone one of mostly different words becomes texts. A
/// word among numbers is an InputError.
Records grid_records(const Grid& grid, const Request& request);

}  // namespace hdxbar
