// What the modules of one chip declare and count.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "models/cost/tally.hpp"
#include "models/device/population.hpp"
#include "models/faults/state.hpp"

namespace hdxbar {

enum class Timing { transaction, cycle };

struct BlockUse {
  std::string name;
  bool searches = false;  ///< Whether it is in the second stage of the pipeline.
  bool overlaps = false;  ///< Whether another block's busy time includes its own.
  Cycle busy = 0;

  bool operator==(const BlockUse&) const = default;
};

struct ChipRecord {
  StateTable state;
  Tally parts;
  Tally events;
  std::vector<BlockUse> blocks;

  std::uint64_t devices = 0;
  StuckCounts stuck;
  std::uint64_t conversions = 0;
  std::uint64_t clipped = 0;
  std::uint64_t saturated = 0;  ///< Bundling counters that reached their end.
  std::uint64_t saturated_gains = 0;

  // The time of one occasion. Arrays are programmed, and calibrated, side by side.
  double programming_s = 0;
  Cycle calibration_cycles = 0;
  Cycle scrub_cycles = 0;
};

}  // namespace hdxbar
