// The main job: a model on several chips, beside its software reference.
#pragma once

#include <filesystem>

#include "hdc/progress.hpp"
#include "sim/study/chips.hpp"
#include "sim/study/result.hpp"
#include "sim/study/subject.hpp"

namespace hdxbar {

/// Reads, trains and simulates, for each of run.repeats seeds, on run.threads threads.
Result run_study(const Settings& settings, bool explain = false,
                 const Progress& progress = no_progress);

/// Trains a model and saves it. The result has no hardware.
Result train_study(const Settings& settings, const std::filesystem::path& model_file,
                   const Progress& progress = no_progress);

/// The result of the software alone.
Result describe_subject(const Subject& subject, const Settings& settings,
                        const Progress& progress = no_progress);

/// The result of a subject that is at hand, on the chips numbered from `first_chip`. `kept` is as
/// for run_chips().
Result run_subject(const Subject& subject, const Settings& settings, bool explain = false,
                   const Progress& progress = no_progress, std::size_t first_chip = 0,
                   FirstChip* kept = nullptr);

}  // namespace hdxbar
