// A query on its way through a chip, and the batches in which queries travel.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "hdc/encoders/binary.hpp"
#include "hdc/matrix.hpp"
#include "hdc/samples.hpp"
#include "models/faults/upsets.hpp"

namespace hdxbar {

/// How a query ended. After an error or a time-out there is no answer.
enum class Ending : std::uint8_t {
  answered,
  retried,  ///< Answered, after a failed parity check.
  error,    ///< A pointer or count out of range, or an error that a code could not correct.
  timeout,  ///< The search went deeper than the cascade is.
};

inline constexpr Label no_answer = -1;

/// The values of a chip's per-query registers travel with the query. Upsets are not written into
/// them: each read of a register applies those that fell while its value was live.
struct Query {
  /// Readies the query for a sample; the buffers keep their memory. `encoded` has a row for each
  /// sample, and is needed only by a chip that leaves encoding to software.
  void start(const Samples& source, const BitMatrix* encoded_source, std::size_t index,
             Upsets own_upsets) {
    samples = &source;
    encoded = encoded_source;
    number = sample = index;
    upsets = std::move(own_upsets);
    cycle = encoded_at = handed_over = scrub_cycles = 0;
    last_drive = last_compare = long_ago;
    steps = comparisons = 0;
    answer = no_answer;
    ending = Ending::answered;
    done = false;
  }

  void fail(Ending how) {
    ending = how;
    answer = no_answer;
    done = true;
  }

  const Samples* samples = nullptr;
  const BitMatrix* encoded = nullptr;
  std::size_t sample = 0;
  std::uint64_t number = 0;  ///< Addresses the noise of its reads.
  Upsets upsets;
  Cycle scrub_cycles = 0;  ///< For a scrub that it has to wait for.

  Cycle cycle = 0;
  Cycle encoded_at = 0;
  Cycle handed_over = 0;  ///< When the query buffer had it, and the encoder was free again.

  // Input and encoding.
  Cycle load_start = 0;
  float input_step = 0;  ///< The standardised feature value of one input code.
  Terms terms;
  AlignedVector<Word> bits;
  Cycle bits_start = 0;            ///< The cycle in which the first of `bits` were written,
  std::size_t bits_per_cycle = 1;  ///< and how fast the rest followed.

  // The crossbar that was read last.
  AlignedVector<std::int16_t> inputs;
  std::vector<Range> columns;
  AlignedVector<float> totals;
  Cycle convert_start = 0;

  // The search.
  std::vector<std::size_t> open_nodes;
  std::vector<double> scores;     ///< Of the selected columns, in order.
  Cycle last_drive = long_ago;    ///< When the step before this one read the query buffer,
  Cycle last_compare = long_ago;  ///< and when it read its last score.
  Cycle compare_start = 0;
  double best_score = 0;
  std::size_t best_column = 0;
  Cycle best_written = 0;
  std::size_t steps = 0;
  std::size_t comparisons = 0;

  Label answer = no_answer;
  Ending ending = Ending::answered;
  bool done = false;
};

/// Many queries at transaction level, and one at cycle level.
struct QueryBatch {
  std::vector<Query> queries;
  /// Those that the next block works on. A search drops them as they are answered.
  std::vector<Query*> active;
};

}  // namespace hdxbar
