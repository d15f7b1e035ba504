#include "sim/report/comparison.hpp"

#include <fmt/format.h>

#include <boost/json.hpp>
#include <ranges>

#include "sim/report/captions.hpp"
#include "sim/report/columns.hpp"
#include "sim/report/job_files.hpp"
#include "sim/report/latex.hpp"
#include "sim/report/out_folder.hpp"
#include "sim/report/page.hpp"
#include "sim/report/text.hpp"
#include "sim/study/input_files.hpp"
#include "sim/study/provenance.hpp"

namespace hdxbar {
namespace {

std::string caption_key(const ComparedFigure& figure) {
  return figure.field == "reference_accuracy" ? "reference.accuracy" : "hardware." + figure.field;
}

/// `amount` writes a cost.
template <class Amount>
std::string difference_text(const ComparedFigure& figure, const Amount& amount) {
  const auto [mean, low, high] = figure.difference;
  if (figure.unit == Unit::fraction) return points_text(figure.difference);
  return amount(low) == amount(high)
             ? amount(mean)
             : fmt::format("{} ({} to {})", amount(mean), amount(low), amount(high));
}

std::string verdict_text(const DesignComparison& comparison) {
  std::string text;
  const bool uneven = has_uneven_classes(comparison.first);
  for (const Metric metric : all_metrics | std::views::take(uneven ? 2 : 1)) {
    const ComparedFigure& figure = comparison.figures[static_cast<std::size_t>(metric)];
    if (!text.empty()) text += ' ';
    text += figure.differs()
                ? fmt::format("The second design has the {} {}.",
                              figure.difference.mean > 0 ? "higher" : "lower", words_for(metric))
                : fmt::format("No difference in {} was shown.", words_for(metric));
  }
  return text;
}

std::string changes_text(const DesignComparison& comparison) {
  constexpr std::size_t most_shown = 8;
  const auto brief = [](const std::string& value) {
    return value.size() > 28 ? fmt::format("{:.25}...", value) : value;
  };
  std::string text;
  for (const auto& [key, first, second] : comparison.changes | std::views::take(most_shown)) {
    text += fmt::format("{:<12}{} from '{}' to '{}'\n", text.empty() ? "Changed" : "", key,
                        brief(first), brief(second));
  }
  if (comparison.changes.size() > most_shown)
    text += fmt::format("{:<12}and {} more settings\n", "", comparison.changes.size() - most_shown);
  return text;
}

std::string differences_csv(const DesignComparison& comparison) {
  std::string text = "figure,first,second,difference,low,high\n";
  for (const ComparedFigure& figure : comparison.figures) {
    const auto [mean, low, high] = figure.difference;
    text += fmt::format("{},{},{},{},{},{}\n", figure.field, figure.first, figure.second, mean, low,
                        high);
  }
  return text;
}

Member second_config(const Settings& first, const Settings& second,
                     const std::filesystem::path& folder) {
  return {"against.toml", overlay_config(second, first, folder)};
}

}  // namespace

std::string screen_text(const DesignComparison& comparison) {
  std::vector<std::vector<std::string>> rows{
      {"", comparison.first_name, comparison.second_name, "Difference (95% interval)"}};
  for (const ComparedFigure& figure : comparison.figures) {
    const bool is_share = figure.unit == Unit::fraction;
    const auto amount = [&](double value) {
      return is_share ? percent_text(value) : format_quantity(value, figure.unit);
    };
    std::string difference = difference_text(figure, amount) + (is_share ? " points" : "");
    if (!is_share && figure.first > 0)
      difference += fmt::format(", a ratio of {:.3g}", figure.second / figure.first);
    rows.push_back({caption_of(caption_key(figure), {}).name, amount(figure.first),
                    amount(figure.second), difference});
  }
  return model_text(comparison.first) + changes_text(comparison) +
         fmt::format("{:<12}{} of each design, paired\n", "Chips",
                     comparison.first.hardware->chip_accuracies.size()) +
         seeds_text(comparison.first) + "\n" + columns_text(rows) +
         fmt::format("\n{} The intervals of the shares are over {}.\n", verdict_text(comparison),
                     loss_scope(comparison.first)) +
         notes_text(comparison.notes);
}

boost::json::value to_json(const DesignComparison& comparison) {
  boost::json::object differences{{"interval_over", loss_scope(comparison.first)}};
  for (const ComparedFigure& figure : comparison.figures) {
    boost::json::object& own = (differences[figure.field] = to_json(figure.difference)).as_object();
    own.insert({{"first", figure.first}, {"second", figure.second}, {"differs", figure.differs()}});
    if (figure.on_these_queries) own["on_these_queries"] = to_json(*figure.on_these_queries);
    if (figure.unit != Unit::fraction) own["ratio"] = figure.second / figure.first;
  }
  boost::json::object changes;
  for (const auto& [key, first, second] : comparison.changes)
    changes[key] = {{"first", first}, {"second", second}};
  boost::json::object object = json_header();
  object.insert({{"difference", std::move(differences)},
                 {"verdict", verdict_text(comparison)},
                 {"names", boost::json::array{comparison.first_name, comparison.second_name}},
                 {"changes", std::move(changes)},
                 {"notes", boost::json::value_from(comparison.notes)},
                 {"first", to_json(comparison.first)},
                 {"second", to_json(comparison.second)}});
  return object;
}

std::string latex_text(const DesignComparison& comparison) {
  std::vector<std::vector<std::string>> rows{
      {"", comparison.first_name, comparison.second_name, "Difference (95% interval)"}};
  for (const ComparedFigure& figure : comparison.figures) {
    const std::array values{figure.first, figure.second};
    const double size = caption_of(caption_key(figure), values).size;
    rows.push_back(figure_cells(caption_key(figure), values));
    rows.back().push_back(difference_text(
        figure, [&](double value) { return format_quantity(value / size, Unit::none); }));
  }
  return latex_table(rows);
}

void check_comparison_folder(const Settings& first, const Settings& second,
                             const std::filesystem::path& folder) {
  OutFolder("compare", folder, first, input_files(std::vector{first, second}))
      .check_companion(second_config(first, second, folder));
}

void write_result(const DesignComparison& comparison, const std::filesystem::path& folder) {
  const Settings& first = comparison.first.request;
  const Settings& second = comparison.second.request;
  std::string record = data_record(first, comparison.first.data.digest);
  if (comparison.second.data.digest != comparison.first.data.digest)
    record += ' ' + data_record(second, comparison.second.data.digest);
  std::vector<Member> files =
      job_files("compare", " --against against.toml", first, record, folder);
  files.push_back(second_config(first, second, folder));
  files.push_back({"differences.csv", differences_csv(comparison)});
  files.push_back(table_file(latex_text(comparison)));
  OutFolder("compare", folder, first, input_files(std::vector{first, second}))
      .write(with_report(std::move(files), "compare", to_json(comparison), comparison.first));
}

}  // namespace hdxbar
