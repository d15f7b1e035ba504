// From the user's data settings to samples for training and testing.
#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

#include "hdc/samples.hpp"
#include "workloads/options.hpp"

namespace hdxbar {

struct HeldSamples;

struct Dataset {
  std::string name;  ///< The named set, or the training file.
  Schema schema;
  Samples train;
  Samples test;
  std::size_t missing_filled = 0;  ///< Cells that were filled from the training data.
  std::size_t rows_dropped = 0;    ///< Under UnknownLabels::drop.
  std::vector<std::string> notes;  ///< What was decided unaided, for the user to see.
};

/// Reads the named set or the user's files; `seed` fixes a random split. With `known`, from a saved
/// model, columns, categories, fills and classes follow it. Throws an InputError for bad input.
Dataset load_dataset(const DataOptions& options, std::uint64_t seed, const Schema* known = nullptr);

/// Reads new samples for a model. Their labels are empty if the file has none. Remarks for the user
/// are added to `notes`, if given.
Samples load_samples(const std::filesystem::path& path, const DataOptions& options,
                     const Schema& schema, std::vector<std::string>* notes = nullptr);

/// A set without test samples, from single rows, recordings or texts that are held in memory.
/// Labels and categories are taken exactly as they are spelt.
Dataset held_training_set(const HeldSamples& samples, const DataOptions& options);

/// New samples for a model that learnt from such a set.
Samples held_queries(const HeldSamples& samples, const DataOptions& options, const Schema& schema);

}  // namespace hdxbar
