#include "sim/study/reliability/campaign.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "hdc/error.hpp"
#include "hdc/parallel.hpp"
#include "sim/study/chips.hpp"

namespace hdxbar::reliability {
namespace {

/// Bounds the memory of the requests and their answers.
constexpr std::size_t injections_per_run = 50'000;

}  // namespace

Testbed::Testbed(const Subject& subject, const Settings& settings)
    : Testbed(subject, settings, {.plan = plan_for(subject, settings)}) {}

Testbed::Testbed(const Subject& subject, const Settings& settings, FirstChip first)
    : subject_(subject),
      plan_(std::move(first.plan)),
      chip_(chip_stream(settings, 0)),
      timing_(settings.run.timing) {
  ChipJob all = job();
  all.requests = each_sample(subject.queries.size());
  clean_ = first.clean ? std::move(*first.clean) : simulate_chip(plan_, chip_, all);
  Cycle end = 0;
  for (const Answer& answer : clean_.answers) query_ends_.push_back(end += answer.own_cycles);
}

ChipJob Testbed::job() const {
  return {.samples = &subject_.queries, .encoded = &subject_.encoded, .timing = timing_};
}

double Testbed::query_s() const {
  return static_cast<double>(query_ends_.back()) / static_cast<double>(query_ends_.size()) *
         plan_.clock_s();
}

std::vector<Injection> Testbed::draw(std::size_t count) const {
  const StrikeSampler sampler(state(), plan_.options.faults);
  std::vector<StateId> targets;
  for (std::size_t id = 0; id < state().size(); ++id) {
    if (state()[id].words > 0 && lists_target(plan_.options.faults.targets, state()[id].name)) {
      targets.push_back(static_cast<StateId>(id));
    }
  }
  if (targets.empty()) throw InputError("faults.targets names nothing to strike");
  if (count < targets.size()) {
    throw InputError(fmt::format(
        "{} injections are too few for {} targets; give more, or name fewer in faults.targets",
        count, targets.size()));
  }

  std::vector<Injection> injections(count);
  const std::size_t even = std::max<std::size_t>(1, count / 2 / targets.size());
  const auto by_bits = static_cast<double>(count - even * targets.size());
  std::size_t begin = 0;
  std::uint64_t bits = 0;
  for (std::size_t i = 0; i < targets.size(); ++i) {
    const State& target = state()[targets[i]];
    bits += target.bits();
    const std::size_t end = (i + 1) * even + std::llround(by_bits * static_cast<double>(bits) /
                                                          static_cast<double>(sampler.bits()));
    const RandomStream stratum = chip_.fork("injections").fork(target.name);
    // A random first position makes each as likely as any other, however few the injections.
    const std::size_t first_bit = stratum.below(0, target.stored_width());
    parallel_blocks(end - begin, 1024, [&](Range block) {
      for (std::size_t n = block.begin; n < block.end; ++n) {
        const RandomStream own = stratum.fork(n);
        Injection& injection = injections[begin + n];
        injection.strike = sampler.draw(own, targets[i], (first_bit + n) % target.stored_width());
        const auto moment = static_cast<Cycle>(own.fork("when").below(0, query_ends_.back()));
        injection.query = std::ranges::upper_bound(query_ends_, moment) - query_ends_.begin();
        injection.strike.cycle =
            moment - (injection.query == 0 ? 0 : query_ends_[injection.query - 1]);
      }
    });
    begin = end;
  }
  return injections;
}

Verdict Testbed::judge(const Injection& injection, const Answer& answer) const {
  if (answer.label == no_answer) return Verdict::lost;
  if (answer.label != clean_.answers[injection.query].label) return Verdict::wrong;
  return answer.ending == Ending::retried ? Verdict::recovered : Verdict::masked;
}

void Testbed::run(std::span<Injection> injections, const Progress& progress) const {
  const auto outlasts_query = [&](const Strike& strike) {
    return is_persistent(strike, state()[strike.target]);
  };
  for (std::size_t first = 0; first < injections.size(); first += injections_per_run) {
    const std::span<Injection> part =
        injections.subspan(first, std::min(injections_per_run, injections.size() - first));
    ChipJob struck = job();
    struck.progress = [&](std::string_view /*stage*/, std::size_t done, std::size_t total) {
      progress("injecting", first + done * part.size() / total, injections.size());
    };
    for (const Injection& injection : part) {
      struck.requests.push_back({injection.query, {injection.strike}});
      if (!outlasts_query(injection.strike)) continue;
      struck.requests.push_back(struck.requests.back());
      struck.requests.back().strikes.front().cycle = long_ago;
    }
    const ChipRun run = simulate_chip(plan_, chip_, struck);
    auto answer = run.answers.begin();
    for (Injection& injection : part) {
      injection.clean = clean_.answers[injection.query].label;
      injection.answer = answer->label;
      injection.verdict = judge(injection, *answer++);
      if (outlasts_query(injection.strike)) injection.later = judge(injection, *answer++);
    }
  }
}

void Testbed::replay(Injection& injection, const std::string& vcd, bool whole_vectors) const {
  // The clean query goes first, so that the two can be compared in one picture.
  ChipPlan in_turn = plan_;
  in_turn.options.pipelined = false;
  ChipJob traced = job();
  traced.requests = {{injection.query}, {injection.query, {injection.strike}}};
  traced.timing = Timing::cycle;
  traced.vcd = vcd;
  traced.whole_vectors = whole_vectors;
  const ChipRun run = simulate_chip(in_turn, chip_, traced);
  injection.clean = run.answers.front().label;
  injection.answer = run.answers.back().label;
  injection.verdict = judge(injection, run.answers.back());
}

}  // namespace hdxbar::reliability
