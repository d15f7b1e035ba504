#include "sim/chip/simulate.hpp"

#include <algorithm>
#include <optional>

#include "sim/chip/host.hpp"
#include "sim/chip/waveform.hpp"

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
  ChipRun run;
  with_fresh_kernel([&] {
    Chip chip("chip", plan, random, job.timing, {!job.vcd.empty(), job.whole_vectors});
    Host host("host", chip, job);
    std::optional<Waveform> waveform;
    if (!job.vcd.empty()) {
      waveform.emplace("waveform", chip, job.vcd);
      waveform->add(host.accepted);
      waveform->add(host.answered);
    }
    try {
      sc_core::sc_start();
    } catch (const sc_core::sc_report&) {
      if (chip.fabric().failure) std::rethrow_exception(chip.fabric().failure);
      throw;
    }
    run = host.finish();
    if (waveform) {
      sc_core::sc_start(chip.fabric().time_of(2));  // So that the last answer can be seen.
      waveform->save();
    }
  });

  if (plan.options.search == Placement::software && !job.requests.empty()) {
    const Classification found = classify(plan.model->cascade, run.queries);
    for (std::size_t i = 0; i < run.answers.size(); ++i) {
      if (run.answers[i].ending != Ending::error) run.answers[i].label = found.labels[i];
    }
  }
  return run;
}

double query_interval_s(const ChipPlan& plan, double interval_cycles) {
  const double rate_hz = plan.options.query_rate_hz;
  return std::max(interval_cycles * plan.clock_s(), rate_hz > 0 ? 1 / rate_hz : 0);
}

Pace measure_pace(const ChipPlan& plan, const Samples& samples, const RandomStream& random) {
  const HardwareOptions& options = plan.options;
  if (options.faults.upsets_per_query == 0 && options.hardening.scrub_interval_s == 0) return {};
  const BitMatrix encoded = encode(plan.model->encoder, samples);
  const ChipRun run = simulate_chip(
      plan, random,
      {.samples = &samples, .encoded = &encoded, .requests = each_sample(samples.size())});
  double cycles = 0;
  for (const Answer& answer : run.answers) cycles += static_cast<double>(answer.own_cycles);
  return {cycles / static_cast<double>(samples.size()),
          query_interval_s(plan, run.interval_cycles)};
}

}  // namespace hdxbar
