#include "sim/study/sweep/axes.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "hdc/error.hpp"
#include "sim/settings/config_file.hpp"
#include "workloads/text.hpp"

namespace hdxbar::sweep {
namespace {

/// The parts between the commas that are outside quotes and braces.
std::vector<std::string_view> items_of(std::string_view text) {
  std::vector<std::string_view> items;
  std::size_t start = 0;
  char closer = 0;
  for (std::size_t i = 0; i < text.size(); ++i) {
    if (closer != 0) {
      if (text[i] == closer) closer = 0;
    } else if (text[i] == ',') {
      items.push_back(trimmed(text.substr(start, i - start)));
      start = i + 1;
    } else if (text[i] == '\'' || text[i] == '"' || text[i] == '{') {
      closer = text[i] == '{' ? '}' : text[i];
    }
  }
  if (closer != 0) throw InputError(fmt::format("{} lacks a closing {}", shown(text), closer));
  items.push_back(trimmed(text.substr(start)));
  return items;
}

bool is_enclosed(std::string_view item) { return item.find_first_of("'\"{") == 0; }

void add_new(Axis& axis, std::string text, SettingValue value) {
  require(axis.values.size() < most_points,
          fmt::format("{} has more than the limit of {} values", axis.key, most_points));
  axis.texts.push_back(std::move(text));
  axis.values.push_back(std::move(value));
}

void add_value(Axis& axis, const SettingTable& table, std::string_view text) {
  table.assign(axis.key, text);
  const Setting& setting = table.at(axis.key);
  if (std::ranges::count(axis.values, setting.value()) > 0) return;
  const bool is_file = setting.is_path && !text.empty();
  add_new(axis, is_file ? std::filesystem::absolute(text).string() : std::string(text),
          setting.value());
}

void add_config(Axis& axis, const std::filesystem::path& folder, const std::string& name) {
  const bool is_preset = std::ranges::count(presets(), name, &Preset::name) > 0;
  // Only to find its label, and any mistake in it.
  Settings alone = load_settings();
  apply_config(table_of(alone), is_preset ? name : (folder / name).string(), alone.given,
               alone.config_files);
  const std::string config = is_preset ? name : weakly_canonical(absolute(folder / name)).string();
  if (std::ranges::count(axis.texts, config) > 0) return;
  const SettingValue label = alone.run.label.empty() ? name : alone.run.label;
  require(std::ranges::count(axis.values, label) == 0,
          fmt::format("two configs are called '{}'; give each a run.label of its own",
                      exact_text(label)));
  add_new(axis, config, label);
}

void add_range(Axis& axis, const SettingTable& table, std::string_view item) {
  const std::vector<std::string_view> parts = split_words(item, ":");
  const bool logarithmic = parts.size() == 4 && parts[3] == "log";
  const double count =
      parts.size() == 3 || logarithmic ? parse_quantity(parts[2], Unit::none).value_or(0) : 0;
  require(count >= 2 && count <= most_points && count == std::floor(count),
          fmt::format("{}: {} is not a range; write FROM:TO:COUNT or FROM:TO:COUNT:log, with a "
                      "count from 2 to {}",
                      axis.key, shown(item), most_points));
  const Setting& setting = table.at(axis.key);
  const auto end = [&](std::string_view text) {
    table.assign(axis.key, text);
    return *number_in(setting.value());
  };
  const double from = end(parts[0]);
  const double to = end(parts[1]);
  require(!logarithmic || (from > 0 && to > 0),
          fmt::format("{}: a logarithmic range needs ends above 0; 0 can go before it, as in "
                      "0,1:1000:4:log",
                      axis.key));

  const bool whole = std::holds_alternative<std::uint64_t>(setting.value());
  add_value(axis, table, parts[0]);
  for (std::size_t step = 1; step + 1 < static_cast<std::size_t>(count); ++step) {
    const double along = static_cast<double>(step) / (count - 1);
    const double value =
        logarithmic ? from * std::pow(to / from, along) : std::lerp(from, to, along);
    // Ten digits turn 999.9999999999999 into 1000.
    add_value(axis, table, whole ? fmt::format("{:.0f}", value) : fmt::format("{:.10g}", value));
  }
  add_value(axis, table, parts[1]);
}

/// A config's path starts in `folder`.
void add_item(Axis& axis, const SettingTable& table, const std::filesystem::path& folder,
              std::string_view item) {
  require(!item.empty(), fmt::format("{} has an empty value; write '' for no text", axis.key));
  const bool quoted = is_enclosed(item) && item.front() == item.back();
  if (quoted) item = item.substr(1, item.size() - 2);
  if (axis.key == config_key) {
    add_config(axis, folder, std::string(item));
  } else if (!quoted && number_in(table.at(axis.key).value()) && item.contains(':')) {
    add_range(axis, table, item);
  } else {
    add_value(axis, table, item);
  }
}

/// An item with an equals sign starts another axis.
void add_axes(std::vector<Axis>& axes, const SettingTable& table, std::string_view text,
              const std::filesystem::path& folder = {}) {
  bool started = false;
  for (const std::string_view item : items_of(text)) {
    if (started && (is_enclosed(item) || !item.contains('='))) {
      add_item(axes.back(), table, folder, item);
      continue;
    }
    started = true;
    const auto [key, first] = parse_assignment(item);
    require(!key.starts_with("sweep.") && !key.starts_with("search."),
            key + " cannot be swept, because it does not describe a run");
    require(std::ranges::count(axes, key, &Axis::key) == 0,
            key + " is swept twice; give all its values in one list");
    axes.push_back({key, key == config_key ? Unit::none : table.at(key).unit});
    add_item(axes.back(), table, folder, first);
  }
}

}  // namespace

std::optional<double> number_in(const SettingValue& value) {
  if (const auto* whole = std::get_if<std::uint64_t>(&value)) return static_cast<double>(*whole);
  if (const auto* real = std::get_if<double>(&value)) return *real;
  return std::nullopt;
}

std::vector<Axis> axes_of(const Settings& settings, std::span<const std::string> over) {
  Settings scratch = settings;
  const SettingTable table = table_of(scratch);
  std::vector<Axis> axes;
  if (!settings.study.over.empty())
    add_axes(axes, table, settings.study.over, settings.study.over_folder);
  std::erase_if(axes, [&](const Axis& axis) { return settings.assigned.contains(axis.key); });

  std::vector<Axis> asked;
  for (const std::string& text : over) add_axes(asked, table, text);
  for (Axis& axis : asked) {
    const auto same = std::ranges::find(axes, axis.key, &Axis::key);
    (same == axes.end() ? axes.emplace_back() : *same) = std::move(axis);
  }

  require(!axes.empty(), "a sweep needs an axis: give --over KEY=V1,V2,... or a study preset");
  double points = 1;
  for (const Axis& axis : axes) points *= static_cast<double>(axis.values.size());
  require(points <= most_points,
          fmt::format("the axes make {:.0f} points, and the limit is {}; use fewer values, or "
                      "several sweeps",
                      points, most_points));
  return axes;
}

std::string axes_text(std::span<const Axis> axes) {
  std::string text;
  for (const Axis& axis : axes) {
    std::string lead = (text.empty() ? "" : ", ") + axis.key + '=';
    for (const std::string& value : axis.texts) {
      const bool plain = !value.empty() && value.find_first_of(",='\"{") == std::string::npos;
      const char quote = !value.contains('"') ? '"' : '\'';
      text += std::exchange(lead, ",") + (plain ? value : quote + value + quote);
    }
  }
  return text;
}

std::size_t count_points(std::span<const Axis> axes) {
  std::size_t points = 1;
  for (const Axis& axis : axes) points *= axis.values.size();
  return points;
}

std::vector<std::size_t> places_of(std::span<const Axis> axes, std::size_t point) {
  std::vector<std::size_t> places(axes.size());
  for (std::size_t axis = axes.size(); axis-- > 0;) {
    places[axis] = point % axes[axis].values.size();
    point /= axes[axis].values.size();
  }
  return places;
}

}  // namespace hdxbar::sweep
