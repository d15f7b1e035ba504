#include "sim/settings/distribution_setting.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "hdc/error.hpp"
#include "sim/settings/config_file.hpp"

namespace hdxbar {
namespace {

constexpr auto distribution_form =
    "a table with the lists of numbers targets, ages_s, correlations and quantiles, as `hdxbar "
    "fit` writes it, or nothing";

Distribution parse_distribution(std::string_view text) {
  auto lists = parse_number_table(text);
  if (!lists) throw InputError(fmt::format("it takes {}", distribution_form));
  const auto take = [&](const std::string& name) {
    auto entry = lists->extract(name);
    return entry ? std::move(entry.mapped()) : std::vector<double>();
  };
  Distribution distribution{take("targets"), take("ages_s"), take("correlations"), {}};
  const std::vector<double> numbers = take("quantiles");
  if (!lists->empty()) {
    throw InputError(
        fmt::format("'{}' is unknown; it takes {}", lists->begin()->first, distribution_form));
  }
  require(numbers.size() % quantile_count == 0,
          fmt::format("quantiles has {} numbers, which are not rows of {}", numbers.size(),
                      quantile_count));
  for (std::size_t first = 0; first < numbers.size(); first += quantile_count)
    std::copy_n(&numbers[first], quantile_count, distribution.quantiles.emplace_back().begin());
  validate(distribution);
  return distribution;
}

std::string axes_text(const Distribution& distribution, std::string_view separator) {
  return fmt::format("targets = [{1}]{0}ages_s = [{2}]{0}correlations = [{3}]", separator,
                     fmt::join(distribution.targets, ", "), fmt::join(distribution.ages_s, ", "),
                     fmt::join(distribution.correlations, ", "));
}

std::string row_text(const Quantiles& row) { return fmt::format("{}", fmt::join(row, ", ")); }

std::string format_distribution(const Distribution& distribution) {
  std::vector<std::string> rows(distribution.quantiles.size());
  std::ranges::transform(distribution.quantiles, rows.begin(), row_text);
  return fmt::format("{{ {}, quantiles = [{}] }}", axes_text(distribution, ", "),
                     fmt::join(rows, ", "));
}

}  // namespace

Setting& declare_distribution(SettingTable& table, std::shared_ptr<const Distribution>& field) {
  const auto parse = [&field](std::string_view text) {
    try {
      field =
          text.empty() ? nullptr : std::make_shared<const Distribution>(parse_distribution(text));
    } catch (const InputError& error) {
      // The usual message would quote the whole table.
      throw InputError(fmt::format("device.distribution: {}", error.what()));
    }
    return true;
  };
  return table.add({.key = "device.distribution",
                    .description =
                        "Conductance by target and age. A device that has it follows the measured "
                        "law, and not the curves of the PCM law",
                    .accepts = distribution_form,
                    .parse = parse,
                    .value = [&field] { return field ? format_distribution(*field) : ""; }});
}

std::string distribution_section(const Distribution& distribution) {
  std::string text = fmt::format(
      "# Targets and quantiles are shares of g_max. Each row of quantiles is one target at one "
      "age,\n# at the normal scores -4, -3.5, ... 4.\n[device.distribution]\n{}\nquantiles = [\n",
      axes_text(distribution, "\n"));
  const std::size_t ages = distribution.ages_s.size();
  for (std::size_t row = 0; row < distribution.quantiles.size(); ++row) {
    if (row % ages == 0) text += fmt::format("  # Target {}\n", distribution.targets[row / ages]);
    text += fmt::format("  {},\n", row_text(distribution.quantiles[row]));
  }
  return text + "]\n";
}

}  // namespace hdxbar
