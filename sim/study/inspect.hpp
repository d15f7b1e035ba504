// A look inside a run: scores, margins and conductances as named arrays.
#pragma once

#include <cstddef>
#include <filesystem>
#include <optional>
#include <span>

#include "sim/study/chips.hpp"

namespace hdxbar {

/// `scores`, `margins` and `answers`.
NamedArrays score_arrays(const ClassScores& found);

/// NAME.target_s and NAME.conductance_s for each array.
NamedArrays conductance_arrays(std::vector<ArrayConductances> arrays);

/// The model, queries and chips of the run that the settings describe.
class Inspection {
 public:
  explicit Inspection(Settings settings, const Progress& progress = no_progress);

  /// Of the run that gave the result. Throws an InputError if its data has changed since.
  explicit Inspection(const Result& result, const Progress& progress = no_progress);

  /// `classes`, and each query's place among the test `samples` and its label in `labels`.
  NamedArrays queries() const;
  /// The score_arrays() of chip number `chip`, or without one those of the software.
  NamedArrays scores(std::optional<std::size_t> chip, const Progress& progress = no_progress) const;
  NamedArrays conductances(std::size_t chip) const;

 private:
  Settings settings_;
  Subject subject_;
};

/// Writes all of those into a .npz file, with "software." or "chip0." and so on before their
/// names. Returns what it wrote.
NamedArrays inspect_study(const Settings& settings, std::span<const std::size_t> chips,
                          const std::filesystem::path& file,
                          const Progress& progress = no_progress);

}  // namespace hdxbar
