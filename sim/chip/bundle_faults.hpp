// What misreads and upsets do to the counters of a binary encoder. The clean counts come from the
// vector kernel; the few bits that a fault touches are then followed one by one.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "sim/chip/sensed_item_memory.hpp"

namespace hdxbar {

/// When each step of a binary encoder takes place. After a bundle's last read, one cycle counts its
/// last term and one thresholds the counters.
struct BundleSchedule {
  static constexpr Cycle closing_cycles = 2;

  Cycle start = 0;
  Cycle read_cycles = 0;
  std::size_t reads_per_bundle = 0;

  Cycle bundle_cycles() const {
    return static_cast<Cycle>(reads_per_bundle) * read_cycles + closing_cycles;
  }
  Cycle bundle_start(std::size_t bundle) const {
    return start + static_cast<Cycle>(bundle) * bundle_cycles();
  }
  Cycle read_start(std::size_t read) const {
    return bundle_start(read / reads_per_bundle) +
           static_cast<Cycle>(read % reads_per_bundle) * read_cycles;
  }
  Cycle read_end(std::size_t read) const { return read_start(read) + read_cycles; }
};

struct BundleDatapath {
  const ChipPlan& plan;
  const StateTable& state;
  const SensedItemMemory& memory;
  Register buffer;  ///< The term so far: a vector for each array.
  Register counters;
};

class BundleFaults {
 public:
  BundleFaults(const BundleDatapath& path, Query& query, const BundleSchedule& schedule);

  /// Turns the clean counts of a bundle into those that the chip reaches.
  void correct(std::size_t bundle, std::span<std::int32_t> counts);

 private:
  enum class Place : std::uint8_t { cell, output, buffer };

  /// One bit of one read that comes out as `on_clear` or `on_set`.
  struct Glitch {
    std::uint32_t dimension;  ///< Of the term, after all rotations.
    std::uint32_t read;
    std::uint8_t array;
    Place place;
    bool on_clear;
    bool on_set;
  };

  void add(std::size_t read, std::size_t array, std::size_t column, Place place, bool on_clear,
           bool on_set);
  void add_misreads(Range reads);
  void add_cell_strikes(Range reads);
  void add_register_strikes(Range reads, Register vectors, Place place);
  /// What the glitches make of a bit at one place.
  static bool pass(std::span<const Glitch> glitches, std::size_t read, std::size_t array,
                   Place place, bool bit);
  bool term_bit(std::size_t term, std::size_t dimension, std::span<const Glitch> glitches) const;
  std::span<const Glitch> glitches_at(std::size_t dimension, std::size_t term) const;
  std::int32_t replay_counter(std::size_t bundle, std::size_t dimension);

  const BundleDatapath& path_;
  Query& query_;
  const Terms& terms_;
  BundleSchedule schedule_;
  std::size_t dimensions_;
  bool rotates_;
  std::vector<Glitch> glitches_;
};

}  // namespace hdxbar
