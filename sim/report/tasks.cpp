#include "sim/report/tasks.hpp"

#include <fmt/format.h>

#include <boost/json.hpp>

#include "sim/report/captions.hpp"
#include "sim/report/columns.hpp"
#include "sim/report/text.hpp"

namespace hdxbar {
namespace {

namespace json = boost::json;

using Line = std::vector<std::string>;

double share_at_limit(const Histogram& iterations, const Result& result) {
  const auto limit =
      iterations.find(static_cast<std::int64_t>(result.settings.task.factorizer.iterations));
  double all = 0;
  for (const auto& [value, count] : iterations) all += static_cast<double>(count);
  return limit == iterations.end() ? 0 : static_cast<double>(limit->second) / all;
}

json::object iterations_json(const Histogram& iterations, const Result& result) {
  return {{"mean", mean_of(iterations)},
          {"median", quantile_of(iterations, 0.5)},
          {"p99", quantile_of(iterations, 0.99)},
          {"share_at_limit", share_at_limit(iterations, result)}};
}

json::array curve_json(const LearningCurve& curve) {
  json::array points;
  for (const auto& [samples, all, known, added] : curve) {
    points.push_back(json::object{
        {"samples", samples}, {"accuracy", all}, {"known_classes", known}, {"new_classes", added}});
  }
  return points;
}

json::object learning_json(const LearningSummary& learning) {
  return {{"curve", curve_json(learning.curve)},
          {"stream_accuracy", learning.stream_accuracy},
          {"time_s", learning.time_s},
          {"writes", learning.occasions},
          {"column_writes", learning.column_writes},
          {"most_writes", learning.most_writes},
          {"worn_share", learning.worn_share},
          {"energy_j", to_json(learning.energy_j)}};
}

template <class Chips>
void add_chip_fields(json::value& fields, const Chips& chips, const Result& result) {
  json::object& object = fields.as_object();
  if (chips.learning) object["learning"] = learning_json(*chips.learning);
  if (!chips.iterations.empty()) object["iterations"] = iterations_json(chips.iterations, result);
}

std::string iterations_text(const Result& result) {
  std::vector<Line> rows{{"Iterations", "Mean", "Median", "At the limit"}};
  const auto add = [&](const char* name, const Histogram& iterations) {
    rows.push_back({name, fmt::format("{:.0f}", mean_of(iterations)),
                    std::to_string(quantile_of(iterations, 0.5)),
                    percent_text(share_at_limit(iterations, result))});
  };
  add("  software, without noise", result.reference.iterations);
  add("  these chips", result.hardware->iterations);
  if (result.digital) add("  the digital chip", result.digital->iterations);
  return columns_text(rows);
}

std::string curve_text(const Result& result) {
  const bool adds = result.settings.task.stream.new_classes > 0;
  std::vector<Line> rows{{"Samples learnt", "Software", "Hardware"}};
  if (adds) rows[0].insert(rows[0].end(), {"on known classes", "on new ones"});
  const LearningCurve& chips = result.hardware->learning->curve;
  for (std::size_t i = 0; i < chips.size(); ++i) {
    Line& row = rows.emplace_back(Line{fmt::format("  {:.0f}", chips[i].samples),
                                       percent_text(result.reference.curve[i].all),
                                       percent_text(chips[i].all)});
    if (adds) row.insert(row.end(), {percent_text(chips[i].known), percent_text(chips[i].added)});
  }
  return columns_text(rows);
}

std::string stream_cost_text(const LearningSummary& learning) {
  const double energy_j = total_of(learning.energy_j);
  return fmt::format("{} ({} a sample), busy for {}", format_quantity(energy_j, Unit::joule),
                     format_quantity(energy_j / learning.curve.back().samples, Unit::joule),
                     format_quantity(learning.time_s, Unit::second));
}

std::string learning_text(const Result& result) {
  const LearningSummary& learning = *result.hardware->learning;
  if (learning.curve.back().samples == 0) return "The stream is empty, so nothing was learnt.\n";
  std::string text =
      curve_text(result) + "\n" + row_text("Learning", stream_cost_text(learning)) +
      shares_text(learning.energy_j) +
      row_text("Writes",
               fmt::format("{:.0f} columns on {:.0f} occasions, and {:.0f} of the most written one",
                           learning.column_writes, learning.occasions, learning.most_writes));
  const HardwareOptions& options = result.settings.hardware;
  if (const double endurance = options.array.device.endurance;
      endurance > 0 && options.design == DesignKind::pcm) {
    text += row_text(
        "Wear",
        fmt::format(
            "{:.2g}% of the median endurance; {:.2f}% of that column's devices are worn out",
            100 * learning.most_writes / endurance, 100 * learning.worn_share));
  }
  if (result.digital)
    text += row_text("Digital", stream_cost_text(result.digital->learning.value()));
  return text;
}

}  // namespace

void add_task_fields(json::object& whole, const Result& result) {
  json::object& reference = whole["reference"].as_object();
  if (!result.reference.curve.empty())
    reference["learning"] = {{"curve", curve_json(result.reference.curve)}};
  if (!result.reference.iterations.empty()) {
    reference["iterations"] = iterations_json(result.reference.iterations, result);
  }
  if (result.hardware) add_chip_fields(whole["hardware"], *result.hardware, result);
  if (result.digital) add_chip_fields(whole["cmos"], *result.digital, result);
}

std::string factorizer_text(const Result& result) {
  const FactorizerOptions& network = result.settings.task.factorizer;
  return row_text("Problems",
                  fmt::format("{} products of {} factors, each one of {} vectors, D = {}",
                              result.data.queries, network.factors, network.codebook,
                              result.reference.dimensions)) +
         row_text("Resonator",
                  fmt::format("threshold {:.3g}, convergence above {:.3g}, at most {} iterations",
                              network.threshold, network.convergence, network.iterations));
}

std::string task_text(const Result& result) {
  if (!result.hardware) return "";
  if (result.hardware->learning) return "\n" + learning_text(result);
  return result.hardware->iterations.empty() ? "" : "\n" + iterations_text(result);
}

}  // namespace hdxbar
