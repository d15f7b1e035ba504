// A reliability study: which bits matter, how often the chip fails, and what hardening costs.
#pragma once

#include <cstddef>
#include <optional>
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
  Interval failed;    ///< The share of them that are more than mission.max_loss below their own.
};

/// One way to harden the chip.
struct HardeningPlan {
  std::vector<Assignment> settings;
  // Of the hardened chip, as multiples of the present one's.
  double energy = 1;
  double area = 1;
  double latency = 1;
  Risk risk;  ///< From a campaign of its own.
  std::size_t injections = 0;
  bool reaches_goal = false;  ///< By its estimates,
  bool confirmed = false;     ///< and even by the upper ends of their intervals.
};

struct Hardening {
  bool needed = false;  ///< False if the chip's intervals lie within the mission's limits.
  double goal = 1;      ///< The factor by which the harm is to fall.
  /// The most that a plan may leave.
  double most_loss = 0;
  double most_failures_hz = 0;
  /// Those that are confirmed first, then those that reach the goal, each group by energy.
  std::vector<HardeningPlan> plans;
};

struct Reliability {
  Settings request;  ///< As the caller gave them.
  double asked_goal = 0;
  Result result;  ///< Of the first chip without upsets.
  StateTable state;
  std::vector<Injection> injections;
  Risk risk;
  std::vector<MissionPoint> mission;
  Hardening hardening;
  std::optional<Risk> digital;  ///< Of the digital chip, in the same service.
  double campaign_s = 0;
};

/// `goal` is the factor by which the plans should cut the loss of accuracy and the failures. 1 asks
/// for no plan, and 0 for what the mission's limits need.
Reliability inject_study(const Settings& settings, std::size_t injections, double goal = 0,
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
