// The files from which a job can be repeated, and the stamp by which hdxbar knows them for its own.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "hdc/io/archive.hpp"
#include "sim/settings/settings.hpp"

namespace hdxbar {

/// Whether the first line is a stamp whose digest shows that the rest has not been edited.
bool is_stamped(std::string_view text);

/// A stamped config for `folder`, with the settings that differ from the defaults. It finds samples
/// that were in memory where job_files() puts them.
std::string stamped_config(const Settings& settings, const std::filesystem::path& folder);

/// A stamped config for `folder`, which turns `base` into `settings`.
std::string overlay_config(Settings settings, const Settings& base,
                           const std::filesystem::path& folder);

/// settings.toml, and samples.npz if the samples were in memory. A comment in the first gives the
/// program and the command line, with `options` at its end. `data_records` go into run.data_digest.
std::vector<Member> job_files(std::string_view command, std::string_view options, Settings settings,
                              std::string data_records, const std::filesystem::path& folder);

/// table.tex, stamped.
Member table_file(const std::string& latex);

}  // namespace hdxbar
