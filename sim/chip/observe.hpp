// A look inside one chip: the scores that it compares, and the conductances of its devices. This
// header is free of SystemC.
#pragma once

#include <string>
#include <vector>

#include "hdc/cascade/scores.hpp"
#include "hdc/io/array.hpp"
#include "sim/chip/simulate.hpp"

namespace hdxbar {

/// The scores at the winner-take-all, in the units of the plan's model. The job must ask for
/// each_sample(). The built-in winner-take-all is used, even if the plan replaces it.
ClassScores chip_scores(const ChipPlan& plan, const RandomStream& random, const ChipJob& job);

/// Both arrays have the shape (rows, columns, devices in a cell), and are in siemens. Of a pair,
/// the first device adds to the column's sum and the second subtracts.
struct ArrayConductances {
  std::string name;  ///< As faults.targets calls the cells.
  Array targets_s;
  Array conductances_s;  ///< At device.age, without read noise and without the drop along wires.
};

/// One for each array of resistive devices.
std::vector<ArrayConductances> chip_conductances(const ChipPlan& plan, const RandomStream& random);

}  // namespace hdxbar
