// The cells of one array of one chip: devices at their places, at one age.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "hdc/random.hpp"
#include "hdc/simd/product.hpp"
#include "models/array/plan.hpp"
#include "models/device/population.hpp"
#include "models/simd/array.hpp"

namespace hdxbar {

inline constexpr std::size_t patch_rows = patch_devices / panel_columns;

/// Up to 32 rows of one panel. The main device of a cell holds the weight's magnitude, on the side
/// of its sign; the idle one is reset, or absent. Conductances are shares of g_max.
struct Patch {
  using Values = std::array<float, patch_devices>;

  alignas(64) Values weights;
  Values main, idle;
  Values variances;  ///< Of one read of the cell; only with per-read noise.
  std::size_t panel = 0;
  Range rows;
  StuckCounts stuck;

  std::size_t size() const { return rows.size() * panel_columns; }
};

/// One device of an array. In a pair, side 0 adds to the column's sum and side 1 subtracts.
struct DeviceAddress {
  std::size_t row = 0;
  std::size_t column = 0;
  std::size_t side = 0;
};

/// What a device is programmed to, as a share of g_max.
float target_of(const ArrayPlan& plan, DeviceAddress device);

/// Draws any part of an array, as often as asked, with the same result.
class CellSource {
 public:
  /// `age_s` counts from the first programming; options.device.age_s is not used. The plan and the
  /// options must outlive the source. A rewritten column has programming errors, an age and wear of
  /// its own.
  CellSource(const ArrayPlan& plan, const ArrayOptions& options, double age_s,
             const RandomStream& random);

  const ArrayPlan& plan() const { return plan_; }
  const ArrayOptions& options() const { return options_; }
  double age_s() const { return age_s_; }
  bool varies_per_read() const { return devices_.varies_per_read(); }

  /// Patch number `index` down a panel, without the wires.
  void draw(std::size_t panel, std::size_t index, Patch& patch) const;
  /// Only its place and its weights.
  void read_weights(std::size_t panel, std::size_t index, Patch& patch) const;

  /// How far its cell's signed conductance would move, wires aside, had the device been programmed
  /// to `target`.
  float shift_if_rewritten(DeviceAddress device, float target) const;

 private:
  /// Columns that were written together.
  struct Cohort {
    DevicePopulation devices;
    std::vector<ColumnMask> columns;  ///< For each panel.
  };

  void form_cohorts();
  /// Draws the devices for the weights that the patch holds, and counts the stuck ones in
  /// `columns`.
  void draw_devices(const DevicePopulation& devices, ColumnMask columns, std::size_t index,
                    Patch& patch) const;
  std::uint64_t address(std::size_t panel, std::size_t index, bool idle) const;
  float spatial_factor(std::size_t row, std::size_t place) const;
  void vary_with_place(Patch& patch) const;

  const ArrayPlan& plan_;
  const ArrayOptions& options_;
  double age_s_;
  RandomStream random_;
  DevicePopulation devices_;
  std::vector<Cohort> cohorts_;  ///< The first has the columns that were never rewritten.
};

/// The age of the devices, if the chip has the age `age_s` and is reprogrammed at intervals.
double age_since_writing(const ArrayOptions& options, double age_s);

/// The devices of such a chip, with their own age and their writes so far.
DeviceOptions device_at(const ArrayOptions& options, double age_s);

/// Whether the devices have drifted for longer than they were measured.
bool is_extrapolated(const ArrayOptions& options);

}  // namespace hdxbar
