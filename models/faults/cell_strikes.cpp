#include "models/faults/cell_strikes.hpp"

#include <map>

namespace hdxbar {

std::vector<RewrittenDevice> rewritten_devices(const ArrayPlan& array, const State& state,
                                               std::span<const Strike> strikes, Cycle until) {
  const ArrayLayout& layout = array.layout;
  const std::size_t sides = layout.sides();
  const std::size_t per_row = layout.columns * sides;
  std::map<std::size_t, RewrittenDevice> changed;
  for (const Strike& strike : strikes) {
    if (strike.cycle >= until) continue;
    const bool by_driver = state.kind == StateKind::write_drivers;
    std::size_t row = strike.word / per_row;
    if (by_driver) {
      const Range rows = layout.row_tiles[row].rows;
      row = rows.begin + strike.detail / 2 % rows.size();
    }
    const DeviceAddress device{row, strike.word % per_row / sides, strike.word % sides};
    RewrittenDevice& entry = changed
                                 .try_emplace(row * per_row + strike.word % per_row, device,
                                              target_of(array, device), strike.cycle)
                                 .first->second;
    entry.target = by_driver ? static_cast<float>(strike.detail % 2) : 1 - entry.target;
  }
  std::vector<RewrittenDevice> devices;
  devices.reserve(changed.size());
  for (const auto& [index, entry] : changed) devices.push_back(entry);
  return devices;
}

}  // namespace hdxbar
