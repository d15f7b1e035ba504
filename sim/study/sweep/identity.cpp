#include "sim/study/sweep/identity.hpp"

#include <fmt/format.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

#include <span>

#include "hdc/io/files.hpp"

namespace hdxbar::sweep {
namespace {

/// The 128-bit XXH3 of a sequence of parts. Each goes in with its length, to keep them apart.
class Digest {
 public:
  Digest() { XXH3_128bits_reset(&state_); }

  template <class Values>
  void add(const Values& values) {
    const auto bytes = std::as_bytes(std::span(values));
    const std::uint64_t size = bytes.size();
    XXH3_128bits_update(&state_, &size, sizeof size);
    XXH3_128bits_update(&state_, bytes.data(), bytes.size());
  }

  void add_samples(const Samples& samples) {
    add(samples.labels);
    add(samples.features.values());
    for (const std::string& text : samples.texts) add(text);
  }

  void add_setting(const Setting& setting) {
    add(setting.key);
    add(exact_text(setting.value()));
  }

  std::string text() const {
    const XXH128_hash_t hash = XXH3_128bits_digest(&state_);
    return fmt::format("{:016x}{:016x}", hash.high64, hash.low64);
  }

 private:
  XXH3_state_t state_{};
};

}  // namespace

std::string text_digest(std::string_view text) {
  Digest digest;
  digest.add(text);
  return digest.text();
}

std::string content_digest(const Settings& settings, const Dataset& data) {
  Digest digest;
  for (const std::string& name : data.schema.classes) digest.add(name);
  for (const Column& column : data.schema.columns) {
    digest.add(std::to_string(column.categories.size()));
  }
  digest.add_samples(data.train);
  digest.add_samples(data.test);
  if (!settings.model_file.empty()) digest.add(read_file(settings.model_file));
  return digest.text();
}

std::string samples_digest(const Samples& samples) {
  Digest digest;
  digest.add_samples(samples);
  return digest.text();
}

std::string run_digest(Settings settings, std::string_view content) {
  settings.run.threads = 0;
  Digest digest;
  digest.add(std::string_view(HDXBAR_VERSION));
  digest.add(source_digest());
  digest.add(content);
  const SettingTable table = table_of(settings);
  for (const Setting& setting : table.settings()) {
    if (!setting.is_path) digest.add_setting(setting);
  }
  return digest.text();
}

std::string inputs_key(Settings settings) {
  Digest digest;
  digest.add(settings.model_file);
  digest.add(std::to_string(settings.run.seed));
  digest.add(std::string_view(settings.data.wants_texts ? "texts" : ""));
  digest.add(std::string_view(settings.data.wants_signals ? "signals" : ""));
  const SettingTable table = table_of(settings);
  for (const Setting& setting : table.settings()) {
    // The software's answers depend on these too, but not on the chip's times.
    const std::string& key = setting.key;
    const bool of_task = key == "run.task" || key.starts_with("factorizer.") ||
                         (key.starts_with("learn.") && setting.unit != Unit::second);
    if (key.starts_with("data.") || of_task) digest.add_setting(setting);
  }
  return digest.text();
}

}  // namespace hdxbar::sweep
