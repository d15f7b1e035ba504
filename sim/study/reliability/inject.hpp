// A reliability study: which bits matter, how often the chip fails, and what hardening costs.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "sim/study/reliability/risk.hpp"
#include "sim/study/result.hpp"

namespace hdxbar {

inline constexpr std::size_t most_injections = 10'000'000;

struct MissionPoint {
  double time_s = 0;
  double upsets = 0;  ///< That a chip carries, on average.
  Interval accuracy;  ///< Over the chips.
};

/// One way to guard the targets that cause nearly all wrong answers.
struct HardeningPlan {
  std::vector<Assignment> settings;
  // Of the hardened chip, as multiples of the present one's.
  double energy = 1;
  double area = 1;
  double latency = 1;
  /// From a campaign on the hardened targets, with the others as they were.
  FailureRates wrong;
  FailureRates lost;
  std::size_t injections = 0;
  bool reaches_goal = false;
};

struct Reliability {
  Settings request;  ///< As the caller gave them.
  Result result;     ///< Of the first chip without upsets.
  StateTable state;
  std::vector<Injection> injections;
  Risk risk;
  std::vector<MissionPoint> mission;
  double goal = 0;
  std::vector<HardeningPlan> plans;  ///< Those that reach the goal first, each group by energy.
  double campaign_s = 0;
};

/// `goal` is the factor by which the plans should cut wrong answers; 1 asks for none.
Reliability inject_study(const Settings& settings, std::size_t injections, double goal = 100,
                         const Progress& progress = no_progress);

struct Replay {
  Injection injection;
  std::string target;
  std::vector<std::string> classes;
};

/// Injection number `index` of that study, at cycle level, with its waveform in settings.run.vcd.
Replay replay_injection(const Settings& settings, std::size_t injections, std::size_t index,
                        const Progress& progress = no_progress);

}  // namespace hdxbar
