#include "sim/report/json.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <boost/json.hpp>
#include <cmath>

#include "sim/report/tasks.hpp"
#include "sim/study/provenance.hpp"
#include "sim/study/sweep/identity.hpp"

namespace hdxbar {
namespace {

namespace json = boost::json;

json::object by_name(const std::vector<std::pair<std::string, double>>& parts) {
  json::object object;
  for (const auto& [name, value] : parts) object[name] = value;
  return object;
}

json::object upkeep_json(const Upkeep& upkeep) {
  return {{"energy_j", upkeep.energy_j}, {"time_s", upkeep.time_s}};
}

/// Adds all but the accuracy. A class without queries has no recall.
void add_metrics(json::object& object, const Metrics& metrics, const DataSummary& data) {
  object["balanced_accuracy"] = metrics[Metric::balanced_accuracy];
  object["f1"] = metrics[Metric::f1];
  object["least_recall"] = metrics.least_recall();
  for (const auto& [name, figure] :
       {std::pair{"recall", &ClassMetrics::recall}, {"precision", &ClassMetrics::precision}}) {
    json::object& by_class = object[name].emplace_object();
    for (std::size_t label = 0; label < data.classes.size(); ++label) {
      const double value = metrics.classes[label].*figure;
      by_class[data.classes[label]] = std::isnan(value) ? json::value() : json::value(value);
    }
  }
}

json::array repeats_json(const std::vector<Repeat>& repeats) {
  const auto figures = [](const Metrics& metrics) {
    json::object object;
    for (const Metric metric : all_metrics) object[field_of(metric)] = metrics[metric];
    return object;
  };
  json::array seeds;
  for (const Repeat& repeat : repeats) {
    json::object hardware = figures(repeat.hardware);
    hardware["energy_j"] = repeat.energy_j;
    seeds.push_back(json::object{{"seed", repeat.seed},
                                 {"reference", figures(repeat.reference)},
                                 {"hardware", std::move(hardware)}});
  }
  return seeds;
}

json::object hardware_json(const Result& result) {
  const HardwareSummary& hardware = *result.hardware;
  const Latency& latency = hardware.latency;
  json::value accuracy = to_json(hardware.accuracy);
  accuracy.as_object()["interval_over"] = hardware.chip_accuracies.size() > 1 ? "chips" : "queries";
  if (!result.repeats.empty()) accuracy.as_object()["interval_over"] = "seeds";
  accuracy.as_object()["chips"] = json::value_from(hardware.chip_accuracies);
  json::value loss = to_json(hardware.loss);
  loss.as_object()["interval_over"] = loss_scope(result);
  json::object object{{"loss", std::move(loss)},
                      {"accuracy", std::move(accuracy)},
                      {"agreement", hardware.agreement},
                      {"comparisons_per_query", hardware.comparisons_per_query},
                      {"dimensions_per_query", hardware.dimensions_per_query},
                      {"latency_s", json::object{{"mean", latency.mean_s},
                                                 {"median", latency.median_s},
                                                 {"p99", latency.p99_s},
                                                 {"worst", latency.worst_s},
                                                 {"stall", latency.stall_s},
                                                 {"wake_up", latency.wake_s}}},
                      {"utilisation", by_name(hardware.utilisation)},
                      {"limiting_block", hardware.limiting_block}};
  add_metrics(object, hardware.answers.mean(), result.data);
  object["balanced_loss"] = to_json(hardware.balanced_loss);
  object["f1_loss"] = to_json(hardware.f1_loss);
  json::object& arrays = object["array_errors"].emplace_object();
  for (const auto& [name, error] : hardware.array_errors)
    arrays[name] = {{"relative", error.relative()}, {"effective_bits", error.effective_bits()}};
  const json::value costs = to_json(hardware.costs);
  object.insert(costs.as_object().begin(), costs.as_object().end());
  object.insert({{"programming", upkeep_json(hardware.programming)},
                 {"calibration", upkeep_json(hardware.calibration)},
                 {"scrubbing", upkeep_json(hardware.scrubbing)},
                 {"availability", hardware.availability},
                 {"devices", hardware.devices},
                 {"state_bits", hardware.state_bits},
                 {"age_extrapolated", hardware.extrapolated},
                 {"counts", json::object{{"conversions", hardware.conversions},
                                         {"clipped_conversions", hardware.clipped},
                                         {"saturated_counters", hardware.saturated},
                                         {"stuck_high", hardware.stuck.high},
                                         {"stuck_low", hardware.stuck.low},
                                         {"upsets", hardware.upsets},
                                         {"retried", hardware.retried},
                                         {"errors", hardware.errors},
                                         {"timeouts", hardware.timeouts}}}});
  return object;
}

json::value yield_json(const Yield& yield) {
  json::value object = to_json(yield.share);
  object.as_object()["least_accuracy"] = yield.least_accuracy;
  return object;
}

json::object explanation_json(const Explanation& explanation) {
  json::object effects;
  for (const EffectLoss& loss : explanation.effects) {
    effects[loss.effect] = {{"alone", to_json(loss.alone)}, {"left_out", to_json(loss.left_out)}};
  }
  return {{"mapping", to_json(explanation.mapping)}, {"effects", std::move(effects)}};
}

json::value digital_json(const DigitalTwin& digital) {
  json::object object = to_json(digital.costs).as_object();
  object["latency_s"] = digital.latency_s;
  object["accuracy"] = digital.accuracy;
  for (const auto& [name, value] : digital.choices) object[name] = value;
  return object;
}

void write(const json::value& value, std::size_t indent, std::string& out) {
  if (value.is_double()) {
    out += std::isfinite(value.get_double()) ? fmt::format("{}", value.get_double()) : "null";
    return;
  }
  if (value.is_primitive()) {
    out += json::serialize(value);
    return;
  }
  const bool list = value.is_array();
  const bool one_line = list ? std::ranges::all_of(value.get_array(), &json::value::is_primitive)
                             : value.get_object().empty();
  bool first = true;
  const auto next = [&] {
    if (!std::exchange(first, false)) out += one_line ? ", " : ",";
    if (!one_line) out += '\n' + std::string(indent + 2, ' ');
  };
  out += list ? '[' : '{';
  if (list) {
    for (const json::value& element : value.get_array()) {
      next();
      write(element, indent + 2, out);
    }
  } else {
    for (const auto& entry : value.get_object()) {
      next();
      out += json::serialize(entry.key()) + ": ";
      write(entry.value(), indent + 2, out);
    }
  }
  if (!one_line) out += '\n' + std::string(indent, ' ');
  out += list ? ']' : '}';
}

}  // namespace

json::object json_header() {
  const std::string_view commit = source_commit();
  return {{"format_version", result_format_version},
          {"hdxbar_version", HDXBAR_VERSION},
          {"hdxbar_commit", commit.empty() ? json::value() : json::value(commit)},
          {"hdxbar_sources", sweep::source_digest()}};
}

json::value to_json(const Interval& interval) {
  return {{"mean", interval.mean}, {"low", interval.low}, {"high", interval.high}};
}

json::value to_json(const Bill& bill) {
  json::array lines;
  for (const CostLine& line : bill) {
    lines.push_back(json::object{{"component", line.component},
                                 {"item", line.item},
                                 {"count", line.count},
                                 {"unit_price", line.price.value},
                                 {"amount", line.amount},
                                 {"uncertainty", line.price.uncertainty},
                                 {"provenance", name_of(line.price.provenance, provenance_names)},
                                 {"source", line.price.source}});
  }
  return {{"total", total_of(bill)},
          {"low", low_total_of(bill)},
          {"high", high_total_of(bill)},
          {"parts", by_name(parts_of(bill))},
          {"unverified_share", unverified_share(bill)},
          {"calibrated_share", calibrated_share(bill)},
          {"lines", std::move(lines)}};
}

json::value to_json(const Costs& costs) {
  json::array curve;
  for (const auto& [rate_hz, always_on_w, gated_w] : costs.power_curve)
    curve.push_back(
        json::object{{"rate_hz", rate_hz}, {"always_on_w", always_on_w}, {"gated_w", gated_w}});
  return {
      {"throughput_hz", costs.throughput_hz},     {"power_w", costs.power_w()},
      {"operations_per_query", costs.operations}, {"operations_per_j", costs.operations_per_j()},
      {"power_curve", std::move(curve)},          {"energy_j", to_json(costs.energy_j)},
      {"area_m2", total_of(costs.area_m2)},       {"area_breakdown_m2", to_json(costs.area_m2)}};
}

json::value to_json(const Settings& settings) {
  Settings copy = with_wires_resolved(settings);
  const SettingTable table = table_of(copy);
  json::object object;
  for (const Setting& setting : table.settings()) {
    // These did not make a saved model; its training record says what did.
    if (!settings.model_file.empty() && setting.key.starts_with("hdc.") &&
        !setting.idle_because.empty())
      continue;
    std::visit([&](const auto& value) { object[setting.key] = value; }, setting.value());
  }
  return object;
}

json::value to_json(const Result& result) {
  const DataSummary& data = result.data;
  const ReferenceSummary& reference = result.reference;
  const ResourceUse& resources = result.resources;
  json::object object = json_header();
  object["data"] = {{"name", data.name},
                    {"train_samples", data.train_samples},
                    {"test_samples", data.test_samples},
                    {"classes", data.classes.size()},
                    {"queries", data.queries},
                    {"missing_filled", data.missing_filled},
                    {"digest", data.digest}};
  object["reference"] = {{"accuracy", reference.accuracy.mean},
                         {"accuracy_interval", to_json(reference.accuracy)},
                         {"top5_accuracy", reference.top5_accuracy},
                         {"comparisons_per_query", reference.comparisons_per_query},
                         {"dimensions_per_query", reference.dimensions_per_query},
                         {"encoder", name_of(reference.encoder, encoder_names)},
                         {"dimensions", reference.dimensions},
                         {"stages", boost::json::value_from(reference.stages)},
                         {"nodes", reference.nodes.size()},
                         {"stored_vectors", reference.branches.size()},
                         {"training", to_json(reference.training)}};
  add_metrics(object["reference"].as_object(), reference.metrics, data);
  json::object& counts = object["data"].as_object()["queries_by_class"].emplace_object();
  for (std::size_t label = 0; label < data.classes.size(); ++label) {
    counts[data.classes[label]] = reference.metrics.classes[label].queries;
  }
  if (result.hardware) {
    object["hardware"] = hardware_json(result);
    object["hardware"].as_object()["yield"] = yield_json(result.yield);
    if (result.digital) object["cmos"] = digital_json(*result.digital);
  }
  add_task_fields(object, result);
  if (result.explanation) object["explanation"] = explanation_json(*result.explanation);
  if (!result.repeats.empty()) object["repeats"] = repeats_json(result.repeats);
  object["notes"] = json::value_from(result.notes);
  object["settings"] = to_json(result.settings);
  object["host"] = {{"load_s", resources.load_s},
                    {"train_s", resources.train_s},
                    {"reference_query_s", resources.reference_query_s},
                    {"plan_s", resources.plan_s},
                    {"chips_s", resources.chips_s},
                    {"digital_s", resources.digital_s},
                    {"total_s", resources.total_s},
                    {"threads", resources.threads},
                    {"peak_memory_bytes", resources.peak_memory_bytes}};
  return object;
}

std::string json_text(const json::value& value) {
  std::string out;
  write(value, 0, out);
  return out + '\n';
}

std::string json_text(const Result& result) { return json_text(to_json(result)); }

}  // namespace hdxbar
