#include "sim/report/reliability.hpp"

#include <fmt/format.h>

#include <boost/json.hpp>

#include "hdc/io/csv.hpp"
#include "sim/report/job_files.hpp"
#include "sim/report/latex.hpp"
#include "sim/report/out_folder.hpp"
#include "sim/report/page.hpp"
#include "sim/study/provenance.hpp"

namespace hdxbar {
namespace {

namespace json = boost::json;

const char* medium_name(const State& state) {
  if (state.kind == StateKind::logic) return "logic";
  if (!state.is_cmos()) return "pcm";
  return state.in_sram ? "sram" : "flip-flops";
}

json::object rates_json(const FailureRates& rates) {
  return {{"avf", to_json(rates.per_upset)},
          {"per_upset", to_json(rates.per_upset)},
          {"fit_at_most", to_json(scaled_by(rates.failures_hz, fit_per_hz))},
          {"mean_time_at_least_s", 1 / rates.failures_hz.mean},
          {"queries_hz", to_json(rates.queries_hz)}};
}

json::object harm_json(const MissionHarm& harm, double query_rate_hz) {
  return {{"added_wrong", to_json(harm.wrong)},
          {"added_wrong_hz", to_json(scaled_by(harm.wrong, query_rate_hz))},
          {"unanswered", to_json(harm.unanswered)},
          {"unanswered_hz", to_json(scaled_by(harm.unanswered, query_rate_hz))},
          {"accuracy_loss", to_json(harm.loss)},
          {"failed_chips_fit", to_json(scaled_by(harm.failures_hz, fit_per_hz))}};
}

json::object harm_json(const Risk& risk) {
  json::object object = harm_json(risk.harm, risk.query_rate_hz);
  object["clean_accuracy"] = risk.accuracy;
  object["accuracy"] = to_json(risk.accuracy_after(risk.harm.loss));
  json::array& quarters = object["accuracy_by_quarter"].emplace_array();
  for (const Interval& loss : risk.loss_by_part)
    quarters.push_back(to_json(risk.accuracy_after(loss)));
  object["failed_chips"] = to_json(risk.failed);
  return object;
}

json::object target_json(const TargetRisk& target, double query_rate_hz) {
  json::array by_bit;
  for (const Verdicts& bit : target.by_bit) {
    by_bit.push_back(json::array{bit.total(), bit[Verdict::wrong], bit.detected()});
  }
  return {
      {"bits", target.state.bits()},
      {"lasting", target.state.keeps_flips()},
      {"medium", medium_name(target.state)},
      {"upsets_hz", target.upsets_hz},
      {"harm", harm_json(target.harm, query_rate_hz)},
      {"injections", target.verdicts.total()},
      {"masked", target.verdicts[Verdict::masked]},
      {"wrong", target.verdicts[Verdict::wrong]},
      {"detected", target.verdicts.detected()},
      {"recovered", target.verdicts[Verdict::recovered]},
      {"later_wrong", target.scrubbed.later[Verdict::wrong] + target.staying.later[Verdict::wrong]},
      {"wrong_answer", rates_json(target.wrong)},
      {"no_answer", rates_json(target.lost)},
      {"by_bit", std::move(by_bit)}};
}

json::object risk_json(const Risk& risk) {
  json::object targets;
  json::array ranking;
  std::uint64_t injections = 0;
  for (const TargetRisk& target : risk.targets) {
    targets[target.state.name] = target_json(target, risk.query_rate_hz);
    ranking.emplace_back(target.state.name);
    injections += target.verdicts.total();
  }
  return {{"injections", injections},
          {"bits", risk.bits},
          {"upsets_per_bit_s", risk.upsets_per_bit_s},
          {"upsets_hz", json::object{{"chip", risk.upsets_hz},
                                     {"sram_bit", risk.rates.sram_bit},
                                     {"flip_flop", risk.rates.flip_flop},
                                     {"gate", risk.rates.gate}}},
          {"query_rate_hz", risk.query_rate_hz},
          {"harm", harm_json(risk)},
          {"wrong_answer", rates_json(risk.wrong)},
          {"no_answer", rates_json(risk.lost)},
          {"ranking", std::move(ranking)},
          {"targets", std::move(targets)}};
}

json::object plan_json(const HardeningPlan& plan) {
  json::object settings;
  for (const auto& [key, value] : plan.settings) settings[key] = value;
  return {{"settings", std::move(settings)},
          {"reaches_goal", plan.reaches_goal},
          {"confirmed", plan.confirmed},
          {"harm", harm_json(plan.risk)},
          {"wrong_answer", rates_json(plan.risk.wrong)},
          {"no_answer", rates_json(plan.risk.lost)},
          {"injections", plan.injections},
          {"energy_ratio", plan.energy},
          {"area_ratio", plan.area},
          {"latency_ratio", plan.latency}};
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
        target.name, strike.word, strike.bit, bits_covered(strike, target),
        name_of(strike.kind, strike_kind_names), strike.cycle,
        csv_field(class_name(classes, injection.clean)),
        csv_field(class_name(classes, injection.answer)), name_of(injection.verdict, verdict_names),
        is_persistent(strike, target) ? name_of(injection.later, verdict_names) : "");
  }
  return text;
}

}  // namespace

json::value to_json(const Reliability& study) {
  json::array mission;
  for (const MissionPoint& point : study.mission) {
    mission.push_back(json::object{{"time_s", point.time_s},
                                   {"upsets", point.upsets},
                                   {"accuracy", to_json(point.accuracy)},
                                   {"failed_chips", to_json(point.failed)}});
  }
  const Hardening& hardening = study.hardening;
  json::array plans;
  for (const HardeningPlan& plan : hardening.plans) plans.push_back(plan_json(plan));

  json::object object = json_header();
  const json::object risk = risk_json(study.risk);
  object.insert(risk.begin(), risk.end());
  object["mission"] = std::move(mission);
  object["hardening"] =
      json::object{{"needed", hardening.needed},
                   {"goal", hardening.goal},
                   {"most_accuracy_loss", hardening.most_loss},
                   {"most_failed_chips_fit", hardening.most_failures_hz * fit_per_hz},
                   {"plans", std::move(plans)}};
  if (study.digital) object["cmos_upsets"] = risk_json(*study.digital);
  const json::value clean = to_json(study.result);
  object.insert(clean.as_object().begin(), clean.as_object().end());
  object["host"].as_object()["campaign_s"] = study.campaign_s;
  return object;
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
  const std::string options =
      fmt::format(" --injections {}", study.result.settings.injections) +
      (study.asked_goal > 0 ? fmt::format(" --goal {}", study.asked_goal) : "");
  std::vector<Member> files =
      job_files("inject", options, study.request,
                data_record(study.request, study.result.data.digest), folder);
  files.push_back({"injections.csv", injections_csv(study)});
  files.push_back(table_file(latex_text(study)));
  OutFolder("inject", folder, study.request)
      .write(with_report(std::move(files), "inject", to_json(study), study.result));
}

}  // namespace hdxbar
