#include "sim/study/hardening.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "sim/study/chips.hpp"

namespace hdxbar {
namespace {

struct Harm {
  double failures_hz = 0;
  double answers_hz = 0;

  Harm plus(const FailureRates& rates) const {
    return {failures_hz + rates.failures_hz.mean, answers_hz + rates.queries_hz.mean};
  }
  bool within(const Harm& limit) const {
    return failures_hz <= limit.failures_hz && answers_hz <= limit.answers_hz;
  }
};

struct Choice {
  std::vector<std::string> guarded;
  Harm unguarded;
};

Choice choose_targets(const Risk& risk, const Harm& limit) {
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
    const Harm with_it = choice.unguarded.plus(target->wrong);
    if (!target->state.is_cmos() || with_it.within(limit)) {
      choice.unguarded = with_it;
    } else {
      choice.guarded.push_back(target->state.name);
    }
  }
  std::ranges::sort(choice.guarded);
  return choice;
}

/// The three lists of hardening, with `guarded` moved into that of `protection`.
std::vector<Assignment> lists_for(const StateTable& state, const std::vector<std::string>& guarded,
                                  Protection protection) {
  std::vector<Assignment> lists;
  for (const auto& [key, kind] : {std::pair{"hardening.parity", Protection::parity},
                                  {"hardening.secded", Protection::secded},
                                  {"hardening.triplicate", Protection::triplicate}}) {
    std::vector<std::string> names;
    bool had_any = false;
    for (const State& target : state) {
      had_any = had_any || target.protection == kind;
      if ((std::ranges::count(guarded, target.name) > 0 ? protection : target.protection) == kind)
        names.push_back(target.name);
    }
    if (had_any || !names.empty()) lists.push_back({key, fmt::format("{}", fmt::join(names, ","))});
  }
  return lists;
}

}  // namespace

std::vector<HardeningPlan> plan_hardening(const Subject& subject, const Settings& settings,
                                          const Reliability& study, const Progress& progress) {
  const Harm present = Harm{}.plus(study.risk.wrong);
  const Harm limit{present.failures_hz / study.goal, present.answers_hz / study.goal};
  const Choice choice = choose_targets(study.risk, limit);
  if (present.failures_hz == 0 || choice.guarded.empty()) return {};

  const HardwareSummary& before = *study.result.hardware;
  std::vector<HardeningPlan> plans;
  for (const Protection protection :
       {Protection::parity, Protection::secded, Protection::triplicate}) {
    progress("hardening", plans.size(), 3);
    HardeningPlan plan{.settings = lists_for(study.state, choice.guarded, protection),
                       .injections = std::max(study.injections.size() / 10, choice.guarded.size())};
    Settings hardened = with(settings, plan.settings);
    hardened.hardware.faults.targets = fmt::format("{}", fmt::join(choice.guarded, ","));
    const Testbed testbed(subject, hardened);
    const HardwareSummary after = run_chips(subject, hardened, testbed.plan());
    plan.energy = total_of(after.costs.energy_j) / total_of(before.costs.energy_j);
    plan.area = total_of(after.costs.area_m2) / total_of(before.costs.area_m2);
    plan.latency = after.latency.mean_s / before.latency.mean_s;

    std::vector<Injection> injections = testbed.draw(plan.injections);
    testbed.run(injections);
    const Harm left =
        choice.unguarded.plus(assess_risk(testbed, injections, hardened.environment).wrong);
    plan.wrong_failures_hz = left.failures_hz;
    plan.wrong_answers_hz = left.answers_hz;
    plan.reaches_goal = left.within(limit);
    plans.push_back(std::move(plan));
  }
  std::ranges::stable_sort(plans, {}, [](const HardeningPlan& plan) {
    return std::pair{!plan.reaches_goal, plan.energy};
  });
  return plans;
}

}  // namespace hdxbar
