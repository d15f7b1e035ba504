// The files that `--out` writes.
#pragma once

#include <filesystem>

#include "sim/study/result.hpp"

namespace hdxbar {

/// Writes the job_files(), predictions.csv, table.tex, report.html and then result.json: all or
/// none. Throws an InputError if one would replace an input of the run, or a file that hdxbar did
/// not write.
void write_result(const Result& result, const std::filesystem::path& folder);

}  // namespace hdxbar
