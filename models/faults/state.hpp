// A chip's declared state. Upsets, area and waveforms all read these declarations.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "models/faults/protection.hpp"

namespace hdxbar {

/// A time in a query's own clock cycles, from its arrival. Waiting for another query is left out.
using Cycle = std::int64_t;

enum class StateKind {
  per_query,     ///< Rewritten for every query.
  lasting,       ///< Written once: tables and gains. Upsets stay until it is scrubbed.
  cells,         ///< PCM devices, one bit each.
  write_drivers  ///< One bit each; a strike reprograms a device on the driver's column.
};

struct State {
  std::string name;  ///< `block.register`
  std::size_t words = 0;
  std::size_t width = 0;
  StateKind kind = StateKind::per_query;
  Protection protection = Protection::none;

  bool is_cmos() const { return kind == StateKind::per_query || kind == StateKind::lasting; }
  /// With the copies or check bits, which can be struck like any other.
  std::size_t stored_width() const {
    const auto parts = part_widths(protection, width);
    return parts[0] + parts[1] + parts[2];
  }
  std::size_t bits() const { return words * stored_width(); }

  bool operator==(const State&) const = default;
};

/// An index into a StateTable.
using StateId = std::uint16_t;
using StateTable = std::vector<State>;

/// The entries of a list of targets; see FaultOptions.
std::vector<std::string> target_entries(std::string_view list);
bool names_target(std::string_view entry, std::string_view name);
bool lists_target(std::string_view list, std::string_view name);

}  // namespace hdxbar
