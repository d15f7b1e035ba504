// A matrix unit of PCM tiles: a crossbar with its ADCs and their output registers, an accumulator
// for each column, and the gains of drift compensation.
#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <vector>

#include "models/array/compensation.hpp"
#include "models/array/crossbar.hpp"
#include "sim/blocks/matrix_unit.hpp"
#include "sim/blocks/pcm_array.hpp"
#include "sim/blocks/plan.hpp"

namespace hdxbar::hw {

/// The totals of such an array are in steps of an ADC.
TotalsFormat format_of(const ArrayPlan& array, const ArrayOptions& options);

/// A read drives the rows, converts the selected columns in turns, and takes one more cycle for
/// each level of the tree that adds up the tiles.
class PcmMatrix : public MatrixUnit {
 public:
  /// Programs and calibrates the array. Its plan must outlive it.
  PcmMatrix(const sc_core::sc_module_name& name, Circuit& circuit, const ArrayPlan& array);

  const PcmArray& cells() const { return cells_; }

 protected:
  void work(std::span<const Message<Operand>> in, std::span<Message<Totals>> out) override;
  /// The array takes the age of the write if that is later than its own, and calibrates itself.
  void store(Writing columns) override;
  void pay_for_writing(Transaction& transaction, Writing columns) override;

 private:
  struct Read {
    AlignedVector<std::int16_t> inputs;
    std::span<const Range> columns;
    Cycle convert_start = 0;
    std::vector<Tap> taps;
  };

  const ArrayLayout& layout() const { return array_.layout; }
  const std::vector<std::uint16_t>& calibrate_gains();
  /// Adds the events of the latest calibration, and returns its cycles.
  Cycle count_calibration(Counts& events) const;
  void count_reads(Counts& events, const ReadCounts& counts, std::size_t reads) const;
  std::span<const std::int16_t> drive_rows(Transaction& transaction, const Operand& operand);
  void choose_taps(const Transaction& transaction, std::span<const std::int16_t> inputs);
  void accumulate(Transaction& transaction);
  Cycle converted_at(const Read& read, std::size_t column) const;
  std::size_t code_word(const Tap& tap) const;

  const ArrayPlan& array_;
  RandomStream random_;
  std::optional<ArrayPlan> own_plan_;  ///< Once it has been written.
  std::optional<Crossbar> crossbar_;
  Calibration calibration_;
  std::size_t devices_set_ = 0;  ///< By the latest write.
  Cycle drive_cycles_;
  Cycle turn_cycles_;
  Cycle sum_cycles_;

  PcmArray cells_;
  TracedSignal* active_tiles_;
  StreamRegister codes_;
  RegisterFile<float> accumulators_;
  Table<std::uint16_t> gains_;
  Logic logic_;
  std::vector<std::size_t> turns_of_all_;
  PerTransaction<Read> reads_;
};

}  // namespace hdxbar::hw
