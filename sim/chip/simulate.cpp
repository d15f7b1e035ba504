#include "sim/chip/simulate.hpp"

#include <algorithm>
#include <optional>

#include "sim/chip/host.hpp"
#include "sim/core/waveform.hpp"

namespace hdxbar {

std::vector<ChipRequest> each_sample(std::size_t count) {
  std::vector<ChipRequest> requests(count);
  for (std::size_t i = 0; i < count; ++i) requests[i].sample = i;
  return requests;
}

std::vector<Label> labels_of(const ChipRun& run) {
  std::vector<Label> labels;
  labels.reserve(run.answers.size());
  for (const Answer& answer : run.answers) labels.push_back(answer.label);
  return labels;
}

ChipRun simulate_chip(const ChipPlan& plan, const RandomStream& random, const ChipJob& job) {
  if (plan.options.encoder == Placement::software && job.encoded == nullptr &&
      job.samples != nullptr) {
    const BitMatrix encoded = encode(plan.model->encoder, *job.samples);
    ChipJob with_queries = job;
    with_queries.encoded = &encoded;
    return simulate_chip(plan, random, with_queries);
  }
  ChipRun run;
  with_fresh_kernel([&] {
    hw::Chip chip("chip", plan, random,
                  {job.timing, hw::slots_for(plan, job), !job.vcd.empty(), job.whole_vectors});
    hw::Host host("host", chip, job);
    std::optional<hw::Waveform> waveform;
    if (!job.vcd.empty()) waveform.emplace("waveform", chip.circuit(), chip.name(), job.vcd);
    chip.circuit().simulate();
    run = host.finish();
    if (waveform) {
      sc_core::sc_start(chip.circuit().time_of(2));  // So that the last answer can be seen.
      waveform->save();
    }
  });

  if (plan.options.search == Placement::software && !job.requests.empty()) {
    const Classification found = classify(plan.model->cascade, run.queries);
    for (std::size_t i = 0; i < run.answers.size(); ++i) {
      const Ending ending = run.answers[i].ending;
      if (ending == Ending::answered || ending == Ending::retried)
        run.answers[i].label = found.labels[i];
    }
  }
  return run;
}

ExposureOptions exposure_options(const HardwareOptions& options, QueryTiming pace) {
  const auto queries = [&](double time_s) {
    return pace.interval_s > 0 ? time_s / pace.interval_s : 0;
  };
  const auto [scrub_s, calibration_s, refresh_s] = upkeep_intervals(options);
  return {.rates = relative_upset_rates(options),
          .query_cycles = pace.query_cycles,
          .upkeep = {queries(scrub_s), queries(calibration_s), queries(refresh_s)}};
}

double query_interval_s(const ChipPlan& plan, double interval_cycles) {
  const double rate_hz = plan.options.query_rate_hz;
  return std::max(interval_cycles * plan.clock_s(), rate_hz > 0 ? 1 / rate_hz : 0);
}

QueryTiming measure_pace(const ChipPlan& plan, const Samples& samples, const RandomStream& random) {
  return measure_pace(plan, {.samples = &samples, .requests = each_sample(samples.size())}, random);
}

QueryTiming measure_pace(const ChipPlan& plan, const ChipJob& job, const RandomStream& random) {
  if (plan.options.faults.upsets_per_query == 0) return {};
  const ChipRun run = simulate_chip(plan, random, job);
  double cycles = 0;
  for (const Answer& answer : run.answers) cycles += static_cast<double>(answer.own_cycles);
  return {cycles / static_cast<double>(run.answers.size()),
          query_interval_s(plan, run.interval_cycles)};
}

}  // namespace hdxbar
