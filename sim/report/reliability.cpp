#include "sim/report/reliability.hpp"

#include <fmt/format.h>

#include <boost/json.hpp>

#include "hdc/io/csv.hpp"
#include "sim/report/out_folder.hpp"
#include "sim/report/page.hpp"
#include "sim/report/text.hpp"

namespace hdxbar {
namespace {

namespace json = boost::json;

constexpr std::array strike_kind_names{"flip", "transient", "permanent"};

Interval times(const Interval& interval, double factor) {
  return {interval.mean * factor, interval.low * factor, interval.high * factor};
}

std::uint64_t detected(const Verdicts& verdicts) {
  return verdicts[Verdict::recovered] + verdicts[Verdict::lost];
}

/// An estimate with its interval, or the upper bound alone where nothing was seen.
std::string estimate(const Interval& interval) {
  if (interval.high == 0) return "0";
  return interval.mean == 0
             ? fmt::format("below {:.3g}", interval.high)
             : fmt::format("{:.3g} ({:.3g} to {:.3g})", interval.mean, interval.low, interval.high);
}

std::string failures_text(std::string_view title, const FailureRates& rates) {
  const Interval& rate_hz = rates.failures_hz;
  const double bound_hz = rate_hz.mean > 0 ? rate_hz.mean : rate_hz.high;
  return fmt::format(
      "{:<14}{} for the query that an upset falls in\n"
      "  First one   up to {:.3g} FIT (at least {:.3g}), so after {} or more\n"
      "  In all      {} an hour, over the mission\n",
      title, estimate(rates.per_upset), bound_hz * fit_per_hz, rate_hz.low * fit_per_hz,
      bound_hz > 0 ? format_quantity(1 / bound_hz, Unit::second) : "any time",
      estimate(times(rates.queries_hz, 3600)));
}

std::string plan_text(const HardeningPlan& plan) {
  std::string text = fmt::format(
      "  {:+.2f}% energy, {:+.2f}% area, {:+.2f}% latency: up to {:.3g} FIT, {:.3g} wrong an "
      "hour{}\n",
      100 * (plan.energy - 1), 100 * (plan.area - 1), 100 * (plan.latency - 1),
      plan.wrong.failures_hz.mean * fit_per_hz, plan.wrong.queries_hz.mean * 3600,
      plan.reaches_goal ? "" : " (short of the goal)");
  for (const auto& [key, value] : plan.settings)
    text += fmt::format("    --set {}={}\n", key, value);
  return text;
}

json::object rates_json(const FailureRates& rates) {
  return {{"per_upset", to_json(rates.per_upset)},
          {"fit_at_most", to_json(times(rates.failures_hz, fit_per_hz))},
          {"mean_time_at_least_s", 1 / rates.failures_hz.mean},
          {"queries_hz", to_json(rates.queries_hz)}};
}

json::object target_json(const TargetRisk& target) {
  json::array by_bit;
  for (const Verdicts& bit : target.by_bit) {
    by_bit.push_back(json::array{bit.total(), bit[Verdict::wrong], detected(bit)});
  }
  return {
      {"bits", target.state.bits()},
      {"lasting", target.state.kind != StateKind::per_query},
      {"injections", target.verdicts.total()},
      {"masked", target.verdicts[Verdict::masked]},
      {"wrong", target.verdicts[Verdict::wrong]},
      {"detected", detected(target.verdicts)},
      {"recovered", target.verdicts[Verdict::recovered]},
      {"later_wrong", target.scrubbed.later[Verdict::wrong] + target.staying.later[Verdict::wrong]},
      {"wrong_answer", rates_json(target.wrong)},
      {"no_answer", rates_json(target.lost)},
      {"by_bit", std::move(by_bit)}};
}

json::object plan_json(const HardeningPlan& plan) {
  json::object settings;
  for (const auto& [key, value] : plan.settings) settings[key] = value;
  return {{"settings", std::move(settings)},
          {"reaches_goal", plan.reaches_goal},
          {"wrong_answer", rates_json(plan.wrong)},
          {"no_answer", rates_json(plan.lost)},
          {"injections", plan.injections},
          {"energy_ratio", plan.energy},
          {"area_ratio", plan.area},
          {"latency_ratio", plan.latency}};
}

std::string class_name(const std::vector<std::string>& classes, Label label) {
  return label == no_answer ? "" : classes[label];
}

std::string injections_csv(const Reliability& study) {
  const std::vector<std::string>& classes = study.result.data.classes;
  std::string text =
      "injection,sample,target,word,bit,size,kind,cycle,clean,answer,verdict,later\n";
  text.reserve(study.injections.size() * 72);  // Growing would hold it twice.
  for (std::size_t i = 0; i < study.injections.size(); ++i) {
    const Injection& injection = study.injections[i];
    const Strike& strike = injection.strike;
    const State& target = study.state[strike.target];
    text += fmt::format(
        "{},{},{},{},{},{},{},{},{},{},{},{}\n", i, study.result.samples[injection.query],
        target.name, strike.word, strike.bit, strike.size, name_of(strike.kind, strike_kind_names),
        strike.cycle, csv_field(class_name(classes, injection.clean)),
        csv_field(class_name(classes, injection.answer)), name_of(injection.verdict, verdict_names),
        is_persistent(strike, target) ? name_of(injection.later, verdict_names) : "");
  }
  return text;
}

}  // namespace

std::string screen_text(const Reliability& study) {
  const Risk& risk = study.risk;
  const Settings& settings = study.result.settings;
  const double scrub_s = settings.hardware.hardening.scrub_interval_s;
  std::string text =
      model_text(study.result) +
      fmt::format(
          "Campaign    {} injections into {} bits of the first chip\n"
          "Service     {:.3g} upsets a bit-day, queries at {}, {}\n\n",
          study.injections.size(), risk.bits, risk.upsets_per_bit_s * 86400,
          format_quantity(risk.query_rate_hz, Unit::hertz),
          scrub_s > 0 ? "a scrub every " + format_quantity(scrub_s, Unit::second) : "no scrubbing");

  constexpr auto row = "{:<33}{:>8}{:>8}{:>7}{:>9}  {:<34}{}\n";
  text += fmt::format(row, "Target (* lasting)", "Bits", "Masked", "Wrong", "Detected",
                      "Wrong per upset (95%)", "FIT");
  for (const TargetRisk& target : risk.targets) {
    const bool lasts = target.state.kind != StateKind::per_query;
    const Interval fit = times(target.wrong.failures_hz, fit_per_hz);
    text += fmt::format(
        row, target.state.name + (lasts ? "*" : ""), target.state.bits(),
        target.verdicts[Verdict::masked], target.verdicts[Verdict::wrong],
        detected(target.verdicts), estimate(target.wrong.per_upset),
        fit.mean == 0 ? estimate(fit) : fmt::format("{}{:.3g}", lasts ? "up to " : "", fit.mean));
  }
  text += "\n" + failures_text("Wrong answer", risk.wrong) + failures_text("No answer", risk.lost);
  text += fmt::format("\n{:<12}{:>10}  Accuracy (95%)\n", "Mission", "Upsets");
  for (const MissionPoint& point : study.mission) {
    text +=
        fmt::format("  {:<10}{:>10.3g}  {:.2f}% ({:.2f} to {:.2f})\n",
                    format_quantity(point.time_s, Unit::second), point.upsets,
                    100 * point.accuracy.mean, 100 * point.accuracy.low, 100 * point.accuracy.high);
  }
  if (!study.plans.empty())
    text +=
        fmt::format("\nHardening for {:g} times fewer wrong answers, cheapest first\n", study.goal);
  for (const HardeningPlan& plan : study.plans) text += plan_text(plan);
  return text + notes_text(study.result.notes);
}

json::value to_json(const Reliability& study) {
  json::object targets;
  json::array ranking;
  for (const TargetRisk& target : study.risk.targets) {
    targets[target.state.name] = target_json(target);
    ranking.emplace_back(target.state.name);
  }
  json::array mission;
  for (const MissionPoint& point : study.mission) {
    mission.push_back(json::object{
        {"time_s", point.time_s}, {"upsets", point.upsets}, {"accuracy", to_json(point.accuracy)}});
  }
  json::array plans;
  for (const HardeningPlan& plan : study.plans) plans.push_back(plan_json(plan));

  json::object object = json_header();
  object.insert({{"injections", study.injections.size()},
                 {"bits", study.risk.bits},
                 {"upsets_per_bit_s", study.risk.upsets_per_bit_s},
                 {"query_rate_hz", study.risk.query_rate_hz},
                 {"wrong_answer", rates_json(study.risk.wrong)},
                 {"no_answer", rates_json(study.risk.lost)},
                 {"ranking", std::move(ranking)},
                 {"targets", std::move(targets)},
                 {"mission", std::move(mission)},
                 {"hardening", json::object{{"goal", study.goal}, {"plans", std::move(plans)}}}});
  const json::value clean = to_json(study.result);
  object.insert(clean.as_object().begin(), clean.as_object().end());
  object["host"].as_object()["campaign_s"] = study.campaign_s;
  return object;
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

json::value to_json(const Replay& replay) {
  const Injection& injection = replay.injection;
  json::object object = json_header();
  object.insert({{"target", replay.target},
                 {"word", injection.strike.word},
                 {"bit", injection.strike.bit},
                 {"cycle", injection.strike.cycle},
                 {"clean", class_name(replay.classes, injection.clean)},
                 {"answer", class_name(replay.classes, injection.answer)},
                 {"verdict", name_of(injection.verdict, verdict_names)}});
  return object;
}

void write_result(const Reliability& study, const std::filesystem::path& folder) {
  std::vector<Member> files;  // A list of initialisers would copy the log, which can be large.
  files.push_back({"injections.csv", injections_csv(study)});
  files.push_back({"settings.toml", stamped_config(study.result.settings)});
  OutFolder("inject", folder, study.request)
      .write(with_report(std::move(files), "inject", to_json(study), study.result));
}

}  // namespace hdxbar
