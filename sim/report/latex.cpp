#include "sim/report/latex.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "sim/report/captions.hpp"

namespace hdxbar {
namespace {

bool is_digit(std::string_view text, std::size_t at) {
  return at < text.size() && text[at] >= '0' && text[at] <= '9';
}

std::string latex_escaped(std::string_view text) {
  static const std::map<std::string_view, std::string_view> commands{
      {"\\", "\\textbackslash{}"},
      {"&", "\\&"},
      {"%", "\\%"},
      {"$", "\\$"},
      {"#", "\\#"},
      {"_", "\\_"},
      {"{", "\\{"},
      {"}", "\\}"},
      {"~", "\\textasciitilde{}"},
      {"^", "\\textasciicircum{}"},
      {"<", "\\textless{}"},
      {">", "\\textgreater{}"},
      {"|", "\\textbar{}"},
      {"\"", "\\texttt{\\char34}"},
      {"`", "\\textasciigrave{}"},
      // After the end of a row, these would be read as its options.
      {"[", "{[}"},
      {"*", "{*}"},
      {"µ", "\\textmu{}"},
      {"²", "\\textsuperscript{2}"},
      {"Ω", "$\\Omega$"}};
  std::string escaped;
  for (std::size_t at = 0; at < text.size();) {
    const auto command = std::ranges::find_if(
        commands, [&](const auto& entry) { return text.substr(at).starts_with(entry.first); });
    if (command != commands.end()) {
      escaped += command->second;
      at += command->first.size();
      continue;
    }
    const char letter = text[at];
    // Numbers are written with a sign and two digits in their exponent, as in 1.5e-06.
    const std::string_view exponent = text.substr(at, 4);
    if (at > 0 && is_digit(text, at - 1) &&
        (exponent.starts_with("e+") || exponent.starts_with("e-")) && is_digit(exponent, 2) &&
        is_digit(exponent, 3) && !is_digit(text, at + 4)) {
      escaped += fmt::format("${{}}\\times10^{{{}}}$", std::stoi(std::string(exponent.substr(1))));
      at += exponent.size();
      continue;
    }
    if (letter == '-' && is_digit(text, at + 1) &&
        (at == 0 || text[at - 1] == ' ' || text[at - 1] == '(')) {
      escaped += "$-$";
    } else if (letter == '-' && at > 0 && text[at - 1] == '-') {
      escaped += "{}-";
    } else {
      escaped += static_cast<unsigned char>(letter) < ' ' || letter == '\x7f' ? ' ' : letter;
    }
    ++at;
  }
  return escaped;
}

/// One design's figures, in the order of `paper_fields`.
using PaperColumn = std::array<double, 8>;
constexpr std::array paper_fields{"accuracy",  "balanced_accuracy", "f1",      "energy_j",
                                  "latency_s", "throughput_hz",     "power_w", "area_m2"};

PaperColumn paper_column(const std::array<double, 3>& shares, const Costs& costs,
                         double latency_s) {
  return {shares[0], shares[1],           shares[2],       total_of(costs.energy_j),
          latency_s, costs.throughput_hz, costs.power_w(), total_of(costs.area_m2)};
}

PaperColumn paper_column(const HardwareSummary& chips) {
  return paper_column(chips.answers.mean().figures, chips.costs, chips.latency.mean_s);
}

std::vector<std::vector<std::string>> paper_rows(std::span<const std::string> names,
                                                 std::span<const PaperColumn> columns) {
  std::vector<std::vector<std::string>> rows{{""}};
  rows[0].insert(rows[0].end(), names.begin(), names.end());
  for (std::size_t i = 0; i < paper_fields.size(); ++i) {
    std::vector<double> values;
    for (const PaperColumn& column : columns) values.push_back(column[i]);
    rows.push_back(figure_cells(std::string("hardware.") + paper_fields[i], values));
  }
  return rows;
}

}  // namespace

std::string latex_table(std::span<const std::vector<std::string>> rows, std::size_t text_columns,
                        std::size_t heading_rows) {
  std::string text = fmt::format(
      "% It needs \\usepackage{{booktabs}}.\n\\begin{{tabular}}{{{}{}}}\n\\toprule\n",
      std::string(text_columns, 'l'), std::string(rows.front().size() - text_columns, 'r'));
  for (const std::vector<std::string>& row : rows) {
    for (const std::string& cell : row)
      text += (&cell == row.data() ? "" : " & ") + latex_escaped(cell);
    text += &row == &rows[heading_rows - 1] ? " \\\\\n\\midrule\n" : " \\\\\n";
  }
  return text + "\\bottomrule\n\\end{tabular}\n";
}

std::vector<std::string> figure_cells(std::string_view field, std::span<const double> values) {
  const Caption caption = caption_of(field, values);
  std::vector<std::string> cells{caption.title()};
  for (const double value : values) {
    const double scaled = value * (1 / caption.size);
    // Three significant digits, with their zeros.
    const int decimals = caption.unit == "%" || !(scaled > 0)
                             ? 2
                             : std::max(0, 2 - static_cast<int>(std::floor(std::log10(scaled))));
    cells.push_back(std::isnan(value) ? "" : fmt::format("{:.{}f}", scaled, decimals));
  }
  return cells;
}

std::string latex_text(const Result& result) {
  const std::string& label = result.settings.run.label;
  std::vector<std::string> names{"Software", label.empty() ? "Chip" : label};
  std::vector<PaperColumn> columns{{}, paper_column(*result.hardware)};
  columns[0].fill(NAN);
  std::ranges::copy(result.reference.metrics.figures, columns[0].begin());
  if (const auto& twin = result.digital) {
    names.emplace_back("Digital chip");
    columns.push_back(paper_column({twin->accuracy, NAN, NAN}, twin->costs, twin->latency_s));
  }
  auto rows = paper_rows(names, columns);
  std::vector<std::string> loss{"Points lost (95% interval)", "",
                                points_text(result.hardware->loss)};
  loss.resize(rows[0].size());
  rows.insert(rows.begin() + 2, loss);
  return latex_table(rows);
}

std::string latex_text(std::span<const std::string> names, std::span<const Result* const> results) {
  std::vector<PaperColumn> columns;
  for (const Result* result : results) columns.push_back(paper_column(*result->hardware));
  return latex_table(paper_rows(names, columns));
}

}  // namespace hdxbar
