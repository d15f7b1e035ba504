// The files that a job with given settings reads, and which it must therefore not write.
#pragma once

#include <vector>

#include "hdc/io/outputs.hpp"
#include "sim/settings/settings.hpp"

namespace hdxbar {

/// The configs with their includes, the data and its labels, and the saved model.
std::vector<InputFile> input_files(Settings settings);

/// Those of several jobs together.
std::vector<InputFile> input_files(const std::vector<Settings>& jobs);

/// Throws an InputError if run.vcd names an input, or a file that cannot be written.
void check_waveform_file(const Settings& settings);

}  // namespace hdxbar
