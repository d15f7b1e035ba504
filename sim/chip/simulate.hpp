// One chip, simulated from its programming to its last answer. This header is free of SystemC.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "hdc/progress.hpp"
#include "hdc/random.hpp"
#include "models/faults/exposure.hpp"
#include "sim/blocks/learning.hpp"
#include "sim/blocks/plan.hpp"
#include "sim/core/record.hpp"

namespace hdxbar {

inline constexpr Label no_answer = -1;

/// A sample meets the same noise however often it is asked. Strikes and damage reach only their
/// own request.
struct ChipRequest {
  std::size_t sample = 0;
  std::vector<Strike> strikes;
  Damage damage;                 ///< May be null.
  std::optional<Lesson> lesson;  ///< For a chip that learns.
};

/// The first `count` samples, without strikes.
std::vector<ChipRequest> each_sample(std::size_t count);

/// New contents for a column of the associative memory, written before a request is sent.
struct ChipWrite {
  std::size_t before = 0;
  std::size_t column = 0;
  std::vector<float> values;  ///< The stored vector, in the model's units.
  double time_s = 0;          ///< The chip's age at the write. It is read at device.age, or then.
};

/// How fast a design runs, which sets the rate of upsets in each cycle and the queries between
/// two occasions of upkeep. Both are 0 for a run without random upsets.
struct QueryTiming {
  double query_cycles = 0;
  double interval_s = 0;
};

struct ChipJob {
  const Samples* samples = nullptr;
  /// The samples as the plan's model encodes them, if that is at hand and the chip has no encoder.
  const BitMatrix* encoded = nullptr;
  std::vector<ChipRequest> requests;
  std::vector<ChipWrite> writes;
  std::uint64_t first_number = 0;  ///< Sample i meets the noise of query number first_number + i.
  Timing timing = Timing::transaction;
  QueryTiming pace;
  bool keep_queries = false;  ///< They are always kept if the search is left to software.
  std::string vcd;            ///< A waveform file, which needs the cycle level.
  bool whole_vectors = false;
  Progress progress = no_progress;
};

struct Answer {
  Label label = no_answer;
  Ending ending = Ending::answered;
  Cycle latency = 0;     ///< From input to answer, over all attempts.
  Cycle own_cycles = 0;  ///< The same without the time spent waiting for the query before.
  std::uint32_t comparisons = 0;
  std::uint32_t upsets = 0;
  std::uint32_t dimensions = 0;  ///< That were searched.
  std::uint32_t iterations = 0;  ///< Of a factorizer.

  bool operator==(const Answer&) const = default;
};

struct ChipRun {
  ChipRecord record;
  std::vector<Answer> answers;  ///< One for each request.
  BitMatrix queries;
  Matrix<Label> factors;  ///< Of a factorizer, for each request.
  Cycle cycles = 0;  ///< Until the last answer, while the host sends as fast as the chip takes.
  /// The mean time from one answer to the next, while the host sends as fast as the chip takes.
  double interval_cycles = 0;
};

std::vector<Label> labels_of(const ChipRun& run);

/// Simulates the chip that `random` stands for.
ChipRun simulate_chip(const ChipPlan& plan, const RandomStream& random, const ChipJob& job);

/// The pace of the design on calibration samples, or zeros if it has no random upsets.
QueryTiming measure_pace(const ChipPlan& plan, const Samples& samples, const RandomStream& random);

/// The same on the requests of a job.
QueryTiming measure_pace(const ChipPlan& plan, const ChipJob& job, const RandomStream& random);

/// How random upsets fall on a design of that pace.
ExposureOptions exposure_options(const HardwareOptions& options, QueryTiming pace);

/// The time from one query to the next that leakage and upkeep are spread over.
double query_interval_s(const ChipPlan& plan, double interval_cycles);

}  // namespace hdxbar
