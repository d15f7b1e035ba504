#include "models/array/wired_cells.hpp"

#include <algorithm>
#include <array>
#include <numeric>

#include "hdc/parallel.hpp"
#include "models/array/wires.hpp"

namespace hdxbar {
namespace {

using PairValues = std::array<float, 2 * patch_devices>;

}  // namespace

std::size_t panels_per_stretch(const ArrayLayout& layout) {
  const std::size_t all = divide_up(layout.columns, panel_columns);
  const bool rotates =
      std::ranges::any_of(layout.row_tiles, [](const RowTile& tile) { return tile.rotation > 0; });
  return rotates ? all
                 : std::min(all, std::lcm(layout.tile_columns, panel_columns) / panel_columns);
}

WiredCells::WiredCells(const CellSource& source, Range panels)
    : source_(source),
      layout_(source.plan().layout),
      panels_(panels),
      column_tiles_{
          panels.begin * panel_columns / layout_.tile_columns,
          divide_up(std::min(panels.end * panel_columns, layout_.columns), layout_.tile_columns)} {
  const ArrayOptions& options = source.options();
  if (!resists(options)) return;
  for (const RowTile& tile : layout_.row_tiles) {
    for (std::size_t across = column_tiles_.begin; across < column_tiles_.end; ++across) {
      const Range columns = block_of(across, layout_.tile_columns, layout_.columns);
      tiles_.emplace_back(tile.rows.size(), columns.size() * layout_.sides());
    }
  }
  const std::size_t down = divide_up(layout_.rows, patch_rows);
  stuck_.resize(panels.size() * down);
  if (source.varies_per_read()) {
    mains_ = {stuck_.size(), patch_devices};
    variances_ = {stuck_.size(), patch_devices};
  }
  parallel_for(stuck_.size(), [&](std::size_t task) {
    Patch patch;
    source.draw(panels.begin + task % panels.size(), task / panels.size(), patch);
    keep(patch);
  });

  const Wires wires{options.row_resistance_ohm * options.device.g_max_s,
                    options.column_resistance_ohm * options.device.g_max_s};
  parallel_for(tiles_.size(), [&](std::size_t tile) {
    if (options.wire_model == WireModel::automatic && estimate_wires(tiles_[tile], wires)) return;
    tiles_[tile] = solve_wires_exactly(tiles_[tile], wires);
  });
}

std::size_t WiredCells::number_of(const Patch& patch) const {
  return patch.rows.begin / patch_rows * panels_.size() + patch.panel - panels_.begin;
}

template <class Visit>
void WiredCells::for_each_run(const Patch& patch, const Visit& visit) const {
  const Range columns = block_of(patch.panel, panel_columns, layout_.columns);
  const std::size_t sides = layout_.sides();
  for (std::size_t down = layout_.row_tile_of(patch.rows.begin), top = patch.rows.begin;
       top < patch.rows.end; ++down) {
    const RowTile& band = layout_.row_tiles[down];
    const std::size_t bottom = std::min(band.rows.end, patch.rows.end);
    for (std::size_t column = columns.begin; column < columns.end;) {
      const std::size_t place = layout_.place_of(band, column);
      const std::size_t across = place / layout_.tile_columns;
      const Range own = block_of(across, layout_.tile_columns, layout_.columns);
      const std::size_t count = std::min(columns.end - column, own.end - place);
      for (std::size_t row = top; row < bottom; ++row) {
        visit(down * column_tiles_.size() + across - column_tiles_.begin, row - band.rows.begin,
              (place - own.begin) * sides,
              ((row - patch.rows.begin) * panel_columns + column - columns.begin) * sides,
              count * sides);
      }
      column += count;
    }
    top = bottom;
  }
}

void WiredCells::keep(const Patch& patch) {
  const std::size_t number = number_of(patch);
  stuck_[number] = patch.stuck;
  if (source_.varies_per_read()) {
    std::copy_n(patch.main.begin(), patch.size(), mains_.row(number).begin());
    std::copy_n(patch.variances.begin(), patch.size(), variances_.row(number).begin());
  }
  alignas(64) PairValues pairs;
  if (layout_.differential) {
    lay_out_pairs(std::span(patch.weights).first(patch.size()), patch.main, patch.idle, pairs);
  }
  const float* const devices = layout_.differential ? pairs.data() : patch.main.data();
  for_each_run(patch, [&](auto tile, auto row, auto column, auto first, auto count) {
    std::copy_n(devices + first, count, &tiles_[tile](row, column));
  });
}

void WiredCells::draw(std::size_t panel, std::size_t index, Patch& patch) const {
  if (tiles_.empty()) {
    source_.draw(panel, index, patch);
    return;
  }
  source_.read_weights(panel, index, patch);
  const std::size_t number = number_of(patch);
  patch.stuck = stuck_[number];
  alignas(64) PairValues pairs;
  float* const devices = layout_.differential ? pairs.data() : patch.main.data();
  if ((panel + 1) * panel_columns > layout_.columns) {
    std::fill_n(devices, patch.size() * layout_.sides(), 0.0F);
  }
  for_each_run(patch, [&](auto tile, auto row, auto column, auto first, auto count) {
    std::copy_n(&tiles_[tile](row, column), count, devices + first);
  });
  if (layout_.differential) {
    take_pairs(std::span(patch.weights).first(patch.size()), pairs, patch.main, patch.idle);
  } else {
    patch.idle.fill(0);
  }
  if (source_.varies_per_read()) {
    attenuate_variances(variances_.row(number).first(patch.size()), mains_.row(number), patch.main,
                        patch.variances);
  }
}

}  // namespace hdxbar
