// What every array of PCM devices has, however it is read: its parts, its programming, and the
// state through which upsets reach its cells.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "models/array/plan.hpp"
#include "models/faults/cell_strikes.hpp"
#include "sim/core/register.hpp"

namespace hdxbar::hw {

class PcmArray {
 public:
  /// The plan must outlive it. `random` is the stream that its devices are drawn from.
  PcmArray(Unit& owner, const std::string& name, const ArrayPlan& plan, const RandomStream& random);

  const std::string& name() const { return cells_.state().name; }
  const ArrayPlan& plan() const { return plan_; }
  const RandomStream& random() const { return random_; }

  /// The devices that upsets have changed before the cycle `until`.
  std::vector<RewrittenDevice> rewritten(const Transaction& transaction, Cycle until) const;

  /// Throws an InputError if `reads` more reads of all devices could overflow the count of charge.
  void check_charge(double reads, double time_s) const;

  /// Adds to `events` the read pulses on so many rows of tiles, which have so many cells in all.
  void count_drive(Counts& events, std::uint64_t rows, std::uint64_t cells) const;

  /// Adds to `events` the pulses that reset so many devices and then set some of them.
  void count_pulses(Counts& events, std::size_t devices, std::size_t set) const;

 private:
  Unit& owner_;
  const ArrayPlan& plan_;
  RandomStream random_;
  Storage cells_;
};

/// Tiles are written side by side, each a row at a time.
double programming_time_s(const HardwareOptions& options, std::size_t rows_in_a_tile);

}  // namespace hdxbar::hw
