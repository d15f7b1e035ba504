#include "sim/study/reliability/testbed.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "hdc/error.hpp"
#include "sim/study/reliability/spectrum_file.hpp"

namespace hdxbar::reliability {
namespace {

ChipRun run_clean(const ChipPlan& plan, const RandomStream& chip, ChipJob job) {
  job.requests = each_sample(job.samples->size());
  job.keep_queries = true;
  return simulate_chip(plan, chip, job);
}

}  // namespace

UpsetRates rates_in_service(const Settings& settings) {
  const Environment& environment = settings.environment;
  Spectrum spectrum;
  if (!environment.spectrum.empty()) {
    require(environment.weibull.saturation_cm2 > 0,
            "environment.spectrum needs a cross-section to be folded with; set "
            "environment.weibull.saturation, .onset, .width and .shape");
    spectrum = read_spectrum(environment);
  }
  return upset_rates(environment, spectrum, settings.hardware.faults,
                     clock_period_s(settings.hardware));
}

void narrow_lists(HardwareOptions& options, std::span<const std::string> names) {
  HardeningOptions& guards = options.hardening;
  for (std::string* list :
       {&options.faults.targets, &guards.triplicate, &guards.parity, &guards.secded}) {
    *list = narrowed_list(*list, names);
  }
}

Testbed::Testbed(const Subject& subject, const Settings& settings)
    : Testbed(subject, settings, {.plan = plan_for(subject, settings)}) {}

Testbed::Testbed(const Subject& subject, const Settings& settings, FirstChip first)
    : subject_(subject),
      plan_(std::move(first.plan)),
      chip_(chip_stream(settings, 0)),
      timing_(settings.run.timing),
      clean_(first.clean ? std::move(*first.clean) : run_clean(plan_, chip_, job())),
      environment_(settings.environment),
      rates_(rates_in_service(settings)),
      sampler_(state(), plan_.options.faults, rates_),
      search_(make_search_chip()) {}

ChipJob Testbed::job() const {
  return {.samples = &subject_.queries, .encoded = &subject_.encoded, .timing = timing_};
}

ChipJob Testbed::search_job() const {
  return {.samples = &subject_.queries, .encoded = &clean_.queries};
}

double Testbed::query_rate_hz() const {
  return 1 / query_interval_s(plan_, clean_.interval_cycles);
}

double Testbed::query_s() const {
  double cycles = 0;
  for (const Answer& answer : clean_.answers) cycles += static_cast<double>(answer.own_cycles);
  return cycles / static_cast<double>(clean_.answers.size()) * plan_.clock_s();
}

double Testbed::period_s(StateId target) const {
  return upkeep_intervals(plan_.options).period_of(state()[target].kind);
}

std::optional<Testbed::SearchChip> Testbed::make_search_chip() const {
  const std::vector<BlockUse>& blocks = clean_.record.blocks;
  const auto handover = std::ranges::find(blocks, "query_buffer", &BlockUse::name);
  if (plan_.blocks || plan_.options.search == Placement::software || handover == blocks.end()) {
    return std::nullopt;
  }
  std::vector<std::string> names;
  for (const State& target : state()) {
    const auto owns = [&](const BlockUse& block) { return names_target(block.name, target.name); };
    if (target.words > 0 && std::any_of(handover, blocks.end(), owns)) names.push_back(target.name);
  }
  SearchChip chip{plan_};
  HardwareOptions& options = chip.plan.options;
  options.encoder = Placement::software;
  options.faults.query_error_rate = 0;  // The clean queries have those errors in them.
  narrow_lists(options, names);
  const ChipRun run = run_clean(chip.plan, chip_, search_job());
  // Not every design can search with a query that was encoded beforehand.
  if (labels_of(run) != labels_of(clean_)) return std::nullopt;
  const StateTable& own = run.record.state;
  for (const State& target : state()) {
    const auto same = std::ranges::find(own, target);
    const bool is_there = same != own.end() && std::ranges::count(names, target.name) > 0;
    chip.ids.push_back(is_there ? std::optional<StateId>(same - own.begin()) : std::nullopt);
  }
  return chip;
}

Damage Testbed::in_search(const Damage& damage) const {
  if (!search_) return nullptr;
  std::vector<Strike> pieces = *damage;
  for (Strike& piece : pieces) {
    if (!spares_encoding(piece.target)) return nullptr;
    piece.target = *search_->ids[piece.target];
  }
  return std::make_shared<const std::vector<Strike>>(std::move(pieces));
}

std::vector<Label> Testbed::answer(std::span<const ChipRequest> requests) const {
  std::vector<Label> labels(requests.size());
  std::array jobs{job(), search_job()};
  std::array<std::vector<std::size_t>, 2> places;
  Damage moved;
  for (std::size_t i = 0; i < requests.size(); ++i) {
    const auto& [sample, strikes, damage, lesson] = requests[i];
    labels[i] = clean_.answers[sample].label;
    if (damage->empty()) continue;
    if (i == 0 || damage != requests[i - 1].damage) moved = in_search(damage);
    const std::size_t chip = moved ? 1 : 0;
    jobs[chip].requests.push_back({sample, {}, moved ? moved : damage});
    places[chip].push_back(i);
  }
  for (std::size_t chip = 0; chip < jobs.size(); ++chip) {
    if (places[chip].empty()) continue;
    const ChipRun run = simulate_chip(chip == 0 ? plan_ : search_->plan, chip_, jobs[chip]);
    for (std::size_t i = 0; i < run.answers.size(); ++i) {
      labels[places[chip][i]] = run.answers[i].label;
    }
  }
  return labels;
}

}  // namespace hdxbar::reliability
