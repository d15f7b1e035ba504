// What misreads and upsets do to the counters of a binary encoder. The clean counts come from the
// SIMD routine; the few bits that a fault touches are then followed one by one.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "sim/blocks/row_memory.hpp"

namespace hdxbar::hw {

struct BundleDatapath {
  const BinaryEncoder& encoder;
  const RowMemory& memory;
  const StreamRegister& minterms;
  const StreamRegister& counters;
};

class BundleFaults {
 public:
  BundleFaults(const BundleDatapath& path, const RowReads& reads);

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

  void add(const Misread& misread, Place place);
  void add_register_strikes(Range reads, const StreamRegister& vectors, Place place);
  /// What the glitches make of a bit at one place.
  static bool pass(std::span<const Glitch> glitches, std::size_t read, std::size_t array,
                   Place place, bool bit);
  bool term_bit(std::size_t term, std::size_t dimension, std::span<const Glitch> glitches) const;
  std::span<const Glitch> glitches_at(std::size_t dimension, std::size_t term) const;
  std::int32_t replay_counter(std::size_t bundle, std::size_t dimension);

  BundleDatapath path_;
  const RowReads& reads_;
  const Terms& terms_;
  const BundleSchedule& schedule_;
  std::size_t dimensions_;
  std::vector<Glitch> glitches_;
};

}  // namespace hdxbar::hw
