// A whole array's conductances in the form in which it is read.
#pragma once

#include <vector>

#include "hdc/simd/product.hpp"
#include "models/array/cells.hpp"

namespace hdxbar {

struct Conductances {
  PanelMatrix cells;        ///< Signed, on the plan's grid.
  PanelMatrix variances;    ///< Of one read of each cell; empty without per-read noise.
  float variance_unit = 0;  ///< In squared steps of the grid.
  /// The conductance of all devices on a row, in units of g_max.
  std::vector<float> row_totals;
  std::vector<double> totals_before;  ///< The same for all columns before each, and before the end.
  StuckCounts stuck;
};

Conductances program_array(const ArrayPlan& plan, const CellSource& source);

}  // namespace hdxbar
