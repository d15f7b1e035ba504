// Samples from a cell array of matrices, as MATLAB's users keep them.
#pragma once

#include <string>
#include <vector>

#include "hdc/io/array.hpp"
#include "workloads/records.hpp"

namespace hdxbar {

/// With a label for each cell, a cell is one sample: a vector of features, or a recording. With a
/// label for each row, the rows are the samples. So they are without labels, and each cell is then
/// a class.
Records cell_records(const std::vector<Array>& cells, std::vector<std::string> labels,
                     const std::string& source, const Request& request);

}  // namespace hdxbar
