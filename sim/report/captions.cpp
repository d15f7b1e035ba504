#include "sim/report/captions.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include "sim/settings/settings.hpp"

namespace hdxbar {
namespace {

struct Meaning {
  std::string name;
  Unit unit = Unit::none;
  bool is_difference = false;  ///< Of two shares, which is given in points.
};

/// The settings whose keys do not read well as words.
const std::map<std::string_view, const char*> setting_names{
    {"adc.bits", "ADC resolution (bits)"},
    {"adc.columns", "Columns per ADC"},
    {"array.columns", "Columns per tile"},
    {"array.rows", "Rows per tile"},
    {"array.column_resistance", "Column wire resistance per cell"},
    {"array.row_resistance", "Row wire resistance per cell"},
    {"chip.design", "Design"},
    {"chip.encoder", "Place of the encoder"},
    {"chip.levels", "Levels per device"},
    {"chip.search", "Place of the search"},
    {"chip.weights", "Weight cells"},
    {"config", "Configuration"},
    {"data.set", "Data set"},
    {"data.synthetic.classes", "Classes"},
    {"data.train", "Training data"},
    {"device.g_max", "Greatest conductance"},
    {"device.g_min", "Least conductance"},
    {"device.stuck_high", "Devices stuck at high conductance"},
    {"device.stuck_low", "Devices stuck at low conductance"},
    {"device.writes", "Earlier writes per device"},
    {"faults.query_error_rate", "Bit error rate of the query"},
    {"hdc.dimensions", "Hypervector dimensions"},
    {"input.bits", "Input resolution (bits)"},
};

/// The fields, without "hardware." and ".mean".
const std::map<std::string_view, Meaning> field_meanings{
    {"accuracy", {"Accuracy", Unit::fraction}},
    {"agreement", {"Agreement with software", Unit::fraction}},
    {"area_m2", {"Area", Unit::square_metre}},
    {"balanced_accuracy", {"Balanced accuracy", Unit::fraction}},
    {"balanced_loss", {"Balanced accuracy lost", Unit::fraction, true}},
    {"comparisons_per_query", {"Comparisons per query"}},
    {"energy_j", {"Energy per query", Unit::joule}},
    {"energy_j.total", {"Energy per query", Unit::joule}},
    {"energy_j.unverified_share", {"Energy at unverified prices", Unit::fraction}},
    {"f1", {"Macro F1", Unit::fraction}},
    {"f1_loss", {"Macro F1 lost", Unit::fraction, true}},
    {"latency_s", {"Mean latency", Unit::second}},
    {"latency_s.p99", {"99th percentile of latency", Unit::second}},
    {"least_recall", {"Lowest recall of a class", Unit::fraction}},
    {"loss", {"Accuracy lost", Unit::fraction, true}},
    {"operations_per_j", {"Operations per joule"}},
    {"power_w", {"Power", Unit::watt}},
    {"throughput_hz", {"Throughput", Unit::hertz}},
    {"yield", {"Yield", Unit::fraction}},
};

std::string in_words(std::string_view key) {
  std::string words(key);
  std::ranges::replace(words, '_', ' ');
  std::ranges::replace(words, '.', ' ');
  if (words.starts_with("adc ")) words.replace(0, 3, "ADC");
  if (!words.empty()) words[0] = static_cast<char>(std::toupper(words[0]));
  return words;
}

bool cut_prefix(std::string_view& text, std::string_view prefix) {
  if (!text.starts_with(prefix)) return false;
  text.remove_prefix(prefix.size());
  return true;
}

Meaning field_meaning(std::string_view field) {
  if (cut_prefix(field, "recall.")) return {fmt::format("Recall of {}", field), Unit::fraction};
  if (cut_prefix(field, "energy_j.parts.")) return {in_words(field) + " energy", Unit::joule};
  for (const std::string_view end : {".mean", ".low", ".high"}) {
    if (field.ends_with(end)) field.remove_suffix(end.size());
  }
  const auto known = field_meanings.find(field);
  return known == field_meanings.end() ? Meaning{in_words(field)} : known->second;
}

Meaning meaning_of(std::string_view key) {
  if (cut_prefix(key, "hardware.")) return field_meaning(key);
  for (const auto& [prefix, whose] :
       {std::pair{"reference.", " in software"}, {"cmos.", " of the digital chip"}}) {
    if (!cut_prefix(key, prefix)) continue;
    Meaning meaning = field_meaning(key);
    meaning.name += whose;
    return meaning;
  }
  Settings settings = load_settings();
  const SettingTable table = table_of(settings);
  const auto setting = std::ranges::find(table.settings(), key, &Setting::key);
  const Unit unit = setting == table.settings().end() ? Unit::none : setting->unit;
  if (const auto named = setting_names.find(key); named != setting_names.end()) {
    return {named->second, unit};
  }
  for (const char* section : {"array.", "chip.", "faults.", "hardening.", "hdc.", "run."}) {
    cut_prefix(key, section);
  }
  return {in_words(key), unit};
}

std::string in_print(std::string text) {
  for (const auto& [typed, sign] :
       {std::pair<std::string_view, const char*>{" u", " µ"}, {"m2", "m²"}, {"ohm", "Ω"}}) {
    if (const auto at = text.find(typed); at != std::string::npos)
      text.replace(at, typed.size(), sign);
  }
  return text;
}

/// Sets the caption's unit to the one in which `value` is written.
void choose_unit(Caption& caption, double value, Unit unit) {
  const std::string text = format_quantity(value, unit);
  const std::string symbol = text.substr(text.find_last_of("0123456789", text.find(' ')) + 1);
  caption.size = *parse_quantity("1" + symbol, unit);
  caption.unit = in_print(symbol);
  std::erase(caption.unit, ' ');
}

std::string label_of(double value, int digits) {
  return value == std::round(value) && std::abs(value) < 1e7
             ? fmt::format("{:.0f}", value)
             : format_quantity(value, Unit::none, digits);
}

}  // namespace

std::string percent_text(double share) { return fmt::format("{:.2f}%", 100 * share); }

std::string points_text(const Interval& share) {
  // Adding 0 turns a rounded -0 into 0.
  const auto points = [](double value) { return std::round(1e4 * value) / 100 + 0.0; };
  return fmt::format("{:.2f} ({:.2f} to {:.2f})", points(share.mean), points(share.low),
                     points(share.high));
}

Caption caption_of(std::string_view key, std::span<const double> values) {
  const auto [name, unit, is_difference] = meaning_of(key);
  Caption caption{name};
  double greatest = 0;
  for (const double value : values) greatest = std::fmax(greatest, std::abs(value));
  // Ages read best each in a unit of its own: 1 s, 1 h, 1 y.
  const bool own_units = unit == Unit::second && greatest >= 3600;
  if (!own_units && !values.empty()) choose_unit(caption, greatest, unit);
  if (is_difference) caption.unit = "points";

  std::set<double> distinct;
  for (const double value : values) {
    if (!std::isnan(value)) distinct.insert(value);
  }
  for (int digits = 3; digits <= 17; ++digits) {
    caption.labels.clear();
    for (const double value : values) {
      caption.labels.push_back(own_units ? in_print(format_quantity(value, unit, digits))
                                         : label_of(value / caption.size, digits));
    }
    if (std::set(caption.labels.begin(), caption.labels.end()).size() >= distinct.size()) break;
  }
  return caption;
}

}  // namespace hdxbar
