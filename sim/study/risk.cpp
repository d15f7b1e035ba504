#include "sim/study/risk.hpp"

#include <algorithm>
#include <cmath>
#include <tuple>

namespace hdxbar {
namespace {

/// A weighted sum of independent estimates.
class Sum {
 public:
  void add(const Interval& term, double weight) {
    mean_ += weight * term.mean;
    below_ = std::hypot(below_, weight * (term.mean - term.low));
    above_ = std::hypot(above_, weight * (term.high - term.mean));
  }
  Interval interval() const { return {mean_, std::max(0.0, mean_ - below_), mean_ + above_}; }

 private:
  double mean_ = 0;
  double below_ = 0;
  double above_ = 0;
};

/// The queries that one upset can reach, on average.
struct Reach {
  /// As it falls. Above 1 where queries overlap, and below where the chip is idle.
  double now = 0;
  double until_scrub = 0;
  double until_end = 0;
};

FailureRates rates_of(const TargetRisk& target, Verdict failure, double upsets_hz,
                      const Reach& reach, bool can_be_permanent) {
  const std::uint64_t trials = target.verdicts.total();
  const Interval per_upset = share_interval(target.verdicts[failure], trials);
  Sum spoilt;
  Sum harmful;  // Upsets that can spoil anything at all.
  spoilt.add(per_upset, reach.now);
  harmful.add(per_upset, reach.now);
  const auto add_scars = [&](const Scarring& scars, double queries) {
    const std::uint64_t seen = scars.later[failure];
    Interval chance = share_interval(seen, trials);
    // A value that stays changed will tip some query in the end, even if a campaign is too short to
    // see it. Jeffreys' half a count keeps that from being reported as no risk.
    const bool silent = failure == Verdict::wrong;
    if (silent && seen == 0 && scars.silent > 0)
      chance.mean = 0.5 / static_cast<double>(trials + 1);
    spoilt.add(chance, queries);
    harmful.add(share_interval(silent ? std::max(seen, scars.silent) : scars.later.total(), trials),
                1);
  };
  if (target.state.kind == StateKind::lasting) add_scars(target.scrubbed, reach.until_scrub);
  if (!target.state.is_cmos() || can_be_permanent) add_scars(target.staying, reach.until_end);

  const Interval queries = spoilt.interval();
  const Interval limit = harmful.interval();
  const auto failing = [&](double Interval::* end) {
    return upsets_hz * std::min({1.0, queries.*end, limit.*end});
  };
  return {per_upset,
          {failing(&Interval::mean), failing(&Interval::low), failing(&Interval::high)},
          {upsets_hz * queries.mean, upsets_hz * queries.low, upsets_hz * queries.high}};
}

FailureRates total_of(const Risk& risk, FailureRates TargetRisk::* kind) {
  std::array<Sum, 3> sums;
  for (const TargetRisk& target : risk.targets) {
    const FailureRates& rates = target.*kind;
    sums[0].add(rates.per_upset,
                static_cast<double>(target.state.bits()) / static_cast<double>(risk.bits));
    sums[1].add(rates.failures_hz, 1);
    sums[2].add(rates.queries_hz, 1);
  }
  return {sums[0].interval(), sums[1].interval(), sums[2].interval()};
}

}  // namespace

Risk assess_risk(const Testbed& testbed, std::span<const Injection> injections,
                 const Environment& environment) {
  const HardwareOptions& options = testbed.plan().options;
  Risk risk{.upsets_per_bit_s = upsets_per_bit_s(environment),
            .query_rate_hz = 1 / query_interval_s(testbed.plan(), testbed.clean().interval_cycles)};
  for (const State& state : testbed.state()) {
    risk.targets.push_back({.state = state, .by_bit = std::vector<Verdicts>(state.stored_width())});
  }
  for (const Injection& injection : injections) {
    const Strike& strike = injection.strike;
    TargetRisk& target = risk.targets[strike.target];
    ++target.verdicts[injection.verdict];
    ++target.by_bit[strike.bit][injection.verdict];
    if (!leaves_scar(strike, target.state)) continue;
    Scarring& scars = is_scrubbed(strike, target.state) ? target.scrubbed : target.staying;
    ++scars.later[injection.later];
    scars.silent += slips_through(strike, target.state) ? 1 : 0;
  }
  std::erase_if(risk.targets,
                [](const TargetRisk& target) { return target.verdicts.total() == 0; });

  // An upset falls, on average, half-way through the time until it is removed.
  const auto half_of = [&](double interval_s) {
    const double lasts_s =
        interval_s > 0 ? std::min(interval_s, environment.mission_s) : environment.mission_s;
    return std::max(0.0, lasts_s * risk.query_rate_hz - 1) / 2;
  };
  const Reach reach{testbed.query_s() * risk.query_rate_hz,
                    half_of(options.hardening.scrub_interval_s), half_of(0)};
  for (TargetRisk& target : risk.targets) {
    risk.bits += target.state.bits();
    const double upsets_hz = risk.upsets_per_bit_s * static_cast<double>(target.state.bits());
    target.wrong = rates_of(target, Verdict::wrong, upsets_hz, reach, options.faults.permanent > 0);
    target.lost = rates_of(target, Verdict::lost, upsets_hz, reach, options.faults.permanent > 0);
  }
  std::ranges::stable_sort(risk.targets, std::greater(), [](const TargetRisk& target) {
    return std::tuple{target.wrong.failures_hz.mean, target.wrong.per_upset.mean,
                      target.lost.failures_hz.mean};
  });
  risk.wrong = total_of(risk, &TargetRisk::wrong);
  risk.lost = total_of(risk, &TargetRisk::lost);
  return risk;
}

}  // namespace hdxbar
