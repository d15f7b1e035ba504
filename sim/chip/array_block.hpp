// What the item memory and the associative memory have in common: a crossbar with its converters,
// their output registers, an accumulator for each column, and the gains of drift compensation.
#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <vector>

#include "models/array/compensation.hpp"
#include "models/array/crossbar.hpp"
#include "sim/chip/block.hpp"

namespace hdxbar {

/// A read drives the rows, converts the selected columns in turns, and takes one more cycle for
/// each level of the tree that adds up the tiles.
class ArrayBlock : public Block {
 public:
  const ArrayPlan& array() const { return crossbar_.plan(); }
  std::size_t total_bits() const { return state_of(accumulators_).width; }
  bool compensates() const { return !gains_.empty(); }

  /// Reads the accumulators and gains for the block that follows, which takes `lanes` selected
  /// columns in each cycle from `start`. The compensated totals are then query.totals times the
  /// factor that is returned. Safe on threads.
  float compensate(Query& query, Cycle start, std::size_t lanes) const;

 protected:
  ArrayBlock(const sc_core::sc_module_name& name, Fabric& shared, Component component,
             const ArrayPlan& array);

  /// Sets query.inputs and query.columns as they stand when the drive ends, in query.cycle.
  /// Called on threads.
  virtual void present(Query& query) const = 0;

 private:
  void work(QueryBatch& batch) final;
  void count_reads(Component owner, const ReadCounts& counts, std::size_t columns);
  std::vector<Tap> taps_for(const Query& query) const;
  void read_codes(Query& query, std::span<const Tap> taps) const;
  void show_read(const Query& query, std::span<const Tap> taps);
  Cycle converted_at(const Query& query, std::size_t column) const;
  std::size_t code_word(const Tap& tap) const;

  RandomStream random_;
  Crossbar crossbar_;
  std::vector<std::uint16_t> gains_;
  double significance_ = 0;  ///< Of all row tiles together.
  Cycle drive_cycles_;
  Cycle turn_cycles_;
  Cycle sum_cycles_;

  Register cells_;
  Register codes_;
  Register accumulators_;
  Register gain_table_;
  Probe* active_tiles_;
};

/// The place of `column` among the selected columns, if it is one of them.
std::optional<std::size_t> place_among(std::span<const Range> selected, std::size_t column);

/// Calls `visit(place, column)` for each selected column.
template <class Visit>
void for_each_column(std::span<const Range> selected, const Visit& visit) {
  std::size_t place = 0;
  for (const Range& range : selected) {
    for (std::size_t column = range.begin; column < range.end; ++column) visit(place++, column);
  }
}

}  // namespace hdxbar
