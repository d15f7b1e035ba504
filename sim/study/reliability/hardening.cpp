#include "sim/study/reliability/hardening.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <functional>

#include "sim/study/chips.hpp"

namespace hdxbar::reliability {
namespace {

struct MeanRates {
  double failures_hz = 0;
  double answers_hz = 0;

  MeanRates plus(const FailureRates& rates) const {
    return {failures_hz + rates.failures_hz.mean, answers_hz + rates.queries_hz.mean};
  }
  bool within(const MeanRates& limit) const {
    return failures_hz <= limit.failures_hz && answers_hz <= limit.answers_hz;
  }
};

struct Choice {
  std::vector<std::string> guarded;
  MeanRates unguarded;
};

Choice choose_targets(const Risk& risk, const MeanRates& limit) {
  // Those with the least harm in each bit are the first to be left as they are.
  std::vector<const TargetRisk*> order;
  order.reserve(risk.targets.size());
  for (const TargetRisk& target : risk.targets) order.push_back(&target);
  std::ranges::stable_sort(order, {}, [](const TargetRisk* target) {
    return std::pair{target->state.is_cmos(),
                     target->wrong.queries_hz.mean / static_cast<double>(target->state.bits())};
  });
  Choice choice;
  for (const TargetRisk* target : order) {
    const MeanRates with_it = choice.unguarded.plus(target->wrong);
    if (!target->state.is_cmos() || with_it.within(limit)) {
      choice.unguarded = with_it;
    } else {
      choice.guarded.push_back(target->state.name);
    }
  }
  std::ranges::sort(choice.guarded);
  return choice;
}

/// The state as each plan would guard it: every kind of guard on all the chosen targets, and then
/// parity, which is the cheapest, on only those with many of their bits.
std::vector<StateTable> guardings(const StateTable& state,
                                  const std::vector<std::string>& guarded) {
  const auto chosen = [&](const State& target) {
    return std::ranges::count(guarded, target.name) > 0;
  };
  std::size_t bits = 0;
  for (const State& target : state) bits += chosen(target) ? target.bits() : 0;
  std::vector<StateTable> tables;
  for (const auto& [large, small] : {std::pair{Protection::parity, Protection::parity},
                                     {Protection::secded, Protection::secded},
                                     {Protection::triplicate, Protection::triplicate},
                                     {Protection::parity, Protection::triplicate}}) {
    StateTable table = state;
    for (State& target : table) {
      if (chosen(target)) target.protection = target.bits() > bits / 10 ? large : small;
    }
    if (std::ranges::count(tables, table) == 0) tables.push_back(std::move(table));
  }
  return tables;
}

/// The lists of hardening that turn `state` into `wanted`.
std::vector<Assignment> lists_for(const StateTable& state, const StateTable& wanted) {
  std::vector<Assignment> lists;
  for (const auto& [key, kind] : {std::pair{"hardening.parity", Protection::parity},
                                  {"hardening.secded", Protection::secded},
                                  {"hardening.triplicate", Protection::triplicate}}) {
    std::vector<std::string> names;
    const bool had_any = std::ranges::count(state, kind, &State::protection) > 0;
    for (const State& target : wanted) {
      if (target.protection == kind) names.push_back(target.name);
    }
    if (had_any || !names.empty()) lists.push_back({key, fmt::format("{}", fmt::join(names, ","))});
  }
  return lists;
}

/// Simulates the hardened design. Targets whose guard has not changed keep their injections.
HardeningPlan try_plan(const Subject& subject, const Settings& hardened, const Reliability& study) {
  const HardwareSummary& before = *study.result.hardware;
  FirstChip kept;
  const HardwareSummary after =
      run_chips(subject, hardened, plan_for(subject, hardened), no_progress, 0, &kept);
  const Testbed testbed(subject, hardened, std::move(kept));
  const auto changed = [&](const Injection& injection) {
    return testbed.state()[injection.strike.target] != study.state[injection.strike.target];
  };
  std::vector<Injection> injections =
      testbed.draw(std::max(study.injections.size() / 5, study.state.size()));
  std::erase_if(injections, std::not_fn(changed));
  testbed.run(injections);
  const std::size_t fresh = injections.size();
  injections.reserve(fresh + study.injections.size());
  std::ranges::remove_copy_if(study.injections, std::back_inserter(injections), changed);
  const Risk risk = assess_risk(testbed, injections, hardened.environment);
  return {.energy = total_of(after.costs.energy_j) / total_of(before.costs.energy_j),
          .area = total_of(after.costs.area_m2) / total_of(before.costs.area_m2),
          .latency = after.latency.mean_s / before.latency.mean_s,
          .wrong = risk.wrong,
          .lost = risk.lost,
          .injections = fresh};
}

}  // namespace

std::vector<HardeningPlan> plan_hardening(const Subject& subject, const Settings& settings,
                                          const Reliability& study, const Progress& progress) {
  const MeanRates present = MeanRates{}.plus(study.risk.wrong);
  const MeanRates limit{present.failures_hz / study.goal, present.answers_hz / study.goal};
  const Choice choice = choose_targets(study.risk, limit);
  if (present.failures_hz == 0 || choice.guarded.empty()) return {};

  // Without scrubbing, upsets pile up until they beat any guard.
  std::vector<Assignment> scrubbing;
  const bool has_tables = std::ranges::any_of(study.risk.targets, [](const TargetRisk& target) {
    return target.state.kind == StateKind::lasting;
  });
  if (has_tables && settings.hardware.hardening.scrub_interval_s == 0)
    scrubbing = {{"hardening.scrub_interval", "1s"}};
  std::vector<StateTable> candidates = guardings(study.state, choice.guarded);
  if (!scrubbing.empty()) candidates.push_back(study.state);

  std::vector<HardeningPlan> plans;
  for (const StateTable& wanted : candidates) {
    progress("hardening", plans.size(), candidates.size());
    std::vector<Assignment> changes = lists_for(study.state, wanted);
    changes.insert(changes.end(), scrubbing.begin(), scrubbing.end());
    HardeningPlan plan = try_plan(subject, with(settings, changes), study);
    plan.settings = std::move(changes);
    // Nor may it trade wrong answers for a chip that gives none.
    plan.reaches_goal =
        MeanRates{}.plus(plan.wrong).within(limit) &&
        plan.lost.queries_hz.mean <= study.risk.lost.queries_hz.mean + limit.answers_hz;
    plans.push_back(std::move(plan));
  }
  std::ranges::stable_sort(plans, {}, [](const HardeningPlan& plan) {
    return std::pair{!plan.reaches_goal, plan.energy};
  });
  return plans;
}

}  // namespace hdxbar::reliability
