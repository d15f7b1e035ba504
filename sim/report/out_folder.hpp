// The folder that `--out` names. Only files that hdxbar wrote there are ever replaced.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "hdc/io/outputs.hpp"
#include "sim/settings/settings.hpp"

namespace hdxbar {

class OutFolder {
 public:
  /// For the files of `command`, which is run, sweep, compare, search or inject. Throws an
  /// InputError if one of them cannot be written, or would replace an input or a file that hdxbar
  /// did not write. A settings.toml that is itself the config of the job, and still describes it,
  /// is left alone.
  OutFolder(std::string_view command, std::filesystem::path folder, const Settings& settings,
            const std::vector<InputFile>& inputs);
  /// With the input_files() of the settings.
  OutFolder(std::string_view command, std::filesystem::path folder, const Settings& settings);

  /// For a file that settings.toml refers to, which may stay if it is there with this content.
  /// Returns whether it has to be written, and throws an InputError if it then may not be.
  bool check_companion(const Member& file) const;

  /// Writes all of the files, or none.
  void write(std::vector<Member> files) const;

  /// Removes what an earlier job of this kind wrote.
  void clear() const;

 private:
  void check(const std::string& name) const;

  std::string command_;
  std::filesystem::path folder_;
  std::vector<InputFile> inputs_;
  std::vector<std::string> names_;  ///< Of the files that may be replaced.
};

/// Throws an InputError if the waveform `file`, whose name hdxbar chose, may not be written.
void check_replay_file(const std::filesystem::path& file, const Settings& settings);

}  // namespace hdxbar
