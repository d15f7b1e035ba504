// One tiled array of one chip with its drivers and converters: inputs in, digital totals out.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "hdc/matrix.hpp"
#include "hdc/random.hpp"
#include "models/array/cells.hpp"
#include "models/array/conductances.hpp"
#include "models/array/plan.hpp"

namespace hdxbar {

/// A conversion that the caller wants to disturb or to see.
struct Tap {
  std::size_t row_tile = 0;
  std::size_t column = 0;
  float added = 0;  ///< To the column's sum, in input codes times g_max.
  float level = 0;  ///< Set by the read.
};

struct ArrayRead {
  /// These two address the noise: the query's number, and how often it has read this array before.
  std::uint64_t number = 0;
  std::size_t step = 0;
  std::span<const std::int16_t> inputs;  ///< One for each row, and readable up to an even length.
  std::span<const Range> columns;        ///< Ascending, without overlap.
  std::span<Tap> taps;                   ///< In the order of their columns.
  /// Gets the sum of the levels of each selected column. As long as the array's panels are wide.
  std::span<float> totals;
};

/// What reads used up. Whole numbers, so that their sum does not depend on its order.
struct ReadCounts {
  std::uint64_t charge_ac = 0;  ///< Conducted through cells, in attocoulombs.
  std::uint64_t row_pulses = 0;
  std::uint64_t cell_pulses = 0;  ///< The same for each cell on those rows, selected or not.
  std::uint64_t conversions = 0;
  std::uint64_t clipped = 0;
};

/// Inputs are pulses at a fixed voltage, so a cell conducts in proportion to |input|, or to the set
/// bits of a serial one.
/// Columns that are not selected float, and conduct nothing.
class Crossbar {
 public:
  /// Programs the array and lets it reach `age_s`. The plan and the options must outlive it.
  Crossbar(const ArrayPlan& plan, const ArrayOptions& options, double age_s,
           const RandomStream& random);

  /// Carries out all reads, on threads. No result depends on which reads are made together.
  ReadCounts read(std::span<const ArrayRead> reads) const;

  const ArrayPlan& plan() const { return plan_; }
  const CellSource& cells() const { return source_; }
  const StuckCounts& stuck() const { return conductances_.stuck; }

 private:
  struct Task;
  struct Batch;

  ReadCounts prepare(Batch& batch, std::size_t index) const;
  void draw(std::span<const RandomStream::Key> keys, const Batch& batch, const Task& task,
            AlignedVector<float>& draws) const;
  void multiply(const Batch& batch, const Task& task, bool variances, Range rows,
                std::span<float> sums) const;
  void read_panel(const Batch& batch, Task& task) const;
  std::uint64_t charge_ac(double load) const;
  ReadCounts drive(const ArrayRead& read) const;

  const ArrayPlan& plan_;
  const ArrayOptions& options_;
  CellSource source_;
  Conductances conductances_;
  Matrix<float> gains_;  ///< Of the converter of each row tile and column.
  Matrix<float> offsets_;
  float square_scale_;
  /// Where every row is always driven in full, the variance of a read by row tile and column.
  Matrix<float> constant_variances_;
  RandomStream read_noise_;
  RandomStream converter_noise_;
};

}  // namespace hdxbar
