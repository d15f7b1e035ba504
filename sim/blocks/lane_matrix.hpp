// Digital matrix units. Each lane multiplies one input by one weight in a cycle, and trees of
// adders sum the products. The weights come from SRAM, or from generators.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "hdc/encoders/regenerated.hpp"
#include "sim/blocks/matrix_unit.hpp"
#include "sim/blocks/plan.hpp"

namespace hdxbar::hw {

/// Weights on evenly spaced levels. Level x is the weight 2 x - top, or x if they are unipolar.
struct DigitalWeights {
  /// Stored weights.
  DigitalWeights(PanelMatrix weights, std::size_t levels, bool is_unipolar);
  /// A stored vector in each column.
  explicit DigitalWeights(const Cascade& cascade);
  /// Weights that come from these states of generators.
  DigitalWeights(PanelMatrix weights, LevelCode level_code, std::vector<std::uint32_t> states);

  std::size_t rows() const { return codes.rows(); }
  std::size_t per_word() const { return std::min(32 / code.bits(), rows()); }
  std::size_t words_in_a_column() const { return divide_up(rows(), per_word()); }
  int level_step() const { return unipolar ? 1 : 2; }
  /// Brings the words of a stored column up to its `codes`.
  void pack(std::size_t column);

  PanelMatrix codes;
  LevelCode code;
  int top;
  bool unipolar = false;
  std::vector<std::uint32_t> words;  ///< Column after column.
};

/// A column takes `passes` cycles on `across` lanes, and `copies` columns are worked on at once.
struct LanePlan {
  /// Uses the fewest lanes that are as fast as `lanes`. Inputs of 1 bit are a hypervector.
  LanePlan(std::shared_ptr<const DigitalWeights> matrix, std::size_t bits, std::size_t lanes);

  std::size_t lanes() const { return across * copies; }
  /// `unit` is the value of a total of 1.
  TotalsFormat format(double unit) const;

  std::shared_ptr<const DigitalWeights> weights;
  std::size_t input_bits;
  std::size_t passes;
  std::size_t across;
  std::size_t copies;
  bool borrows_lanes = false;  ///< From another bank of its memory, since they never work at once.
  bool streams = false;        ///< Whether totals go on to the next block as they come.
  bool skips_zeros = false;    ///< If set, an input of 0 takes its time, but no energy.
};

/// A read takes `passes` cycles for each turn of columns, and one for each level of a tree.
class LaneMatrix : public MatrixUnit {
 protected:
  LaneMatrix(const sc_core::sc_module_name& name, Circuit& circuit, const LanePlan& plan);

  struct Read {
    Transaction& transaction;
    const Operand& operand;
    std::span<const std::int16_t> inputs;
    std::span<float> totals;
    Cycle start = 0;
    std::size_t rows = 0;  ///< That take energy.
  };

  void work(std::span<const Message<Operand>> in, std::span<Message<Totals>> out) override;
  /// Counts the fetching of the read's weights, and adds to its totals what upsets in them do.
  /// Called on threads.
  virtual void fetch_weights(const Read& read) = 0;

  /// The cycle at whose end a lane has taken the weight of a row, for the column at `place`.
  Cycle taken_at(const Read& read, std::size_t place, std::size_t row) const;
  /// Adds to a column's total what it changes that its word number `word` reads `seen`.
  void add_word_error(const Read& read, std::size_t column, std::size_t word,
                      std::uint32_t seen) const;
  const DigitalWeights& weights() const { return *plan_.weights; }

  LanePlan plan_;

 private:
  std::span<const std::int16_t> inputs_of(const Transaction& transaction, const Operand& operand);
  void multiply(std::span<const Read> reads) const;
  void add_input_errors(const Read& read) const;
  Totals keep_totals(const Read& read);

  Cycle tree_cycles_;
  Counts lane_;  ///< The parts of one lane, each of which is an event for each weight.
  RegisterFile<float> accumulators_;
  Logic logic_;
  PerTransaction<AlignedVector<std::int16_t>> unpacked_;
};

class SramMatrix : public LaneMatrix {
 public:
  SramMatrix(const sc_core::sc_module_name& name, Circuit& circuit, const LanePlan& plan);

 protected:
  void fetch_weights(const Read& read) override;
  void store(Writing columns) override;
  void pay_for_writing(Transaction& transaction, Writing columns) override;

 private:
  Table<std::uint32_t> sram_;
};

/// Each copy of the lanes has generators of its own, which are seeded anew for each query. An upset
/// in one changes every later weight that it gives.
class RegeneratedMatrix : public LaneMatrix {
 public:
  RegeneratedMatrix(const sc_core::sc_module_name& name, Circuit& circuit, const LanePlan& plan);

 protected:
  void work(std::span<const Message<Operand>> in, std::span<Message<Totals>> out) override;
  void fetch_weights(const Read& read) override;

 private:
  StreamRegister generators_;
};

}  // namespace hdxbar::hw
