#include "sim/study/provenance.hpp"

#include "sim/study/sweep/identity.hpp"

namespace hdxbar {
namespace {

/// Defaults are left out, so that a setting which a later version adds does not change it.
std::string reading_digest(Settings settings) {
  Settings usual = load_settings();
  const SettingTable defaults = table_of(usual);
  const SettingTable table = table_of(settings);
  std::string text = std::to_string(settings.run.seed);
  for (const Setting& setting : table.settings()) {
    if (setting.key.starts_with("data.") && !setting.is_path &&
        setting.value() != defaults.at(setting.key).value()) {
      text += '\n' + setting.key + '=' + exact_text(setting.value());
    }
  }
  return sweep::text_digest(text).substr(0, 8) + ':';
}

}  // namespace

std::string data_record(const Settings& settings, std::string_view digest) {
  return reading_digest(settings).append(digest);
}

std::optional<std::string> changed_data_note(const Settings& settings, std::string_view digest) {
  const std::string& known = settings.run.data_digest;
  if (known.empty() || known.contains(digest)) return std::nullopt;
  if (!known.contains(reading_digest(settings))) {
    return "The samples are not those that run.data_digest records. They were read with another "
           "run.seed or other data settings, so it cannot tell whether the files have changed.";
  }
  return std::string("The data has changed: the samples") +
         (settings.model_file.empty() ? "" : ", or hdc.model,") +
         " are not those that run.data_digest records, so this is not a repeat of that result.";
}

}  // namespace hdxbar
