#include "sim/study/reliability/risk.hpp"

#include <algorithm>
#include <cmath>
#include <tuple>

namespace hdxbar::reliability {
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
  // The time for which a bit has been gathering upsets, on average.
  double since_scrub_s = 0;
  double since_start_s = 0;
};

/// The rates of one kind of failure in one target, for each upset.
class RateSum {
 public:
  /// Upsets that spoil the query in which they fall.
  void add_at_once(const Interval& chance, double queries) {
    failures_.add(chance, queries);
    spoilt_.add(chance, queries);
  }

  /// Upsets that stay for `queries` queries, of which they spoil the share `chance`. No more of
  /// them can be harmful than the share `possible`, and at least those are that were seen to be.
  void add_lasting(const Interval& chance, const Interval& possible, double queries) {
    failures_.add(
        {std::min(chance.mean * queries, possible.mean), chance.low * std::min(queries, 1.0),
         std::min(chance.high * queries, possible.high)},
        1);
    spoilt_.add(chance, queries);
  }

  FailureRates at(double upsets_hz, const Interval& per_upset) const {
    const auto scale = [&](const Interval& each, double most) {
      return Interval{upsets_hz * std::min(each.mean, most), upsets_hz * std::min(each.low, most),
                      upsets_hz * std::min(each.high, most)};
    };
    return {per_upset, scale(failures_.interval(), 1), scale(spoilt_.interval(), HUGE_VAL)};
  }

 private:
  Sum failures_;
  Sum spoilt_;
};

void add_persistent(RateSum& rates, const PersistentUpsets& persistent, Verdict failure,
                    std::uint64_t trials, double queries) {
  const std::uint64_t seen = persistent.later[failure];
  const bool silent = failure == Verdict::wrong;
  Interval chance = share_interval(seen, trials);
  // A value that stays changed will tip some query in the end, even if a campaign is too short to
  // see it. Jeffreys' half a count keeps that from being reported as no risk.
  if (silent && seen == 0 && persistent.silent > 0)
    chance.mean = 0.5 / static_cast<double>(trials + 1);
  rates.add_lasting(
      chance,
      share_interval(silent ? std::max(seen, persistent.silent) : persistent.later.total(), trials),
      queries);
}

/// The bits whose earlier upset makes a guard fail at the next: the two other copies of a
/// triplicated bit, which then outvote the third, or the rest of a coded word, which is then lost.
double rival_bits(const State& state, Verdict failure) {
  if (state.protection == Protection::triplicate && failure == Verdict::wrong) return 2;
  if (state.protection == Protection::secded && failure == Verdict::lost)
    return static_cast<double>(state.stored_width() - 1);
  return 0;
}

FailureRates rates_of(const TargetRisk& target, Verdict failure, double upsets_per_bit_s,
                      const Reach& reach, double permanent_share) {
  const State& state = target.state;
  const std::uint64_t trials = target.verdicts.total();
  const Interval per_upset = share_interval(target.verdicts[failure], trials);
  const bool lasts = state.kind == StateKind::lasting;
  RateSum rates;
  rates.add_at_once(per_upset, reach.now);
  if (lasts) add_persistent(rates, target.scrubbed, failure, trials, reach.until_scrub);
  if (!state.is_cmos() || permanent_share > 0)
    add_persistent(rates, target.staying, failure, trials, reach.until_end);

  // A campaign has one upset at a time, so a second in a guarded word is reckoned here, and taken
  // to spoil every query for as long as it stays.
  const double exposed_s =
      (lasts ? reach.since_scrub_s : 0) + permanent_share * reach.since_start_s;
  const double second = std::min(1.0, rival_bits(state, failure) * upsets_per_bit_s * exposed_s);
  rates.add_lasting(
      {second, 0, second}, {second, 0, second},
      reach.now + (lasts ? reach.until_scrub : 0) + permanent_share * reach.until_end);
  return rates.at(upsets_per_bit_s * static_cast<double>(state.bits()), per_upset);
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
    if (!is_persistent(strike, target.state)) continue;
    PersistentUpsets& persistent =
        is_scrubbed(strike, target.state) ? target.scrubbed : target.staying;
    ++persistent.later[injection.later];
    persistent.silent += goes_undetected(strike, target.state) ? 1 : 0;
  }
  std::erase_if(risk.targets,
                [](const TargetRisk& target) { return target.verdicts.total() == 0; });

  // An upset falls, on average, half-way through the time until it is removed.
  const double mission_s = environment.mission_s;
  const double scrub_s = options.hardening.scrub_interval_s > 0
                             ? std::min(options.hardening.scrub_interval_s, mission_s)
                             : mission_s;
  const auto half_of = [&](double time_s) {
    return std::max(0.0, time_s * risk.query_rate_hz - 1) / 2;
  };
  const Reach reach{testbed.query_s() * risk.query_rate_hz, half_of(scrub_s), half_of(mission_s),
                    scrub_s / 2, mission_s / 2};
  for (TargetRisk& target : risk.targets) {
    risk.bits += target.state.bits();
    target.wrong =
        rates_of(target, Verdict::wrong, risk.upsets_per_bit_s, reach, options.faults.permanent);
    target.lost =
        rates_of(target, Verdict::lost, risk.upsets_per_bit_s, reach, options.faults.permanent);
  }
  std::ranges::stable_sort(risk.targets, std::greater(), [](const TargetRisk& target) {
    return std::tuple{target.wrong.failures_hz.mean, target.wrong.per_upset.mean,
                      target.lost.failures_hz.mean};
  });
  risk.wrong = total_of(risk, &TargetRisk::wrong);
  risk.lost = total_of(risk, &TargetRisk::lost);
  return risk;
}

}  // namespace hdxbar::reliability
