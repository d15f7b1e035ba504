// From the verdicts of a campaign to failure rates. At real rates a query almost never meets an
// upset, so a rate is that of upsets times the chance that one does harm.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "sim/study/reliability/campaign.hpp"
#include "sim/study/statistics.hpp"

namespace hdxbar {

/// How often one kind of failure happens.
struct FailureRates {
  Interval per_upset;  ///< The chance for the query that an upset falls in.
  /// Upsets a second that spoil at least one query. For lasting state the estimate is the most
  /// that it can be, which is reached if a target's upsets are alike in their harm. The low end
  /// counts only the harm that was seen.
  Interval failures_hz;
  Interval queries_hz;  ///< Spoilt queries a second, over the mission.
};

struct Verdicts {
  std::array<std::uint64_t, verdict_names.size()> counts{};

  std::uint64_t operator[](Verdict verdict) const {
    return counts[static_cast<std::size_t>(verdict)];
  }
  std::uint64_t& operator[](Verdict verdict) { return counts[static_cast<std::size_t>(verdict)]; }
  std::uint64_t total() const { return counts[0] + counts[1] + counts[2] + counts[3]; }
};

/// Upsets that outlast their query.
struct PersistentUpsets {
  Verdicts later;
  std::uint64_t silent = 0;  ///< Those that change a value without being detected.
};

struct TargetRisk {
  State state;
  Verdicts verdicts;
  std::vector<Verdicts> by_bit;
  PersistentUpsets scrubbed;  ///< The upsets that a scrub removes,
  PersistentUpsets staying;   ///< and those that it does not.
  FailureRates wrong;
  FailureRates lost;
};

struct Risk {
  double upsets_per_bit_s = 0;
  double query_rate_hz = 0;
  std::uint64_t bits = 0;
  std::vector<TargetRisk> targets;  ///< The most harmful first.
  /// Over all targets, with the intervals joined by the MOVER rule (Zou and Donner 2008).
  FailureRates wrong;
  FailureRates lost;
};

/// Failures in 10^9 hours.
inline constexpr double fit_per_hz = 3600e9;

namespace reliability {

Risk assess_risk(const Testbed& testbed, std::span<const Injection> injections,
                 const Environment& environment);

}  // namespace reliability
}  // namespace hdxbar
