// What the blocks send each other. A message names the registers in which its sender left the data,
// and the receiver reads them in the cycles in which it needs them.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "hdc/encoders/binary.hpp"
#include "hdc/samples.hpp"
#include "models/array/mapping.hpp"
#include "sim/blocks/learning.hpp"
#include "sim/core/register.hpp"

namespace hdxbar::hw {

/// From the host.
struct Request {
  const Samples* samples = nullptr;
  const BitMatrix* encoded = nullptr;  ///< A row for each sample; for a chip without an encoder.
  std::size_t index = 0;
  Cycle scrub_cycles = 0;  ///< Of a scrub that the query has to wait for.
  std::optional<Lesson> lesson;
};

/// To the host. It has no label if its transaction has failed.
struct Reply {
  std::optional<Label> label;
  std::size_t comparisons = 0;
  std::span<const Word> query;
  std::size_t dimensions = 0;  ///< Those that were searched, or 0 for all.
  // Of a factorizer.
  std::span<const Label> factors;
  std::size_t iterations = 0;
};

/// One time round the loop of a progressive search: a stage of the cascade, and the dimensions that
/// it adds to the query. Any other search has one pass, which leaves this empty.
struct Pass {
  std::size_t stage = 0;
  Range added;

  /// Those of a query of so many dimensions.
  Range dimensions(std::size_t all) const { return added.end == 0 ? Range{0, all} : added; }
};

/// Item-memory addresses: all levels of a sample, or a text that streams through n words.
struct Symbols {
  StreamRegister* buffer = nullptr;
  Terms* terms = nullptr;
  Cycle load_start = 0;
  Pass pass;
};

struct Hypervector {
  const VectorRegister* bits = nullptr;  ///< With a copy for each plane of a query of several bits.
  Pass pass;
};

/// The inputs of a matrix unit, which are either codes or bits, and the columns to read.
struct Operand {
  RegisterFile<std::int16_t>* codes = nullptr;
  const Register<float>* scale = nullptr;  ///< The value of one step of the codes.
  const VectorRegister* bits = nullptr;
  std::span<const Range> columns;  ///< Ascending, without overlap.
  std::size_t step = 0;            ///< How often the query has read this unit before.
  Pass pass;
  bool repeats = false;  ///< Whether the inputs are those of the step before.

  /// How many of `bits` are inputs.
  std::size_t bit_count() const { return pass.dimensions(bits->bits()).end; }
};

/// Reading `lanes` values in each turn of `period` cycles.
struct ReadOrder {
  Cycle start = 0;
  std::size_t lanes = 1;
  Cycle period = 1;

  Cycle cycle_of(std::size_t place) const {
    return start + (static_cast<Cycle>(place / lanes) + 1) * period;
  }
};

/// The result of a matrix unit, in the TotalsFormat of the plan.
struct Totals {
  RegisterFile<float>* sums = nullptr;    ///< By column.
  Table<std::uint16_t>* gains = nullptr;  ///< Of drift compensation: none, one, or one a column.
  const Register<float>* scale = nullptr;
  std::span<const Range> columns;
  std::optional<ReadOrder> streamed;  ///< When the columns came out, if the format streams them.
  Pass pass;
  double unit = 1;  ///< One step of these totals, in those of the format. Banks differ in it.

  /// Reads the selected columns and their gains, once. Returns `values`, by column, and a factor
  /// that completes their compensation.
  std::pair<std::span<float>, float> read(Transaction& transaction, const ReadOrder& order) const;
};

/// The result of a step of the search. Scores are in steps of a total.
struct Winner {
  const Register<std::size_t>* column = nullptr;
  const Register<double>* score = nullptr;
  const RegisterFile<double>* scores = nullptr;       ///< Of the selected columns, in order.
  const RegisterFile<std::size_t>* scored = nullptr;  ///< The column of each of those scores.
  std::span<const Range> columns;
};

/// Columns of a matrix unit that are written on one occasion, in ascending order.
using Writing = std::span<const ColumnValues>;

struct Acknowledgement {};

/// The place of `column` among the selected columns, if it is one of them.
std::optional<std::size_t> place_among(std::span<const Range> selected, std::size_t column);

/// Calls `visit(place, column)` for each selected column.
template <class Visit>
void for_each_column(std::span<const Range> selected, const Visit& visit) {
  std::size_t place = 0;
  for (const Range& range : selected) {
    for (std::size_t column = range.begin; column < range.end; ++column) visit(place++, column);
  }
}

}  // namespace hdxbar::hw
