#include "sim/settings/config_file.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <toml++/toml.h>

#include <algorithm>
#include <filesystem>
#include <sstream>

#include "hdc/embedded_file.hpp"
#include "hdc/error.hpp"
#include "hdc/io/files.hpp"
#include "hdc/io/outputs.hpp"
#include "hdc/nearest.hpp"

namespace hdxbar {

std::span<const EmbeddedFile> preset_files();

namespace {

constexpr std::size_t most_config_bytes = 1 << 20;
constexpr int most_includes = 16;
constexpr std::string_view from_presets_key = "from_presets";

struct Entry {
  std::string key;
  std::string value;
  std::size_t line = 0;
};

/// A value as it would be typed after `--set KEY=`.
std::string as_text(const toml::node& node, bool nested = false) {
  if (const auto* text = node.as_string()) return text->get();
  if (const auto* number = node.as_floating_point()) return fmt::format("{}", number->get());
  std::vector<std::string> parts;
  if (const auto* list = node.as_array()) {
    for (const toml::node& element : *list) parts.push_back(as_text(element, true));
    return fmt::format(fmt::runtime(nested ? "[{}]" : "{}"), fmt::join(parts, ", "));
  }
  if (const auto* table = node.as_table()) {
    for (const auto& [key, value] : *table) {
      parts.push_back(fmt::format("{} = {}", key.str(), as_text(value, true)));
    }
    return fmt::format("{{ {} }}", fmt::join(parts, ", "));
  }
  std::ostringstream text;
  node.visit([&](const auto& value) { text << value; });
  return text.str();
}

/// A table is a section, unless its key is that of a setting and it has no entry `value`.
void flatten(const toml::table& section, const std::string& prefix, const SettingTable& table,
             std::vector<Entry>& entries) {
  for (const auto& [name, node] : section) {
    const std::string key =
        name.str() == "value" && !prefix.empty()
            ? prefix
            : fmt::format("{}{}{}", prefix, prefix.empty() ? "" : ".", name.str());
    const bool declared = std::ranges::count(table.settings(), key, &Setting::key) > 0;
    if (const auto* inner = node.as_table();
        inner != nullptr && (!declared || inner->contains("value"))) {
      flatten(*inner, key, table, entries);
    } else {
      entries.push_back({key, as_text(node), node.source().begin.line});
    }
  }
}

/// Removes a key at the top of a config, and returns its one value or its list of them.
std::vector<std::string> take_list(toml::table& document, std::string_view key) {
  std::vector<std::string> values;
  if (const toml::node* node = document.get(key)) {
    const toml::array single{as_text(*node)};
    for (const toml::node& value : node->is_array() ? *node->as_array() : single)
      values.push_back(as_text(value));
    document.erase(key);
  }
  return values;
}

const Preset* find_preset(std::string_view name) {
  const auto found = std::ranges::find(presets(), name, &Preset::name);
  return found == presets().end() ? nullptr : &*found;
}

struct Reader {
  const SettingTable& table;
  std::set<std::string>* given;
  std::vector<std::string>* files = nullptr;

  void read(const std::string& config, const std::filesystem::path& folder, int depth) const {
    if (depth > most_includes) {
      throw InputError(
          fmt::format("{}: includes are nested more than {} deep", config, most_includes));
    }
    if (const Preset* preset = find_preset(config)) {
      Reader{table, nullptr}.apply(preset->text, "preset " + config, {}, depth);
      return;
    }
    const std::filesystem::path path = folder / config;
    std::error_code ignored;
    if (!path.has_extension() && !config.contains('/') && !exists(path, ignored)) {
      std::vector<std::string> names;
      for (const Preset& preset : presets()) names.push_back(preset.name);
      throw InputError(fmt::format("'{}' is neither a preset nor a file; did you mean '{}'?",
                                   config, nearest(config, names)));
    }
    const std::string text = read_file(path);
    check_size(text.size(), path.string(), most_config_bytes);
    if (files != nullptr) files->push_back(path);
    apply(text, path.string(), path.parent_path(), depth);
  }

  void apply(std::string_view text, const std::string& name, const std::filesystem::path& folder,
             int depth) const {
    toml::table document;
    try {
      document = toml::parse(text);
    } catch (const toml::parse_error& error) {
      const bool data = name.ends_with(".csv") || name.ends_with(".gz");
      throw InputError(fmt::format(
          "{}:{}: not valid TOML: {}; {}", name, error.source().begin.line, error.description(),
          data ? "give a data file with --set data.train=FILE"
               : "text, and a number with a unit, go in quotes, as in age = \"1d\""));
    }
    const std::vector<std::string> includes = take_list(document, "include");
    std::set<std::string> not_given;
    for (const std::string& key : take_list(document, from_presets_key)) {
      if (given != nullptr && !given->contains(key)) not_given.insert(key);
    }
    std::vector<Entry> entries;
    flatten(document, "", table, entries);
    // A price's value comes before its source, which it would otherwise clear.
    std::ranges::stable_sort(entries, {}, &Entry::key);
    if (std::ranges::count(entries, "device.source", &Entry::key) > 0) {
      for (const Entry& entry : entries) assign(entry, name, folder);
      if (document.size() == 1 || !is_first_release_config(text, entries)) table.on_new_device();
    }
    for (const std::string& other : includes) read(other, folder, depth + 1);
    for (const Entry& entry : entries) assign(entry, name, folder);
    for (const std::string& key : not_given) given->erase(key);
  }

  /// Version 0.1.0 wrote a study's settings as their differences from the defaults, the default
  /// device among them, and in just this form. The entries must have been assigned.
  bool is_first_release_config(std::string_view text, std::span<const Entry> entries) const {
    std::vector<const Setting*> named;
    for (const Setting& setting : table.settings()) {
      if (std::ranges::count(entries, setting.key, &Entry::key) > 0) named.push_back(&setting);
    }
    return text == write_config(named);
  }

  void assign(const Entry& entry, const std::string& name,
              const std::filesystem::path& folder) const {
    try {
      const bool relative = table.at(entry.key).is_path && !entry.value.empty();
      table.assign(entry.key, relative ? (folder / entry.value).string() : entry.value);
    } catch (const InputError& error) {
      throw InputError(fmt::format("{}:{}: {}", name, entry.line, error.what()));
    }
    if (given != nullptr) given->insert(entry.key);
  }
};

}  // namespace

const std::vector<Preset>& presets() {
  static const std::vector<Preset> all = [] {
    std::vector<Preset> found;
    for (const auto& [name, text] : preset_files()) {
      const std::filesystem::path path(name);
      const std::string_view first_line = text.substr(0, text.find('\n'));
      found.push_back({path.stem(), path.parent_path().filename(),
                       std::string(first_line.substr(first_line.starts_with("# ") ? 2 : 0)), text});
    }
    return found;
  }();
  return all;
}

void apply_preset(const SettingTable& table, std::string_view name) {
  Reader{table, nullptr}.read(std::string(name), {}, 0);
}

void apply_config(const SettingTable& table, const std::string& config,
                  std::set<std::string>& given, std::vector<std::string>& files) {
  Reader{table, &given, &files}.read(config, {}, 0);
}

std::string write_from_presets(std::span<const std::string> keys) {
  if (keys.empty()) return "";
  constexpr std::size_t line_width = 96;
  std::string text = fmt::format("{} = [", from_presets_key);
  for (const std::string& key : keys) {
    if (&key == keys.data() || text.size() - text.rfind('\n') + key.size() > line_width)
      text += "\n ";
    text += fmt::format(" \"{}\",", key);
  }
  return text + "\n]\n\n";
}

std::string write_config(std::span<const Setting* const> settings, const ConfigPlace& place) {
  std::ostringstream out;
  std::string_view section;
  for (const Setting* setting : settings) {
    const std::string_view key = setting->key;
    const std::size_t dot = key.find('.');
    if (key.substr(0, dot) != section) {
      out << (section.empty() ? "[" : "\n[") << key.substr(0, dot) << "]\n";
      section = key.substr(0, dot);
    }
    // A key in quotes may have a dot, and then be the start of another.
    const std::string_view name = key.substr(dot + 1);
    out << fmt::format(fmt::runtime(!name.contains('.') ? "{} = " : "\"{}\" = "), name);
    const SettingValue value = setting->value();
    std::string text = setting->text();
    if (setting->is_path && !text.empty()) {
      const std::filesystem::path path = absolute(place.working_folder / text);
      const bool beside = !place.folder.empty() && is_same_file(path.parent_path(), place.folder);
      text = beside ? path.filename() : path;
    }
    if (const auto* number = std::get_if<double>(&value);
        number != nullptr && parse_quantity(text, setting->unit) != *number) {
      text = exact_text(value);
    }
    if (std::holds_alternative<std::string>(value) || setting->unit != Unit::none) {
      out << toml::toml_formatter(toml::value(text), toml::format_flags::allow_unicode_strings);
    } else {
      out << text;
    }
    out << '\n';
  }
  return out.str();
}

std::optional<std::map<std::string, std::vector<double>>> parse_number_table(
    std::string_view text) {
  toml::table document;
  try {
    document = toml::parse(fmt::format("numbers = {}", text));
  } catch (const toml::parse_error&) {
    return std::nullopt;
  }
  const toml::table* table = document["numbers"].as_table();
  if (table == nullptr) return std::nullopt;
  std::map<std::string, std::vector<double>> numbers;
  for (const auto& [key, node] : *table) {
    const toml::array* list = node.as_array();
    std::vector<double>& values = numbers[std::string(key.str())];
    for (std::size_t i = 0; i < (list == nullptr ? 1 : list->size()); ++i) {
      const std::optional<double> value = (list == nullptr ? node : (*list)[i]).value<double>();
      if (!value || !std::isfinite(*value)) return std::nullopt;
      values.push_back(*value);
    }
  }
  return numbers;
}

}  // namespace hdxbar
