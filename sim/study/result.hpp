// The result of a run, as a plain value in SI units. Each output format only renders it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "hdc/cascade/cascade.hpp"
#include "hdc/record.hpp"
#include "models/array/product_error.hpp"
#include "models/cost/bill.hpp"
#include "sim/settings/settings.hpp"
#include "sim/study/metrics.hpp"
#include "sim/study/statistics.hpp"

namespace hdxbar {

struct DataSummary {
  std::string name;
  std::size_t train_samples = 0;
  std::size_t test_samples = 0;
  std::size_t queries = 0;
  std::size_t missing_filled = 0;
  std::vector<std::string> classes;
  std::string digest;          ///< Of all samples as they were read and split.
  std::string queries_digest;  ///< Of the queries alone.
};

/// The accuracy on the test samples at one point of a stream: on all, on those of the classes that
/// the first model knew, and on those of the added ones. NaN where there are none.
struct LearningPoint {
  double samples = 0;
  double all = 0;
  double known = 0;
  double added = 0;
};
using LearningCurve = std::vector<LearningPoint>;

/// Means over the chips, each for the whole stream.
struct LearningSummary {
  LearningCurve curve;
  Bill energy_j;
  double time_s = 0;           ///< For which the chip is busy.
  double stream_accuracy = 0;  ///< Of its answers to the samples, each before it learnt from that.
  double occasions = 0;        ///< On which it wrote.
  double column_writes = 0;
  double most_writes = 0;  ///< Of any one column.
  double worn_share = 0;   ///< Of that column's devices.
};

struct ReferenceSummary {
  EncoderKind encoder = EncoderKind::cosine;
  std::size_t dimensions = 0;
  Interval accuracy;  ///< The interval is that of the choice of test samples.
  double top5_accuracy = 0;
  double comparisons_per_query = 0;
  TrainingRecord training;
  std::vector<CascadeNode> nodes;
  std::vector<Branch> branches;
  double dimensions_per_query = 0;
  std::vector<std::size_t> stages;  ///< The dimensions at which a search can end.
  Metrics metrics;
  LearningCurve curve;   ///< Of a run that learns.
  Histogram iterations;  ///< Of a factorizer.
};

struct Latency {
  double mean_s = 0;
  double median_s = 0;
  double p99_s = 0;
  double worst_s = 0;
  double stall_s = 0;  ///< The part of the mean that is spent waiting for the query before.
  double wake_s = 0;   ///< The part of each that is spent waking up.
};

/// The mean power at one rate of queries.
struct PowerAtRate {
  double rate_hz = 0;
  double always_on_w = 0;
  double gated_w = 0;
};

/// What a design takes, whatever it answers.
struct Costs {
  double throughput_hz = 0;
  Bill energy_j;  ///< Of one query.
  Bill area_m2;
  double rate_hz = 0;     ///< Of the queries, at the given load.
  double operations = 0;  ///< Of one query.
  std::vector<PowerAtRate> power_curve;

  double power_w() const { return total_of(energy_j) * rate_hz; }
  double operations_per_j() const { return operations / total_of(energy_j); }
};

/// What a design has chosen for itself, by name.
using DesignChoices = std::vector<std::pair<std::string, std::size_t>>;

/// The digital chip for the same task, as fast as the PCM chip.
struct DigitalTwin {
  double accuracy = 0;
  double latency_s = 0;
  Costs costs;
  DesignChoices choices;
  std::optional<LearningSummary> learning;
  Histogram iterations;
};

/// One occasion of something that a chip does besides queries.
struct Upkeep {
  double energy_j = 0;
  double time_s = 0;
};

struct HardwareSummary {
  std::vector<double> chip_accuracies;
  Interval accuracy;
  Interval loss;  ///< The software's accuracy less the chips', over chips and queries together.
  double agreement = 0;
  double comparisons_per_query = 0;
  double dimensions_per_query = 0;

  double clock_s = 0;
  Histogram latency_cycles;
  Latency latency;
  std::vector<std::pair<std::string, double>> utilisation;
  std::string limiting_block;
  Costs costs;
  Upkeep programming, calibration, scrubbing;
  double availability = 1;  ///< The share of the time that upkeep leaves.

  std::uint64_t devices = 0;
  std::uint64_t state_bits = 0;
  // Totals over all chips.
  std::map<std::string, ProductError> array_errors;
  StuckCounts stuck;
  std::uint64_t conversions = 0;
  std::uint64_t clipped = 0;
  std::uint64_t saturated = 0;
  std::uint64_t saturated_gains = 0;
  std::uint64_t upsets = 0;
  std::uint64_t retried = 0;
  std::uint64_t errors = 0;
  std::uint64_t timeouts = 0;
  bool extrapolated = false;  ///< The devices are older than their measurements.

  /// How often the chips gave the second label for the first; -1 is no answer.
  std::map<std::pair<Label, Label>, std::uint64_t> confusions;
  std::vector<Label> first_chip;             ///< Its answer to each query.
  std::vector<std::uint32_t> chips_correct;  ///< For each query.
  /// For each of the first chips, which queries it got right.
  std::vector<std::vector<bool>> first_marks;
  Answers answers;
  Interval balanced_loss, f1_loss;  ///< As `loss`, in those metrics.
  /// For each chip, the means over its queries. They leave out what a chip takes while it waits.
  std::vector<double> chip_energies_j, chip_latencies_s;
  DesignChoices choices;
  std::optional<LearningSummary> learning;  ///< All the above is then of the chips after it.
  Histogram iterations;                     ///< Of a factorizer.
};

/// Accuracy lost, as a share of the queries, on the same chips and queries.
struct EffectLoss {
  std::string effect;
  Interval alone;     ///< Against a chip without any effect.
  Interval left_out;  ///< What the full chip regains without it.
};

struct Explanation {
  Interval mapping;  ///< From the software to a chip without any effect.
  std::vector<EffectLoss> effects;
};

/// The share of chips that are good enough.
struct Yield {
  double least_accuracy = 0;  ///< In yield.metric.
  std::size_t good_chips = 0;
  Interval share;  ///< The interval is exact for the draw of chips, on these queries.
};

/// Devices that were programmed to several targets, and each read once at the chip's age.
struct ConductanceHistograms {
  struct Target {
    double conductance_s = 0;
    std::vector<std::size_t> counts;  ///< From 0 upwards. The last bin also holds all above it.
  };

  double bin_s = 0;
  double age_s = 0;
  std::size_t devices = 0;  ///< For each target.
  std::vector<Target> targets;
};

/// What the job took of the computer that ran it. The JSON has it as `host`.
struct ResourceUse {
  double load_s = 0;
  double train_s = 0;
  double reference_query_s = 0;  ///< The software's time for each query, in a batch of them all.
  double plan_s = 0;
  double chips_s = 0;
  double digital_s = 0;  ///< Training, sizing and simulating the digital twin.
  double total_s = 0;
  std::size_t threads = 0;
  std::uint64_t peak_memory_bytes = 0;
};

/// What one seed of run.repeats gave.
struct Repeat {
  std::size_t seed = 0;
  Metrics reference;
  Metrics hardware;
  double energy_j = 0;
};

struct Result {
  Settings settings;  ///< With what was left open resolved.
  Settings request;   ///< As the caller gave them.
  DataSummary data;
  ReferenceSummary reference;
  std::optional<HardwareSummary> hardware;  ///< Absent after training alone.
  std::optional<DigitalTwin> digital;       ///< Beside `hardware`, unless baseline.simulate is off.
  Yield yield;                              ///< Likewise.
  std::optional<Explanation> explanation;
  ConductanceHistograms conductances;  ///< Only of a result that a report page shows.
  std::vector<std::string> notes;
  ResourceUse resources;
  std::vector<Repeat> repeats;  ///< Empty for a single seed. Otherwise the figures are their means.

  // For each query, of the first seed.
  std::vector<std::size_t> samples;
  std::vector<Label> labels;
  std::vector<Label> reference_labels;
};

/// Whether accuracy alone could hide how some classes fare.
bool has_uneven_classes(const Result& result);

double figure_of(const ReferenceSummary& reference, Metric metric);
/// One for each chip.
const std::vector<double>& figures_of(const HardwareSummary& hardware, Metric metric);

/// What the interval of the loss covers, in words.
std::string loss_scope(const Result& result);

/// What a result says of an age beyond the device's measurements.
std::string extrapolation_note(const DeviceOptions& device);

/// The bill by component, in the order in which they first appear. The parts of the two memories
/// are kept apart, as `item_memory_converters` and so on, and so are the clock tree and control.
std::vector<std::pair<std::string, double>> parts_of(const Bill& bill);

}  // namespace hdxbar
