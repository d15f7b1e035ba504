#include "sim/report/job_files.hpp"

#include <fmt/format.h>

#include "sim/study/held_file.hpp"
#include "sim/study/provenance.hpp"
#include "sim/study/sweep/identity.hpp"

namespace hdxbar {
namespace {

constexpr const char* samples_name = "samples.npz";

/// `mark` starts a comment.
std::string stamped(char mark, std::string_view text) {
  return fmt::format("{} Written by hdxbar, which replaces it only while it is unchanged ({}).\n{}",
                     mark, sweep::text_digest(text).substr(0, 8), text);
}

std::string config_in(const std::filesystem::path& folder, Settings settings) {
  if (is_in_memory(settings.data)) {
    settings.data.train = absolute(folder / samples_name);
    settings.data.test.clear();
    settings.given.insert("data.train");
  }
  return changes_toml(std::move(settings), load_settings(), folder);
}

}  // namespace

bool is_stamped(std::string_view text) {
  return !text.empty() && text == stamped(text.front(), text.substr(text.find('\n') + 1));
}

std::string stamped_config(const Settings& settings, const std::filesystem::path& folder) {
  return stamped('#', config_in(folder, settings));
}

std::string overlay_config(Settings settings, const Settings& base,
                           const std::filesystem::path& folder) {
  settings.run.data_digest = base.run.data_digest;
  return stamped('#', changes_toml(std::move(settings), base, folder));
}

std::vector<Member> job_files(std::string_view command, std::string_view options, Settings settings,
                              std::string data_records, const std::filesystem::path& folder) {
  std::vector<Member> files;
  if (is_in_memory(settings.data)) files.push_back({samples_name, held_file_bytes(settings.data)});
  settings.run.data_digest = std::move(data_records);
  settings.given.insert("run.data_digest");
  // A repeat must not replace the waveform of the first time.
  const RunOptions usual;
  settings.run.vcd = usual.vcd;
  settings.run.vcd_queries = usual.vcd_queries;
  settings.run.vcd_vectors = usual.vcd_vectors;
  std::erase_if(settings.given, [](const std::string& key) { return key.starts_with("run.vcd"); });
  const std::string_view commit = source_commit();
  files.push_back({"settings.toml",
                   stamped('#', fmt::format("# Version " HDXBAR_VERSION ", commit {}.\n"
                                            "# To repeat: hdxbar {} settings.toml{}\n\n{}",
                                            commit.empty() ? "unknown" : commit, command, options,
                                            config_in(folder, std::move(settings))))});
  return files;
}

Member table_file(const std::string& latex) { return {"table.tex", stamped('%', latex)}; }

}  // namespace hdxbar
