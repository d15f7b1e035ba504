#include "sim/study/run.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "hdc/model_file.hpp"
#include "hdc/parallel.hpp"
#include "models/array/cells.hpp"
#include "models/limits.hpp"
#include "sim/settings/device_checks.hpp"
#include "sim/study/chips.hpp"
#include "sim/study/device/sampling.hpp"
#include "sim/study/diagnosis.hpp"
#include "sim/study/digital_twin.hpp"
#include "sim/study/explain.hpp"
#include "sim/study/factorizer/problems.hpp"
#include "sim/study/input_files.hpp"
#include "sim/study/learning/curriculum.hpp"
#include "sim/study/provenance.hpp"
#include "sim/study/repeats.hpp"
#include "sim/study/stopwatch.hpp"
#include "sim/study/sweep/identity.hpp"
#include "sim/study/vector_scores.hpp"
#include "sim/study/yield.hpp"

namespace hdxbar {
namespace {

/// Why random upsets reach no steady state, if they do not.
std::string unsteady_cause(const HardwareOptions& options) {
  const FaultOptions& faults = options.faults;
  if (faults.upsets_per_query == 0) return "";
  if (options.hardening.scrub_interval_s == 0) {
    return "Without hardening.scrub_interval, upsets pile up in any table that they strike";
  }
  if (faults.permanent > 0) return "No scrub removes permanent upsets";
  if (faults.cells != CellUpsets::immune && options.array.refresh_interval_s == 0) {
    return "Without array.refresh_interval, upsets pile up in the PCM cells";
  }
  return options.hardening.watchdog_s == 0 ? "Without hardening.watchdog, a halted block stays so"
                                           : "";
}

/// Says which times were too short for the process, and what they became.
void add_limit_notes(Result& result) {
  const HardwareOptions options = with_process(result.settings.hardware);
  const ArrayOptions& array = options.array;
  const auto note = [&](std::string_view key, double given_s, double taken_s,
                        std::string_view why) {
    if (taken_s <= given_s * (1 + 1e-9)) return;
    result.notes.push_back(fmt::format("{} is too short, and was lengthened to {}: {}.", key,
                                       format_quantity(taken_s, Unit::second), why));
  };
  const bool encodes = options.encoder == Placement::crossbar;
  const bool projects = encodes && result.reference.encoder == EncoderKind::cosine;
  const std::string steps =
      fmt::format("a step of a pulse takes {} (technology.pulse_step)",
                  format_quantity(array.periphery.pulse_step_s, Unit::second));
  if (encodes && !projects)
    note("sense.time", options.sense.time_s, read_time_of(options.sense, array), steps);
  if (result.hardware->conversions == 0) return;
  note("array.read_time", array.read_time_s,
       pulse_time_s(
           array,
           full_code(std::max(
               projects || result.settings.task.kind == Task::factorize ? options.input_bits : 1,
               result.settings.hdc.query_bits))),
       steps);
  note("A conversion", array.adc.integrating ? array.read_time_s : array.adc.time_s,
       conversion_time_s(options), "no published converter is faster at that resolution and node");
}

void add_hardware_notes(Result& result) {
  const HardwareSummary& hardware = *result.hardware;
  const HardwareOptions& options = result.settings.hardware;
  const auto note = [&](std::string text) { result.notes.push_back(std::move(text)); };
  if (hardware.devices > 0) {
    std::ranges::copy(missing_device_figures(options), std::back_inserter(result.notes));
    add_limit_notes(result);
  }
  if (hardware.extrapolated) note(extrapolation_note(options.array.device));
  // A factorizer keeps only the signs of its projections, which clipping leaves as they are.
  if (hardware.clipped > hardware.conversions / 100 && hardware.iterations.empty()) {
    note(fmt::format(
        "{:.1f}% of the conversions were clipped; adc.headroom widens the range.",
        100 * static_cast<double>(hardware.clipped) / static_cast<double>(hardware.conversions)));
  }
  const auto is_stored_base = [](const CostLine& line) {
    return line.component == "item_memory" && line.item == name_of(Item::sram_bit, item_names);
  };
  const TrainingRecord& training = result.reference.training;
  if (training.base == BaseKind::random &&
      std::ranges::any_of((result.digital ? result.digital->costs : hardware.costs).energy_j,
                          is_stored_base)) {
    note(
        "The model's record does not show that it was trained on this data, so the digital chip "
        "cannot "
        "train one for a regenerated base. It reads this model's base from SRAM, which takes far "
        "more energy.");
  }
  if (hardware.saturated > 0) {
    note(fmt::format("Bundling counters saturated {} times; chip.counter_bits widens them.",
                     hardware.saturated));
  }
  if (hardware.saturated_gains > 0) {
    note(fmt::format("{} gains of the drift compensation stopped at 16, their greatest value.",
                     hardware.saturated_gains));
  }
  if (options.array.refresh_interval_s > 0 && hardware.devices > 0) {
    note(fmt::format("The devices were last programmed {} before they were read.",
                     format_quantity(age_since_writing(options.array, options.array.device.age_s),
                                     Unit::second)));
  }
  if (hardware.availability < 0.99) {
    note(fmt::format(
        "Calibration, scrubbing and refresh leave {:.1f}% of the time for queries, and the "
        "throughput is that within it.",
        100 * hardware.availability));
  }
  if (const std::string cause = unsteady_cause(options); !cause.empty()) {
    note(cause + ", so the accuracy falls with the number of queries.");
  }
  if (options.query_rate_hz > hardware.costs.throughput_hz) {
    note("chip.query_rate is more than the chip can take, so the energy is that at its own rate.");
  }
}

void finish_resources(ResourceUse& resources, double total_s) {
  resources.total_s = total_s;
  resources.threads = thread_count();
  resources.peak_memory_bytes = peak_memory_bytes();
}

}  // namespace

Result describe_subject(const Subject& subject, const Settings& settings,
                        const Progress& progress) {
  const Dataset& data = *subject.data;
  const Model& model = subject.model;
  const std::size_t queries = subject.queries.size();
  const double accuracy = agreement(subject.reference.labels, subject.queries.labels);
  Result result{
      .settings = settings,
      .request = settings,
      .data = {data.name, data.train.size(), data.test.size(), queries, data.missing_filled,
               model.schema.classes},
      .reference = {kind_of(model.encoder), dimensions_of(model.encoder),
                    accuracy_interval({&accuracy, 1}, queries), subject.top5_accuracy,
                    subject.reference.comparisons_per_query, model.record, model.cascade.nodes,
                    model.cascade.branches, subject.reference.dimensions_per_query},
      .notes = data.notes,
      .resources = {.load_s = subject.load_s,
                    .train_s = subject.train_s,
                    .reference_query_s = subject.inference_s / static_cast<double>(queries)},
      .samples = subject.chosen,
      .labels = subject.queries.labels,
      .reference_labels = subject.reference.labels};
  for (const Cascade* stage : stages_of(model.cascade)) {
    result.reference.stages.push_back(stage->weights.columns());
  }
  std::tie(result.data.digest, result.data.queries_digest) = *subject.memo.get("digests", [&] {
    return std::pair(sweep::content_digest(settings, data), sweep::samples_digest(subject.queries));
  });
  if (auto note = changed_data_note(settings, result.data.digest)) {
    result.notes.insert(result.notes.begin(), std::move(*note));
  }
  result.reference.metrics =
      metrics_of(subject.queries.labels, subject.reference.labels, model.schema.classes.size());
  if (subject.curriculum) result.reference.curve = subject.curriculum->curve;
  if (auto note = lost_magnitudes_note(model, subject.queries, settings))
    result.notes.push_back(std::move(*note));
  if (subject.factorizer) describe_factorizer(subject, result);
  result.settings.hdc = model_options(settings);
  result.settings.hdc.encoder = kind_of(model.encoder);
  result.settings.hdc.dimensions = dimensions_of(model.encoder);
  result.settings.hdc.query_bits = model.encoder.shape().code.bits;
  result.settings.hardware = for_encoder(settings.hardware, kind_of(model.encoder));
  std::ranges::copy(idle_settings(result.settings), std::back_inserter(result.notes));
  if (auto note = diagnose_software(subject, settings, progress)) {
    result.notes.push_back(std::move(*note));
  }
  return result;
}

Result run_subject(const Subject& subject, const Settings& settings, bool explain,
                   const Progress& progress, std::size_t first_chip, FirstChip* kept) {
  Stopwatch whole;
  Result result = describe_subject(subject, settings, progress);
  Stopwatch watch;
  {
    const ChipPlan plan = plan_for(subject, result.settings, progress);
    result.resources.plan_s = watch.lap();
    result.hardware = run_chips(subject, result.settings, plan, progress, first_chip, kept);
    result.resources.chips_s = watch.lap();
    if (!settings.run.vcd.empty()) trace_chip(subject, result.settings, plan);
  }
  watch.lap();
  if (settings.digital_twin) result.digital = digital_twin(subject, result.settings, progress);
  result.resources.digital_s = watch.lap();
  result.yield = yield_of(result);
  add_hardware_notes(result);
  if (auto note = diagnose_chips(subject, result.settings, *result.hardware, progress)) {
    result.notes.push_back(std::move(*note));
  }
  if (explain)
    result.explanation = explain_loss(subject, result.settings, *result.hardware, progress);
  finish_resources(result.resources, whole.lap());
  return result;
}

Result run_study(const Settings& settings, bool explain, const Progress& progress) {
  check_waveform_file(settings);
  Result result;
  with_threads(settings.run.threads, [&] {
    Stopwatch watch;
    std::vector<Result> seeds;
    for (std::size_t i = 0; i < settings.run.repeats; ++i) {
      const Settings own = repeat_settings(settings, i);
      seeds.push_back(run_subject(prepare_subject(own, progress), own, explain, progress));
    }
    result = mean_result(std::move(seeds));
    result.conductances = conductance_histograms(result.settings);
    finish_resources(result.resources, watch.lap());
  });
  return result;
}

Result train_study(const Settings& settings, const std::filesystem::path& model_file,
                   const Progress& progress) {
  check_output(model_file, input_files(settings));
  Result result;
  with_threads(settings.run.threads, [&] {
    Stopwatch watch;
    Settings training = settings;
    training.job = Job::train;
    const Subject subject = prepare_subject(training, progress);
    save_model(subject.model, model_file);
    result = describe_subject(subject, training, progress);
    finish_resources(result.resources, watch.lap());
  });
  return result;
}

}  // namespace hdxbar
