// A fault-injection campaign on one chip: one upset in each query, against the same query without.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "sim/chip/simulate.hpp"
#include "sim/study/chips.hpp"
#include "sim/study/subject.hpp"

namespace hdxbar {

enum class Verdict : std::uint8_t {
  masked,
  wrong,      ///< An answer other than the clean one, with no sign of it.
  recovered,  ///< Detected, and answered as the clean query was at a further attempt.
  lost,       ///< Detected, and not answered.
};
inline constexpr std::array verdict_names{"masked", "wrong", "recovered", "lost"};

struct Injection {
  std::size_t query = 0;
  Strike strike;
  Label clean = no_answer;
  Label answer = no_answer;
  Verdict verdict = Verdict::masked;
  /// For an upset that outlasts its query, the verdict on the same query when it comes later.
  Verdict later = Verdict::masked;
};

namespace reliability {

/// The first chip of a design, without random upsets or scrubs, and its clean answers.
class Testbed {
 public:
  /// The subject must outlive the testbed.
  Testbed(const Subject& subject, const Settings& settings);
  /// From what run_chips() has kept of chip 0.
  Testbed(const Subject& subject, const Settings& settings, FirstChip first);

  const ChipPlan& plan() const { return plan_; }
  const ChipRun& clean() const { return clean_; }
  const StateTable& state() const { return clean_.record.state; }
  /// The mean time that a query is open to upsets.
  double query_s() const;

  /// Half of the injections are shared evenly among faults.targets, and half by their bits. Within
  /// a target they take the bit positions in turn; word, query and cycle are drawn at random, with
  /// every cycle of every query alike. Throws an InputError if there are too few for the targets.
  std::vector<Injection> draw(std::size_t count) const;

  /// Runs the injections, and sets their answers and verdicts.
  void run(std::span<Injection> injections, const Progress& progress = no_progress) const;

  /// Runs one at cycle level, and writes its waveform.
  void replay(Injection& injection, const std::string& vcd, bool whole_vectors) const;

 private:
  ChipJob job() const;
  Verdict judge(const Injection& injection, const Answer& answer) const;

  const Subject& subject_;
  ChipPlan plan_;
  RandomStream chip_;
  Timing timing_;
  ChipRun clean_;
  std::vector<Cycle> query_ends_;  ///< With the queries laid end to end.
};

}  // namespace reliability
}  // namespace hdxbar
