// A reliability study as it stands on the screen, and its table in LaTeX.
#include <fmt/format.h>

#include <functional>

#include "sim/report/latex.hpp"
#include "sim/report/reliability.hpp"
#include "sim/report/text.hpp"

namespace hdxbar {
namespace {

/// An estimate with its interval, or the upper bound alone where nothing was seen.
std::string estimate(const Interval& interval, double factor = 1) {
  const auto [mean, low, high] = scaled_by(interval, factor);
  if (high == 0) return "0";
  return mean == 0 ? fmt::format("below {:.2g}", high)
                   : fmt::format("{:.3g} ({:.3g} to {:.3g})", mean, low, high);
}

std::string brief_estimate(const Interval& interval, double factor = 1) {
  return interval.mean > 0 ? fmt::format("{:.3g}", interval.mean * factor)
                           : estimate(interval, factor);
}

std::string accuracy_text(const Interval& accuracy) {
  const auto [mean, low, high] = scaled_by(accuracy, 100);
  return fmt::format("{:.2f}% ({:.2f} to {:.2f})", mean, low, high);
}

std::string service_text(const Reliability& study) {
  const Risk& risk = study.risk;
  const Settings& settings = study.result.settings;
  const HardeningOptions& hardening = settings.hardware.hardening;
  const auto time = [](double time_s) { return format_quantity(time_s, Unit::second); };
  return fmt::format(
      "Campaign    {} injections into {} bits of the first chip, and into its logic\n"
      "Upsets      {:.3g} a day in an SRAM bit, and {:.3g} in a flip-flop\n"
      "Service     {} with queries at {}, {}, {}\n",
      study.injections.size(), risk.bits, risk.rates.sram_bit * 86400, risk.rates.flip_flop * 86400,
      time(settings.environment.mission_s), format_quantity(risk.query_rate_hz, Unit::hertz),
      hardening.scrub_interval_s > 0 ? "a scrub every " + time(hardening.scrub_interval_s)
                                     : "no scrubbing",
      hardening.watchdog_s > 0 ? "a watchdog" : "no watchdog");
}

/// The chip's harm, beside the digital chip's if there is one.
std::vector<std::vector<std::string>> harm_rows(const Reliability& study) {
  const Settings& settings = study.result.settings;
  std::vector<std::vector<std::string>> rows;
  const auto row = [&](std::string_view name, const std::string& own, const std::string& digital) {
    rows.push_back({std::string(name), own});
    if (study.digital) rows.back().push_back(digital);
  };
  const auto figure = [&](std::string_view name,
                          const std::function<std::string(const Risk&)>& of) {
    row(name, of(study.risk), study.digital ? of(*study.digital) : "");
  };
  row("Over the mission (95%)",
      settings.hardware.design == DesignKind::pcm ? "PCM chip" : "Digital chip",
      study.digital ? "Digital chip" : "");
  figure("  Upsets a day",
         [](const Risk& risk) { return fmt::format("{:.3g}", risk.upsets_hz * 86400); });
  figure("  AVF, for a wrong answer",
         [](const Risk& risk) { return estimate(risk.wrong.per_upset); });
  figure("  Own wrong answers an hour", [](const Risk& risk) {
    return fmt::format("{:.3g}", (1 - risk.accuracy) * risk.query_rate_hz * 3600);
  });
  figure("  Added wrong answers an hour",
         [](const Risk& risk) { return estimate(risk.harm.wrong, risk.query_rate_hz * 3600); });
  figure("  Unanswered queries an hour", [](const Risk& risk) {
    return estimate(risk.harm.unanswered, risk.query_rate_hz * 3600);
  });
  figure("  Accuracy without upsets",
         [](const Risk& risk) { return fmt::format("{:.2f}%", 100 * risk.accuracy); });
  figure("  Accuracy with them",
         [](const Risk& risk) { return accuracy_text(risk.accuracy_after(risk.harm.loss)); });
  figure("    In the last quarter", [](const Risk& risk) {
    return accuracy_text(risk.accuracy_after(risk.loss_by_part.back()));
  });
  figure("  Failed chips, FIT",
         [](const Risk& risk) { return estimate(risk.harm.failures_hz, fit_per_hz); });
  figure("  Failed by the end, %", [](const Risk& risk) { return estimate(risk.failed, 100); });
  return rows;
}

std::string harm_text(const Reliability& study) {
  std::string text = "\n";
  for (const std::vector<std::string>& row : harm_rows(study)) {
    text += study.digital ? fmt::format("{:<31}{:<35}{}\n", row[0], row[1], row[2])
                          : fmt::format("{:<31}{}\n", row[0], row[1]);
  }
  const MissionLimits& limits = study.result.settings.environment.limits;
  return text + fmt::format(
                    "A chip has failed when it is more than {:g}% below its accuracy for longer "
                    "than {}.\n",
                    100 * limits.loss, format_quantity(limits.outage_s, Unit::second));
}

std::string targets_text(const Risk& risk) {
  constexpr auto row = "{:<33}{:>7}{:>8}{:>7}{:>9}  {:<15}{:<33}{}\n";
  std::string text = '\n' + fmt::format(row, "Target (* lasting)", "Bits", "Masked", "Wrong",
                                        "Detected", "AVF", "Accuracy lost (95%)", "FIT");
  for (const TargetRisk& target : risk.targets) {
    text += fmt::format(row, target.state.name + (target.state.keeps_flips() ? "*" : ""),
                        target.state.bits(), target.verdicts[Verdict::masked],
                        target.verdicts[Verdict::wrong], target.verdicts.detected(),
                        brief_estimate(target.wrong.per_upset), estimate(target.harm.loss),
                        brief_estimate(target.harm.failures_hz, fit_per_hz));
  }
  return text;
}

std::string mission_text(const Reliability& study) {
  const std::size_t chips = study.result.settings.run.chips;
  std::string text = fmt::format("\n{:<20}{:>8}{:>8}  Accuracy (95%)\n",
                                 fmt::format("{} sample chip{}", chips, chips == 1 ? "" : "s"),
                                 "Upsets", "Failed");
  for (const MissionPoint& point : study.mission) {
    text += fmt::format(
        "  {:<18}{:>8.3g}{:>8.0f}  {}\n", format_quantity(point.time_s, Unit::second), point.upsets,
        point.failed.mean * static_cast<double>(chips), accuracy_text(point.accuracy));
  }
  return text;
}

std::string plan_text(const HardeningPlan& plan) {
  const char* verdict =
      plan.reaches_goal ? "Reaches the goal, but its intervals do not" : "Falls short";
  std::string text = fmt::format(
      "  {}: {:+.2f}% energy, {:+.2f}% area, {:+.2f}% latency\n    Accuracy lost {}; FIT {}\n",
      plan.confirmed ? "Confirmed by a fresh campaign" : verdict, 100 * (plan.energy - 1),
      100 * (plan.area - 1), 100 * (plan.latency - 1), estimate(plan.risk.harm.loss),
      estimate(plan.risk.harm.failures_hz, fit_per_hz));
  for (const auto& [key, value] : plan.settings)
    text += fmt::format("    --set {}={}\n", key, value);
  return text;
}

std::string hardening_text(const Reliability& study) {
  const Hardening& hardening = study.hardening;
  const MissionLimits& limits = study.result.settings.environment.limits;
  std::string text = fmt::format(
      "\nHardening   {}: at most {:g}% of chips may fail, and upsets may add {:g}% to the errors\n",
      hardening.needed ? "Needed" : "None is needed", 100 * limits.failed_chips,
      100 * limits.added_errors);
  if (hardening.plans.empty()) return text;
  text += fmt::format("Plans for at most {:.2g} of accuracy lost and {:.3g} FIT, the best first\n",
                      hardening.most_loss, hardening.most_failures_hz * fit_per_hz);
  for (const HardeningPlan& plan : hardening.plans) text += plan_text(plan);
  return text;
}

}  // namespace

std::string latex_text(const Reliability& study) { return latex_table(harm_rows(study)); }

std::string screen_text(const Reliability& study) {
  return model_text(study.result) + service_text(study) + harm_text(study) +
         targets_text(study.risk) + mission_text(study) + hardening_text(study) +
         notes_text(study.result.notes);
}

std::string screen_text(const Replay& replay, const std::string& vcd) {
  const Injection& injection = replay.injection;
  const Strike& strike = injection.strike;
  return fmt::format(
      "Upset     {} of bit {} in word {} of {}, in cycle {} of its query\n"
      "Verdict   {}: the clean answer is '{}', and the struck one '{}'\n"
      "Waveform  {}, with the clean query and then the struck one\n",
      name_of(strike.kind, strike_kind_names), strike.bit, strike.word, replay.target, strike.cycle,
      name_of(injection.verdict, verdict_names), class_name(replay.classes, injection.clean),
      class_name(replay.classes, injection.answer), vcd);
}

}  // namespace hdxbar
