#include "sim/study/reliability/mission.hpp"

#include <fmt/format.h>

#include <cmath>

#include "hdc/error.hpp"
#include "models/faults/upsets.hpp"
#include "sim/study/chips.hpp"

namespace hdxbar::reliability {
namespace {

constexpr double most_upsets = 1e7;

/// The persistent upsets that a chip carries at `time_s`.
std::vector<Strike> damage_at(double time_s, const Settings& settings, const StateTable& state,
                              const RandomStream& random) {
  const FaultOptions& faults = settings.hardware.faults;
  const StrikeSampler sampler(state, faults);
  const double rate_hz =
      upsets_per_bit_s(settings.environment) * static_cast<double>(sampler.bits());
  const double interval_s = settings.hardware.hardening.scrub_interval_s;
  const double since_scrub_s = interval_s > 0 ? std::min(interval_s, time_s) : time_s;
  const bool any_stay = faults.permanent > 0 || faults.cells != CellUpsets::immune;

  std::vector<Strike> damage;
  for (const bool scrubbed : {true, false}) {
    const double span_s = scrubbed ? since_scrub_s : any_stay * time_s;
    if (rate_hz * span_s > most_upsets) {
      throw InputError(
          fmt::format("a chip would gather {:.2g} upsets, and the limit is {:g}; shorten "
                      "environment.mission or hardening.scrub_interval",
                      rate_hz * span_s, most_upsets));
    }
    if (rate_hz == 0) break;
    // With time in seconds and the same stream, a later time extends the history of an earlier.
    StrikeProcess process(sampler, rate_hz, random.fork(scrubbed ? "scrubbed" : "staying"));
    while (const std::optional<Strike> strike = process.next(span_s)) {
      const State& target = state[strike->target];
      if (is_persistent(*strike, target) && is_scrubbed(*strike, target) == scrubbed)
        damage.push_back(*strike);
    }
  }
  return damage;
}

}  // namespace

std::vector<MissionPoint> simulate_mission(const Subject& subject, const Settings& settings,
                                           const Testbed& testbed, const Progress& progress) {
  constexpr std::array shares{0.0, 0.01, 0.1, 0.3, 1.0};
  const std::size_t chips = settings.run.chips;
  std::vector<MissionPoint> points(shares.size());
  Matrix<double> accuracies(shares.size(), chips);
  ChipJob job{.samples = &subject.queries,
              .encoded = &subject.encoded,
              .requests = each_sample(subject.queries.size())};
  for (std::size_t chip = 0; chip < chips; ++chip) {
    progress("mission", chip, chips);
    const RandomStream random = chip_stream(settings, chip);
    for (std::size_t i = 0; i < shares.size(); ++i) {
      points[i].time_s = shares[i] * settings.environment.mission_s;
      std::vector<Strike> damage =
          damage_at(points[i].time_s, settings, testbed.state(), random.fork("mission"));
      points[i].upsets += static_cast<double>(damage.size()) / static_cast<double>(chips);
      if (i > 0 && damage == job.damage) {
        accuracies(i, chip) = accuracies(i - 1, chip);
        continue;
      }
      job.damage = std::move(damage);
      accuracies(i, chip) =
          agreement(labels_of(simulate_chip(testbed.plan(), random, job)), subject.queries.labels);
    }
  }
  for (std::size_t i = 0; i < shares.size(); ++i) {
    points[i].accuracy = accuracy_interval(accuracies.row(i), subject.queries.size());
  }
  return points;
}

}  // namespace hdxbar::reliability
