// Wire resistance. A tile is a linear network, so its wires only change the conductance that each
// row seems to have to each column.
//
// Each row is driven at its first column, and each column ends in a virtual ground at its first
// row, both through one more segment. A row without input is held at zero.
#pragma once

#include "hdc/matrix.hpp"

namespace hdxbar {

/// The resistance of the segment beside one cell, in the reciprocal unit of the conductances.
struct Wires {
  double row = 0;
  double column = 0;
};

/// Entry (i, j) is the current out of column j when row i alone is at 1, from all node equations.
Matrix<float> solve_wires_exactly(const Matrix<float>& cells, Wires wires);

/// Turns `cells` into the same, from the attenuation along each row and each column, with the sneak
/// currents as a term of rank one that makes every row's and column's total right. It returns
/// false, and changes nothing, if the tile is outside the range in which that is within 1% of full
/// scale.
bool estimate_wires(Matrix<float>& cells, Wires wires);

}  // namespace hdxbar
