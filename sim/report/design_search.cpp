#include "sim/report/design_search.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <boost/json.hpp>

#include "sim/report/columns.hpp"
#include "sim/report/job_files.hpp"
#include "sim/report/latex.hpp"
#include "sim/report/out_folder.hpp"
#include "sim/report/page.hpp"
#include "sim/report/text.hpp"
#include "sim/study/provenance.hpp"

namespace hdxbar {
namespace {

namespace json = boost::json;

json::value trial_json(const Trial& trial) {
  json::object design;
  for (const auto& [key, value] : trial.design) design[key] = value;
  return {{"design", std::move(design)},
          {"accuracy", trial.accuracy},
          {"balanced_accuracy", trial.balanced_accuracy},
          {"f1", trial.f1},
          {"energy_j", trial.energy_j},
          {"latency_s", trial.latency_s},
          {"area_m2", trial.area_m2},
          {"chip", name_of(trial.chip, design_names)},
          {"on_front", trial.on_front},
          {"on_own_front", trial.on_own_front},
          {"loss", trial.loss ? to_json(*trial.loss) : json::value()},
          {"exact_wires_loss",
           trial.exact_wires_loss ? to_json(*trial.exact_wires_loss) : json::value()}};
}

std::string trials_csv(const std::vector<Trial>& trials) {
  std::vector<std::string> cells;
  for (const Assignment& assignment : trials[0].design) cells.push_back(assignment.key);
  cells.insert(cells.end(), {"validation_balanced_accuracy", "validation_f1", "validation_accuracy",
                             "energy_j", "latency_s", "area_m2"});
  std::string text = csv_line(cells);
  for (const Trial& trial : trials) {
    cells.clear();
    for (const Assignment& assignment : trial.design) cells.push_back(assignment.value);
    for (const double number : {trial.balanced_accuracy, trial.f1, trial.accuracy, trial.energy_j,
                                trial.latency_s, trial.area_m2}) {
      cells.push_back(fmt::format("{}", number));
    }
    text += csv_line(cells);
  }
  return text;
}

/// The cheapest first.
std::vector<Trial> front_of(const DesignSearch& search, bool Trial::* is_on) {
  std::vector<Trial> front;
  std::ranges::copy_if(search.trials, std::back_inserter(front), is_on);
  std::ranges::stable_sort(
      front, {}, [&](const Trial& trial) { return trial.cost(search.options.objective); });
  return front;
}

std::string points(const Interval& loss) {
  return fmt::format("{:.2f} points (95% interval over samples: {:.2f} to {:.2f})", 100 * loss.mean,
                     100 * loss.low, 100 * loss.high);
}

}  // namespace

std::string screen_text(const DesignSearch& search) {
  const Trial& winner = search.trials[search.winner];
  std::vector<std::vector<std::string>> rows{{"", "Baseline", "Best"}};
  for (std::size_t i = 0; i < winner.design.size(); ++i) {
    rows.push_back(
        {winner.design[i].key, search.trials[0].design[i].value, winner.design[i].value});
  }
  rows.emplace_back();
  const auto compare = [&](const char* name, Unit unit, const auto& figure) {
    const auto text = [&](const Result& result) {
      return format_quantity(figure(*result.hardware), unit, unit == Unit::fraction ? 4 : 3);
    };
    rows.push_back({name, text(search.baseline), text(search.best)});
  };
  rows.push_back({"Software",
                  format_quantity(search.baseline.reference.accuracy.mean, Unit::fraction, 4),
                  format_quantity(search.best.reference.accuracy.mean, Unit::fraction, 4)});
  compare("Hardware", Unit::fraction, [](const auto& chips) { return chips.accuracy.mean; });
  const Metric metric = search.options.metric;
  if (metric != Metric::accuracy || is_uneven(search.best.reference.metrics)) {
    for (const Metric other : {Metric::balanced_accuracy, Metric::f1}) {
      compare(("  " + words_for(other)).c_str(), Unit::fraction,
              [&](const auto& chips) { return chips.answers.mean()[other]; });
    }
  }
  compare("Energy", Unit::joule, [](const auto& chips) { return total_of(chips.costs.energy_j); });
  compare("  at unverified prices", Unit::fraction,
          [](const auto& chips) { return unverified_share(chips.costs.energy_j); });
  compare("Latency", Unit::second, [](const auto& chips) { return chips.latency.mean_s; });
  compare("Area", Unit::square_metre,
          [](const auto& chips) { return total_of(chips.costs.area_m2); });

  std::string text =
      model_text(search.baseline) +
      fmt::format("Search      {} designs, for the least {} within a loss of {:g} points{}\n\n",
                  search.trials.size(), name_of(search.options.objective, objective_names),
                  100 * search.options.max_loss,
                  metric == Metric::accuracy ? "" : " of " + words_for(metric)) +
      columns_text(rows) +
      fmt::format("\nGain        {:.3g} times less {}\n", search.gain,
                  name_of(search.options.objective, objective_names));
  if (winner.loss) text += fmt::format("Validation  loses {}\n", points(*winner.loss));
  if (winner.exact_wires_loss)
    text += fmt::format("Exact wires lose {}\n", points(*winner.exact_wires_loss));
  return text + fmt::format("Test        loses {}\n", points(search.test_loss)) +
         notes_text(search.notes);
}

json::value to_json(const DesignSearch& search) {
  json::array trials;
  for (const Trial& trial : search.trials) trials.push_back(trial_json(trial));
  json::object object = json_header();
  object.insert({{"objective", name_of(search.options.objective, objective_names)},
                 {"metric", field_of(search.options.metric)},
                 {"max_loss", search.options.max_loss},
                 {"gain", search.gain},
                 {"test_loss", to_json(search.test_loss)},
                 {"winner", trial_json(search.trials[search.winner])},
                 {"baseline", to_json(search.baseline)},
                 {"best", to_json(search.best)},
                 {"trials", std::move(trials)},
                 {"notes", json::value_from(search.notes)},
                 {"host", json::object{{"total_s", search.total_s}}}});
  return object;
}

std::string latex_text(const DesignSearch& search) {
  return latex_text(std::vector<std::string>{"Baseline", "Best"},
                    std::vector{&search.baseline, &search.best});
}

void write_result(const DesignSearch& search, const std::filesystem::path& folder) {
  Settings request = search.baseline.request;
  request.study.design_search = search.options;
  request.run.vcd = search.best.request.run.vcd;
  Settings best = search.best.settings;
  best.run.data_digest.clear();
  best.given.erase("run.data_digest");
  std::vector<Member> files =
      job_files("search", "", request, data_record(request, search.baseline.data.digest), folder);
  files.insert(files.end(), {{"best.toml", stamped_config(best, folder)},
                             {"trials.csv", trials_csv(search.trials)},
                             {"front.csv", trials_csv(front_of(search, &Trial::on_front))},
                             {"fronts.csv", trials_csv(front_of(search, &Trial::on_own_front))},
                             table_file(latex_text(search))});
  OutFolder("search", folder, request)
      .write(with_report(std::move(files), "search", to_json(search), search.best));
}

}  // namespace hdxbar
