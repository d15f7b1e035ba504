#include "models/array/conductances.hpp"

#include <algorithm>
#include <limits>
#include <numeric>

#include "hdc/error.hpp"
#include "hdc/parallel.hpp"
#include "models/array/wired_cells.hpp"
#include "models/simd/array.hpp"

namespace hdxbar {
namespace {

constexpr std::size_t patches_per_task = 20;

/// Integer steps per unit of variance, leaving eight times the room that the first rows need.
float variance_scale(const ArrayPlan& plan, const CellSource& source) {
  float greatest = 1e-12F;
  Patch patch;
  const std::size_t patches = divide_up(plan.layout.rows, patch_rows);
  const std::size_t total = patches * plan.targets.panels();
  for (std::size_t i = 0; i < total; i += divide_up(total, 8)) {
    source.draw(i / patches, i % patches, patch);
    greatest = std::max(greatest, std::ranges::max(std::span(patch.variances).first(patch.size())));
  }
  return 4096 / greatest;
}

struct TaskTotals {
  std::array<float, panel_columns> columns{};
  StuckCounts stuck;
};

}  // namespace

Conductances program_array(const ArrayPlan& plan, const CellSource& source) {
  const ArrayLayout& layout = plan.layout;
  const auto grid = static_cast<float>(plan.grid());
  Conductances array{.cells = {layout.rows, layout.columns},
                     .row_totals = std::vector<float>(layout.rows),
                     .totals_before = std::vector<double>(layout.columns + 1)};
  float steps_per_variance = 0;
  if (source.varies_per_read()) {
    steps_per_variance = variance_scale(plan, source);
    array.variances = {layout.rows, layout.columns};
    array.variance_unit = grid * grid / steps_per_variance;
  }

  const std::size_t patches = divide_up(layout.rows, patch_rows);
  const std::size_t tasks_per_panel = divide_up(patches, patches_per_task);
  Matrix<float> row_totals(array.cells.panels(), layout.rows);
  std::vector<TaskTotals> task_totals(array.cells.panels() * tasks_per_panel);
  const auto program = [&](const WiredCells& wired, std::size_t task) {
    const std::size_t panel = task / tasks_per_panel;
    const std::size_t width = block_of(panel, panel_columns, layout.columns).size();
    const Range own = block_of(task % tasks_per_panel, patches_per_task, patches);
    TaskTotals totals;
    Patch patch;
    for (std::size_t index = own.begin; index < own.end; ++index) {
      wired.draw(panel, index, patch);
      const std::span cells = std::span(patch.weights).first(patch.size());
      join_pairs(cells, patch.main, patch.idle, ~ColumnMask{0} >> (panel_columns - width), cells,
                 row_totals.row(panel).subspan(patch.rows.begin, patch.rows.size()),
                 totals.columns);
      array.cells.write(panel, patch.rows.begin, cells, grid);
      if (source.varies_per_read()) {
        array.variances.write(panel, patch.rows.begin,
                              std::span(patch.variances).first(patch.size()), steps_per_variance);
      }
      totals.stuck += patch.stuck;
    }
    task_totals[task] = totals;
  };
  parallel_blocks(array.cells.panels(), panels_per_stretch(layout), [&](Range panels) {
    const WiredCells wired(source, panels);
    parallel_for(panels.size() * tasks_per_panel,
                 [&](std::size_t task) { program(wired, panels.begin * tasks_per_panel + task); });
  });

  for (std::size_t task = 0; task < task_totals.size(); ++task) {
    const Range columns = block_of(task / tasks_per_panel, panel_columns, layout.columns);
    for (std::size_t i = 0; i < columns.size(); ++i) {
      array.totals_before[columns.begin + i + 1] += task_totals[task].columns[i];
    }
    array.stuck += task_totals[task].stuck;
  }
  std::partial_sum(array.totals_before.begin(), array.totals_before.end(),
                   array.totals_before.begin());
  for (std::size_t panel = 0; panel < row_totals.rows(); ++panel) {
    if (array.cells.peak(panel) == std::numeric_limits<std::int16_t>::max()) {
      throw InputError(
          "a device reaches 4 times device.g_max, which is more than is modelled; lower its noise, "
          "the gradients or the temperature");
    }
    std::ranges::transform(array.row_totals, row_totals.row(panel), array.row_totals.begin(),
                           std::plus());
  }
  return array;
}

}  // namespace hdxbar
