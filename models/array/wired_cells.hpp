// The cells of an array as its converters see them, through the resistance of the wires.
#pragma once

#include <cstddef>
#include <vector>

#include "hdc/matrix.hpp"
#include "models/array/cells.hpp"

namespace hdxbar {

/// The fewest panels that hold whole tiles. Such a stretch mostly fits in the processor's cache.
std::size_t panels_per_stretch(const ArrayLayout& layout);

class WiredCells {
 public:
  /// Draws the panels, which must be whole stretches, and solves their tiles. The source must
  /// outlive it. Ideal wires take no time and no memory.
  WiredCells(const CellSource& source, Range panels);

  /// As CellSource::draw().
  void draw(std::size_t panel, std::size_t index, Patch& patch) const;

 private:
  std::size_t number_of(const Patch& patch) const;
  void keep(const Patch& patch);
  /// Calls `visit(tile, row, column, first, count)` for each run of a patch's devices that lie side
  /// by side in a tile. `first` counts the devices of the patch, row by row.
  template <class Visit>
  void for_each_run(const Patch& patch, const Visit& visit) const;

  const CellSource& source_;
  const ArrayLayout& layout_;
  Range panels_;
  Range column_tiles_;
  std::vector<Matrix<float>> tiles_;  ///< A pair's devices are neighbours. Empty for ideal wires.
  // For each patch.
  std::vector<StuckCounts> stuck_;
  Matrix<float> mains_;  ///< Without the wires. Like the variances, only with per-read noise.
  Matrix<float> variances_;
};

}  // namespace hdxbar
